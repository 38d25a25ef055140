"""Check each scope and provider, and give the fix for each finding."""

import os
import shutil
from collections.abc import Iterator, Mapping
from typing import Literal

import msgspec

from hubbound.artifact.interpreters import missing_interpreter
from hubbound.errors import HubBoundError
from hubbound.health.probe import is_trusted, probe
from hubbound.health.wrapper import slow_wrapper
from hubbound.install.apply import change
from hubbound.install.contents import keeps_older_runtime
from hubbound.install.drift import drift_of
from hubbound.install.log import read_entries
from hubbound.install.plan import Goal, Plan
from hubbound.install.sharing import sharing_findings
from hubbound.install.store import Store
from hubbound.install.switches import disabled_in
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Scope
from hubbound.provider.status import status_of

Level = Literal["fault", "warning"]


class Diagnosis(msgspec.Struct, frozen=True):
    """One finding. A fault keeps a hook from running as installed; a warning may."""

    level: Level
    scope: str
    provider: str
    message: str
    fix: str


class Probed(msgspec.Struct, frozen=True):
    """A registered command that was run end to end."""

    scope: Scope
    provider: str
    event: str
    ok: bool


class Fired(msgspec.Struct, frozen=True):
    """When an artifact's hooks last ran in each provider, in seconds since 1970."""

    scope: Scope
    name: str
    enabled: bool
    last_fired: dict[str, float | None]


class Report(msgspec.Struct):
    """What the doctor found. `ok` means no fault."""

    ok: bool = True
    findings: list[Diagnosis] = []
    probes: list[Probed] = []
    hooks: list[Fired] = []


def examine(machine: Machine, adapters: Mapping[str, Adapter], scopes: list[Scope]) -> Report:
    """Examine some scopes. Nothing in a store or a config is changed."""
    report = Report()
    last = {(e.store, e.hook, e.provider): e.time for e in read_entries(machine.state)}
    for scope in scopes:
        try:
            store = Store.of(machine, scope)
            plan = change(
                store, adapters, lambda s: Goal(s.installed(), s.receipts), lambda _: False
            )
        except HubBoundError as error:
            message = error.message.removesuffix(" Nothing was changed.").rstrip(".")
            report.findings.append(Diagnosis("fault", scope, "", message, error.hint.rstrip(".")))
            continue
        found = [*_in_store(plan), *_in_providers(plan, adapters), *_probe_all(plan, report)]
        report.findings += [Diagnosis(level, scope, *rest) for level, *rest in dict.fromkeys(found)]
        disabled, real = disabled_in(store), os.path.realpath(store.path)
        for name, receipt in plan.state.receipts.items():
            times = {provider: last.get((real, name, provider)) for provider in receipt.providers}
            report.hooks.append(Fired(scope, name, name not in disabled, times))
    report.findings += [
        Diagnosis(level, "", *rest) for level, *rest in _overall(machine, report.hooks)
    ]
    report.findings.sort(key=lambda finding: finding.level)
    report.ok = all(finding.level != "fault" for finding in report.findings)
    return report


_Found = Iterator[tuple[Level, str, str, str]]


def _in_store(plan: Plan) -> _Found:
    state, store = plan.state, plan.state.store
    for drift in drift_of(plan):
        yield "fault", "", f"{drift.path}: {drift.detail}", drift.fix
    for name, receipt in state.receipts.items():
        for entrypoint in {hook.entrypoint for hook in receipt.content}:
            script = state.data(f"hooks/{name}/{entrypoint}") or b""
            if program := missing_interpreter(script, store.machine):
                message = f"{name} needs the interpreter {program}, which is not installed"
                yield "fault", "", message, "install it, or put it on the agent's PATH"
    for finding in sharing_findings(plan, state.receipts.values()):
        yield "warning", "", finding.message, finding.fix


def _in_providers(plan: Plan, adapters: Mapping[str, Adapter]) -> _Found:
    for finding in plan.configs.findings:
        message = f"{finding.trigger}: {finding.message}" if finding.trigger else finding.message
        yield (
            "fault" if finding.level == "fault" else "warning",
            finding.provider,
            message,
            finding.fix,
        )
    for site, _ in plan.configs.registered:
        if site.file.trust:
            fix = (
                f"HubBound cannot confirm that: make sure that {site.adapter.title} trusts this one"
            )
            yield "warning", site.adapter.name, site.file.trust, fix
    for name, receipt in plan.state.receipts.items():
        for provider in receipt.providers:
            if provider not in adapters:
                message = f"{name} is installed for a provider that this HubBound does not know"
                yield "warning", provider, message, "upgrade HubBound, or add the adapter"
                continue
            for hook in receipt.content:
                status = status_of(adapters[provider], plan.state.store.scope, hook)
                if status.status == "limited":
                    fix = "do not rely on it there"
                    yield "warning", provider, f"{name} is limited: {status.reason}", fix


def _probe_all(plan: Plan, report: Report) -> _Found:
    state, store = plan.state, plan.state.store
    if not plan.configs.registered:
        return
    if not is_trusted(state):
        if keeps_older_runtime(state) and state.record:
            message = f"the runtime is from HubBound {state.record.runtime}, so it was not probed"
            yield "warning", "", message, "install or upgrade an artifact to replace it"
        else:
            message = "the launcher or its runtime is not what HubBound writes, so it was not run"
            fix = (
                f"look at {store.machine.show(store.path)}/runtime, remove any added file, and run"
            )
            yield "fault", "", message, f"{fix} `hubbound sync --force{store.flag}`"
        return
    disabled = disabled_in(store)
    for site, registrations in plan.configs.registered:
        provider = site.adapter.name
        for registration in registrations if site not in plan.configs.changed else ():
            expected = {
                name
                for name, receipt in state.receipts.items()
                if provider in receipt.providers
                and any(hook.trigger == registration.trigger for hook in receipt.content)
            }
            cause = probe(state, site, registration, expected - disabled)
            report.probes.append(Probed(store.scope, provider, registration.event, not cause))
            if cause:
                fix = f"mend any other fault, then run `hubbound sync{store.flag}`"
                yield "fault", provider, f"the {registration.event} command fails: {cause}", fix


def _overall(machine: Machine, hooks: list[Fired]) -> _Found:
    if not hooks:
        return
    if not shutil.which("python3", path=machine.env.get("PATH", "")):
        yield "fault", "", "the interpreter python3 is not on PATH", "install Python 3.8 or newer"
    elif wrapper := slow_wrapper(machine):
        message = f"{wrapper[0]} is a slow wrapper: it adds {wrapper[1]} ms to each Python hook"
        yield "warning", "", message, "the dispatcher avoids it; put a real python3 first on PATH"
    scopes: dict[str, list[Scope]] = {}
    for hook in hooks:
        scopes.setdefault(hook.name, []).append(hook.scope)
        if not hook.enabled:
            yield (
                "warning",
                "",
                f"{hook.name} is disabled for you",
                f"run `hubbound enable {hook.name}`",
            )
    for name, holders in scopes.items():
        if len(holders) > 1:
            message = f"{name} is in {' and '.join(holders)} scope, so it can run twice"
            yield "warning", "", message, f"run `hubbound uninstall {name} --scope {holders[-1]}`"

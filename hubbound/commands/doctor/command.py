"""`hubbound doctor`: find out whether hooks are live."""

from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.commands.doctor import history
from hubbound.commands.doctor.checks import in_providers, in_store
from hubbound.commands.doctor.duplicates import also_in_plugins
from hubbound.commands.doctor.probe import probe_all
from hubbound.commands.doctor.report import Diagnosis, Fired, Report, fault, warning
from hubbound.commands.doctor.start_folder import started_here
from hubbound.commands.doctor.wrapper import slow_wrapper
from hubbound.errors import HubBoundError
from hubbound.files.programs import find
from hubbound.machine import Machine
from hubbound.plan.apply import preview
from hubbound.plan.check import check_goal
from hubbound.plan.providers import Adapters
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.store.disabled import disabled_in
from hubbound.store.log import LogEntry, read_entries
from hubbound.store.scopes import scopes_here
from hubbound.store.store import Store


def doctor(*, scope: Scope | None = None, machine: Machine | None = None) -> Report:
    """Check one scope, or all that apply here, and probe each registered command."""
    machine = machine or Machine.current()
    return examine(machine, load_adapters(machine), scopes_here(machine, scope))


def examine(machine: Machine, adapters: Adapters, scopes: list[Scope]) -> Report:
    """Examine some scopes. Nothing in a store or a config is changed."""
    report = Report()
    entries = read_entries(machine.state)
    for scope in scopes:
        try:
            store = Store(machine, scope)
            known = load_adapters(machine, scope) if store.is_managed else adapters
            found = _examine_store(store, known, entries, report)
        except HubBoundError as error:
            message = f"{error.cause.rstrip('.')}; the rest of this scope was not checked"
            found = [fault(message, error.hint.rstrip("."))]
        report.findings += [replace(finding, scope=scope) for finding in dict.fromkeys(found)]
    if any(hook.scope != "system" for hook in report.hooks):
        report.findings += _of_the_machine(machine)
        report.findings += _across_scopes(report.hooks)
    report.findings.sort(key=lambda finding: finding.level)
    report.ok = all(finding.level != "fault" for finding in report.findings)
    return report


def _examine_store(
    store: Store, adapters: Adapters, entries: list[LogEntry], report: Report
) -> list[Diagnosis]:
    plan = preview(store, adapters, check_goal)
    probes, failures = probe_all(plan)
    report.probes += probes
    found = [*in_store(plan), *in_providers(plan), *failures, *started_here(plan)]
    disabled = disabled_in(store)
    found += also_in_plugins(plan, disabled)
    real = store.identity
    runs: dict[str, list[LogEntry]] = {}
    for entry in entries:
        if entry.store == real and entry.provider:
            runs.setdefault(entry.hook, []).append(entry)
    for name, receipt in plan.state.receipts.items():
        own = runs.get(name, [])
        last_fired = history.last_fired(receipt, own)
        report.hooks.append(Fired(store.scope, name, name not in disabled, last_fired))
        if name not in disabled:
            found += history.failures(store, receipt, own)
    return found


def _of_the_machine(machine: Machine) -> Iterator[Diagnosis]:
    if machine.project and machine.home.resolve().is_relative_to(machine.project):
        message = "your home folder lies in this project, so its hooks keep no log or switch there"
        if len(machine.states) == 1 and (machine.project / ".hubbound").exists():
            yield warning(message, "set XDG_STATE_HOME to a folder outside the project")
    if not find("python3", machine.env):
        yield fault("the interpreter python3 is not on PATH", "install Python 3.8 or newer")
    elif slow := slow_wrapper(machine):
        wrapper, ms = slow
        yield warning(
            f"{wrapper} is a slow wrapper: it adds {ms} ms to each Python hook",
            "the dispatcher avoids it; put a real python3 first on PATH",
        )


def _across_scopes(hooks: list[Fired]) -> Iterator[Diagnosis]:
    scopes: dict[str, list[Scope]] = {}
    for hook in hooks:
        scopes.setdefault(hook.name, []).append(hook.scope)
        if not hook.enabled:
            yield warning(f"{hook.name} is disabled for you", f"run `hubbound enable {hook.name}`")
    for name, holders in scopes.items():
        if len(holders) > 1:
            spare = [scope for scope in holders if scope != "system"][-1]
            yield warning(
                f"{name} is in {' and '.join(holders)} scope, so it can run twice",
                f"run `hubbound uninstall {name} --scope {spare}`",
            )

"""What a plan shows to be wrong in a store and in its providers."""

from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.commands.doctor.artifacts import of_artifact
from hubbound.commands.doctor.report import Diagnosis, fault, warning
from hubbound.errors import HubBoundError
from hubbound.migrate.released import tools_classified_since
from hubbound.plan.changed_sources import changed_sources
from hubbound.plan.check import breaches_of
from hubbound.plan.drift import drift_of
from hubbound.plan.plan import Plan
from hubbound.plan.steps.configs import Edit
from hubbound.plan.steps.runtime import intact_release
from hubbound.plan.steps.tables import releases_of_table
from hubbound.provider.registration import wanted_registrations
from hubbound.provider.status import status_of
from hubbound.runtime.contract import WINDOWS
from hubbound.store.git import git_findings, uncommitted

_MISSED_BY = {
    "0.1.0": "lets unknown tools past the guards, follows no link, search filter or change of "
    "folder, keeps no record of blocks, and formatters rewrite it",
    "0.2.0": "lets a call that arrives cut short past a guard, may log a hook's secrets, and "
    "lets a project's variables move its state folder",
}


def in_store(plan: Plan) -> Iterator[Diagnosis]:
    """Drift, missing programs and packages, an older runtime, and what a clone would lack."""
    state = plan.state
    store = state.store
    for drift in [*drift_of(plan), *(each.drift for each in changed_sources(state))]:
        yield fault(f"{drift.path}: {drift.detail}", drift.fix)
    for receipt in state.receipts.values():
        yield from of_artifact(state, receipt)
    yield from _of_the_settings(plan)
    if version := intact_release(state):
        yield warning(
            f"the dispatcher is from HubBound {version}: it {_MISSED_BY[version]}",
            f"run `hubbound sync{store.flag}`",
        )
    configs = [file.path for file in plan.configs.registered]
    files = plan.needed_files
    for finding in [*git_findings(store, configs, files), *uncommitted(store, configs, files)]:
        yield warning(finding.message, finding.fix)


def _of_the_settings(plan: Plan) -> Iterator[Diagnosis]:
    state = plan.state
    try:
        breaches = breaches_of(state, plan.adapters, state.settings, asks_registries=False)
    except HubBoundError as error:
        for problem in error.problems:
            yield fault(str(problem), problem.fix.rstrip("."))
        if not error.problems:
            yield fault(error.cause.rstrip("."), error.hint.rstrip("."))
        return
    for breach in breaches:
        drift = breach.as_drift(state.settings, state)
        yield fault(f"{drift.path}: {drift.detail}", drift.fix)


def in_providers(plan: Plan) -> Iterator[Diagnosis]:
    """What keeps a provider from running the hooks, or limits them there."""
    for finding in plan.configs.findings:
        message = finding.message
        if finding.trigger:
            message = f"{finding.trigger}: {message}"
        report = fault if finding.level == "fault" else warning
        yield report(message, finding.fix, finding.provider)
    for edit in plan.configs.edits:
        adapter = edit.file.adapter
        if edit.wanted and edit.file.facts.trust:
            fix = f"HubBound cannot confirm that: make sure that {adapter.title} trusts this one"
            yield replace(warning(edit.file.facts.trust, fix, adapter.name), unconfirmed=True)
        if edit.wanted and (missed := _missed_by_older_entries(plan, edit)):
            message = f"it is set up as an earlier HubBound did it, so hooks miss {missed}"
            yield warning(message, f"run `hubbound sync{plan.state.store.flag}`", adapter.name)
        if _lacks_windows_entries(edit):
            message = "its entries are an earlier HubBound's, which do not run on Windows"
            report = fault if WINDOWS else warning
            yield report(message, f"run `hubbound sync{plan.state.store.flag}`", adapter.name)
    for name, receipt in plan.state.receipts.items():
        for provider in receipt.providers:
            if provider not in plan.adapters:
                message = f"{name} is installed for a provider that this HubBound does not know"
                yield warning(message, "upgrade HubBound, or add the adapter", provider)
                continue
            for hook in receipt.content:
                status = status_of(plan.adapters[provider], plan.state.store.scope, hook)
                if status.status == "limited":
                    message = f"{name} is limited: {status.reason}"
                    yield warning(message, "do not rely on it there", provider)


def _lacks_windows_entries(edit: Edit) -> bool:
    launcher = edit.file.launcher
    for entry in edit.wanted:
        current = launcher.command(entry.trigger), launcher.windows_command(entry.trigger)
        if (entry.command, entry.windows) != current:
            return True
    return False


def _missed_by_older_entries(plan: Plan, edit: Edit) -> str:
    adapter = edit.file.adapter
    holders = [r for r in plan.state.receipts.values() if adapter.name in r.providers]
    hooks = [hook for receipt in holders for hook in receipt.content]
    shares = [each for each in plan.configs.edits if each.file.adapter.name == adapter.name]
    present = {entry.trigger: entry for share in (*shares, edit) for entry in share.wanted}
    missed = []
    is_narrow = False
    for entry in wanted_registrations(adapter, edit.file.launcher, hooks):
        if entry.trigger not in present:
            missed.append(f"the event {entry.event}")
        elif entry.matcher != present[entry.trigger].matcher:
            is_narrow = True
    if is_narrow or "0.1.0" in releases_of_table(plan.state, adapter.name):
        missed += tools_classified_since(adapter)
    if is_narrow:
        missed.append("any tool that the agent gains")
    return ", ".join(missed)

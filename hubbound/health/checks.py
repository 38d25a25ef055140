"""What a plan shows to be wrong in a store and in its providers."""

from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.dependencies.environment import has_own_python
from hubbound.artifact.interpreters import lacking_programs, missing_interpreter
from hubbound.artifact.syntax import syntax_problems
from hubbound.errors import HubBoundError
from hubbound.health.report import Diagnosis, fault, warning
from hubbound.install.checking import breaches_of
from hubbound.install.configs import Edit
from hubbound.install.drift import drift_of
from hubbound.install.packages import unbuilt
from hubbound.install.plan import Plan
from hubbound.install.runtime_changes import intact_release
from hubbound.install.tables import has_released_table
from hubbound.provider.registration import wanted_registrations
from hubbound.provider.status import status_of
from hubbound.runtime.contract import WINDOWS
from hubbound.store.git import git_findings, uncommitted
from hubbound.store.receipt import Receipt
from hubbound.store.released import tools_classified_since
from hubbound.store.snapshot import Installed, State


def in_store(plan: Plan) -> Iterator[Diagnosis]:
    """Drift, missing programs and packages, an older runtime, and what a clone would lack."""
    state = plan.state
    store = state.store
    for drift in drift_of(plan):
        yield fault(f"{drift.path}: {drift.detail}", drift.fix)
    for receipt in state.receipts.values():
        yield from _of_its_needs(state, receipt)
    yield from _of_the_settings(plan)
    if version := intact_release(state):
        yield warning(
            f"the dispatcher is from HubBound {version}: it lets unknown tools past the guards, "
            "follows no link, search filter or change of folder, keeps no record of blocks, "
            "and formatters rewrite it",
            f"run `hubbound sync{store.flag}`",
        )
    configs = [file.path for file in plan.configs.registered]
    files = plan.needed_files
    for finding in [*git_findings(store, configs, files), *uncommitted(store, configs, files)]:
        yield warning(finding.message, finding.fix)


def _of_its_needs(state: State, receipt: Receipt) -> Iterator[Diagnosis]:
    name = receipt.name
    store = state.store
    artifact = state.artifact(name)
    for entrypoint in sorted({hook.entrypoint for hook in receipt.content}):
        program = missing_interpreter(artifact.files[entrypoint], store.for_hooks)
        if program and not has_own_python(receipt.environments, entrypoint):
            message = f"{name} needs the interpreter {program}, which is not installed"
            yield fault(message, "install it, or put it on the agent's PATH")
    for need in lacking_programs(artifact, store.for_hooks):
        yield fault(f"{name} {need}", "install it, or put it on the agent's PATH")
    for problem in syntax_problems(artifact, receipt.environments, store.for_hooks):
        yield warning(f"{name}: {problem}", problem.fix.rstrip("."))
    if any(unbuilt(state, Installed(receipt))):
        yield fault(f"{name} lacks its packages here", f"run `hubbound sync{store.flag}`")
    if not receipt.environments and declared_by(artifact).environments:
        message = f"{name} declares packages, and was installed without them"
        yield warning(message, "install it again")
    if receipt.mode == "observe":
        fix = f"when you trust it, run `hubbound config {name} --mode enforce{store.flag}`"
        yield warning(f"{name} is in observe mode, so none of its answers is acted on", fix)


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
    if is_narrow or has_released_table(plan.state, adapter.name):
        missed += tools_classified_since(adapter)
    if is_narrow:
        missed.append("any tool that the agent gains")
    return ", ".join(missed)

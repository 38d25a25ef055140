"""What each hook of a plan's artifacts does in each provider."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from hubbound.artifact.dependencies.environment import has_own_python
from hubbound.artifact.interpreters import lacking_programs, missing_interpreter
from hubbound.artifact.manifest import Hook
from hubbound.files.text import first_line
from hubbound.plan.plan import Plan
from hubbound.provider.finding import Finding, fault
from hubbound.provider.status import Status, statuses_in
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.shebang import POWERSHELLS, language
from hubbound.source.origin import Fetched
from hubbound.store.store import Store


def is_fully_installed(plan: Plan) -> bool:
    """Whether no hook of the fetched artifacts is left out, limited or skipped."""
    for name, item in plan.goal.fetched.items():
        if item.is_partial:
            return False
        if any(status.status != "installed" for status in statuses_of(plan, name)):
            return False
    return True


def statuses_of(plan: Plan, name: str) -> list[Status]:
    """One status for each hook of a fetched artifact, in each provider that it is asked for."""
    hooks = plan.goal.fetched[name].artifact.manifest.hooks
    faults = _faults_by_entrypoint(plan, name)
    statuses = []
    for provider in plan.goal.asked_providers[name]:
        adapter = plan.adapters.get(provider)
        if adapter is None:
            continue
        found = partial(_findings_for, provider=provider, plan=plan, faults=faults)
        statuses += statuses_in(adapter, plan.store.scope, hooks, found)
    return statuses


def _findings_for(
    hook: Hook, provider: str, plan: Plan, faults: dict[str, list[Finding]]
) -> list[Finding]:
    own = [replace(finding, provider=provider) for finding in faults[hook.entrypoint]]
    return plan.configs.findings + own


def _faults_by_entrypoint(plan: Plan, name: str) -> dict[str, list[Finding]]:
    """Why each of an artifact's hooks would fail, in any provider."""
    item = plan.goal.fetched[name]
    lacking_files = [fault(text, "add it to files") for text in item.lacking]
    around = [*_added_files(plan, name), *_lacking_programs(plan.store, item)]
    faults = {"": around}  # a rule has no entrypoint
    for hook in item.artifact.manifest.scripts:
        own = _interpreter_faults(plan.store, item, hook.entrypoint)
        faults[hook.entrypoint] = [*lacking_files, *own, *around]
    return faults


def _added_files(plan: Plan, name: str) -> Iterator[Finding]:
    if changes := plan.artifacts.get(name):
        for path in changes.added:
            message = f"{plan.store.show(path)} was added, and may change what it does"
            yield fault(message, "move it away, or add --force")


def _lacking_programs(store: Store, item: Fetched) -> Iterator[Finding]:
    for need in lacking_programs(item.artifact, store.for_hooks):
        yield fault(f"it {need}", "install it")


def _interpreter_faults(store: Store, item: Fetched, entrypoint: str) -> Iterator[Finding]:
    script = item.artifact.files[entrypoint]
    program = missing_interpreter(script, store.for_hooks)
    if program and not has_own_python(item.environments, entrypoint):
        yield fault(f"it needs {program}, which is not on PATH", "install it")
    is_powershell = language(first_line(script)) in POWERSHELLS
    if WINDOWS and is_powershell and not entrypoint.lower().endswith(".ps1"):
        yield fault("on Windows, PowerShell runs only .ps1 files", "rename the entrypoint")

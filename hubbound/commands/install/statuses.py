"""Say what each hook of a plan's artifacts does in each provider."""

from hubbound.artifact.dependencies.environment import has_own_python
from hubbound.artifact.interpreters import lacking_programs, missing_interpreter
from hubbound.artifact.manifest import Hook
from hubbound.files.text import first_line
from hubbound.plan.plan import Plan
from hubbound.provider.finding import Finding
from hubbound.provider.status import Status, status_of
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.shebang import POWERSHELLS, language


def statuses_of(plan: Plan, name: str) -> list[Status]:
    """One status for each hook of a fetched artifact, in each provider that it is asked for."""
    hooks = plan.goal.found[name].artifact.manifest.hooks
    lacking = lacking_programs(plan.goal.found[name].artifact, plan.state.store.for_hooks)
    shared = [(f"it {text}", "install it") for text in lacking]
    flaws = {hook.entrypoint: _flaws(plan, name, hook) + shared for hook in hooks}
    statuses = []
    for provider in plan.goal.asked[name]:
        if provider not in plan.adapters:
            continue
        for hook in hooks:
            own = [Finding(provider, "fault", *flaw) for flaw in flaws[hook.entrypoint]]
            findings = plan.configs.findings + own
            status = status_of(plan.adapters[provider], plan.state.store.scope, hook, findings)
            statuses.append(status)
    return statuses


def _flaws(plan: Plan, name: str, hook: Hook) -> list[tuple[str, str]]:
    """Why a hook would fail in any provider, each with its fix."""
    item = plan.goal.found[name]
    store = plan.state.store
    flaws = [(text, "add it to files") for text in item.lacking]
    program = missing_interpreter(item.artifact.files[hook.entrypoint], store.for_hooks)
    if program and not has_own_python(item.environments, hook.entrypoint):
        flaws.append((f"it needs {program}, which is not on PATH", "install it"))
    is_powershell = language(first_line(item.artifact.files[hook.entrypoint])) in POWERSHELLS
    if WINDOWS and is_powershell and not hook.entrypoint.lower().endswith(".ps1"):
        flaws.append(("on Windows, PowerShell runs only .ps1 files", "rename the entrypoint"))
    if name in plan.artifacts:
        for path in plan.artifacts[name].added:
            message = f"{store.show(path)} was added, and may change what it does"
            flaws.append((message, "move it away, or add --force"))
    return flaws

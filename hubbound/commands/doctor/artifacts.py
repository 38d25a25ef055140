"""What one installed artifact lacks on this machine, and what makes it unsafe."""

import shlex
from collections.abc import Iterator

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.dependencies.environment import has_own_python
from hubbound.artifact.interpreters import lacking_programs, missing_commands, missing_interpreter
from hubbound.artifact.manifest import version_key
from hubbound.artifact.model import Artifact
from hubbound.artifact.secrets import secret_problems, secrets_among
from hubbound.artifact.syntax import SyntaxCheck
from hubbound.plan.packages import unbuilt
from hubbound.provider.finding import Finding, fault, note
from hubbound.source.builtin import builtin_names, read_builtin
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import Installed, State
from hubbound.store.store import Store
from hubbound.store.trusted import covering


def artifact_findings(state: State, receipt: Receipt) -> Iterator[Finding]:
    """All that is found about one artifact."""
    store = state.store
    artifact = state.artifact(receipt.name)
    yield from _missing_programs(store, receipt, artifact)
    yield from _syntax_errors(store, receipt, artifact)
    yield from _missing_packages(state, receipt, artifact)
    yield from _observe_mode(store, receipt)
    yield from _due_upgrades(store, receipt)
    yield from _missing_trust(store, receipt)
    yield from _secrets(store, receipt, artifact)


def _missing_programs(store: Store, receipt: Receipt, artifact: Artifact) -> Iterator[Finding]:
    name = receipt.name
    fix = "install it, or put it on the agent's PATH"
    for entrypoint in receipt.entrypoints:
        program = missing_interpreter(artifact.files[entrypoint], store.for_hooks)
        if program and not has_own_python(receipt.environments, entrypoint):
            yield fault(f"{name} needs the interpreter {program}, which is not installed", fix)
    for need in lacking_programs(artifact, store.for_hooks):
        yield fault(f"{name} {need}", fix)
    for message in missing_commands(artifact.manifest, store.for_hooks):
        yield note(message, fix)


def _syntax_errors(store: Store, receipt: Receipt, artifact: Artifact) -> Iterator[Finding]:
    for problem in SyntaxCheck(store.for_hooks).problems(artifact, receipt.environments):
        yield note(f"{receipt.name}: {problem}", problem.fix.rstrip("."))


def _missing_packages(state: State, receipt: Receipt, artifact: Artifact) -> Iterator[Finding]:
    for each in unbuilt(state, Installed(receipt)):
        yield fault(f"{receipt.name} lacks its packages: they {each.fault}", state.store.run_sync)
    if any(each.packages and not each.is_recorded for each in receipt.environments):
        message = f"the receipt of {receipt.name} has no hashes of its packages"
        yield note(message, "install it again, which records them")
    declared = declared_by(artifact)
    for lack in declared.lacking:
        yield note(f"{receipt.name}: {lack}", "add that to its files, and install it again")
    if not receipt.environments and declared.environments:
        message = f"{receipt.name} declares packages, and was installed without them"
        yield note(message, "install it again")


def _observe_mode(store: Store, receipt: Receipt) -> Iterator[Finding]:
    if receipt.mode == "observe":
        name = receipt.name
        fix = f"when you trust it, run `hubbound config {name} --mode enforce{store.flag}`"
        yield note(f"{name} is in observe mode, so none of its answers is acted on", fix)


def _due_upgrades(store: Store, receipt: Receipt) -> Iterator[Finding]:
    name = receipt.name
    fix = f"run `hubbound upgrade {name}{store.flag}`"
    if receipt.fails_open_unasked:
        yield note(
            f"the guard {name} has no on_error, so it lets a call through when it fails", fix
        )
    if newer := _newer_built_in(receipt):
        yield note(f"{name} is {receipt.version}, and HubBound has {newer}", fix)


def _newer_built_in(receipt: Receipt) -> str:
    if receipt.source.kind != "builtin" or receipt.name not in builtin_names():
        return ""
    version = read_builtin(receipt.name).manifest.version
    return version if version_key(version) > version_key(receipt.version) else ""


def _missing_trust(store: Store, receipt: Receipt) -> Iterator[Finding]:
    needs_trust = receipt.runs_project_code(store.is_managed)
    if not needs_trust or store.rules.in_checkout or store.is_staged:
        return
    project = store.machine.project
    if project and not covering(store.machine, project):
        yield note(
            f"{receipt.name} starts a project's programs, and does not run here without your trust",
            f"run `hubbound trust {shlex.quote(project.as_posix())}`",
        )


def _secrets(store: Store, receipt: Receipt, artifact: Artifact) -> Iterator[Finding]:
    secrets = list(secrets_among(receipt.name, receipt.options, receipt.values))
    if store.rules.committed and receipt.source.kind != "builtin":
        secrets += secret_problems(artifact)
    folder = store.show(f"hooks/{receipt.name}")
    fix = "replace that secret, and have the hook read the new one from the environment"
    for problem in secrets:
        yield note(f"{folder}: {problem}", fix)

"""What one installed artifact lacks on this machine, and what makes it unsafe."""

import shlex
from collections.abc import Iterator

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.dependencies.environment import has_own_python
from hubbound.artifact.interpreters import lacking_programs, missing_interpreter
from hubbound.artifact.manifest import version_key
from hubbound.artifact.model import Artifact
from hubbound.artifact.secrets import secret_problems, secrets_among
from hubbound.artifact.syntax import SyntaxCheck
from hubbound.commands.doctor.report import Diagnosis, fault, warning
from hubbound.plan.packages import unbuilt
from hubbound.source.builtin import builtin_names, read_builtin
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import Installed, State
from hubbound.store.trusted import covering


def of_artifact(state: State, receipt: Receipt) -> Iterator[Diagnosis]:
    """All that is found about one artifact."""
    artifact = state.artifact(receipt.name)
    yield from _of_its_needs(state, receipt, artifact)
    yield from _of_its_safety(state, receipt, artifact)


def _of_its_needs(state: State, receipt: Receipt, artifact: Artifact) -> Iterator[Diagnosis]:
    name = receipt.name
    store = state.store
    for entrypoint in sorted({hook.entrypoint for hook in receipt.content}):
        program = missing_interpreter(artifact.files[entrypoint], store.for_hooks)
        if program and not has_own_python(receipt.environments, entrypoint):
            message = f"{name} needs the interpreter {program}, which is not installed"
            yield fault(message, "install it, or put it on the agent's PATH")
    for need in lacking_programs(artifact, store.for_hooks):
        yield fault(f"{name} {need}", "install it, or put it on the agent's PATH")
    for problem in SyntaxCheck(store.for_hooks).problems(artifact, receipt.environments):
        yield warning(f"{name}: {problem}", problem.fix.rstrip("."))
    if any(unbuilt(state, Installed(receipt))):
        yield fault(f"{name} lacks its packages here", f"run `hubbound sync{store.flag}`")
    if not receipt.environments and declared_by(artifact).environments:
        message = f"{name} declares packages, and was installed without them"
        yield warning(message, "install it again")
    if receipt.mode == "observe":
        fix = f"when you trust it, run `hubbound config {name} --mode enforce{store.flag}`"
        yield warning(f"{name} is in observe mode, so none of its answers is acted on", fix)


def _of_its_safety(state: State, receipt: Receipt, artifact: Artifact) -> Iterator[Diagnosis]:
    name = receipt.name
    store = state.store
    upgrade = f"run `hubbound upgrade {name}{store.flag}`"
    if receipt.fails_open_unasked:
        message = f"the guard {name} has no on_error, so it lets a call through when it fails"
        yield warning(message, upgrade)
    if receipt.source.kind == "builtin" and name in builtin_names():
        newest = read_builtin(name).manifest.version
        if version_key(newest) > version_key(receipt.version):
            yield warning(f"{name} is {receipt.version}, and HubBound has {newest}", upgrade)
    project = store.machine.project
    needs_trust = receipt.runs_project_code and not (store.rules.in_checkout or store.is_staged)
    if needs_trust and project and not covering(store.machine, project):
        message = f"{name} starts a project's programs, and does not run here without your trust"
        yield warning(message, f"run `hubbound trust {shlex.quote(project.as_posix())}`")
    secrets = list(secrets_among(name, receipt.options, receipt.values))
    if store.rules.committed and receipt.source.kind != "builtin":
        secrets += secret_problems(artifact)
    for problem in secrets:
        fix = "replace that secret, and have the hook read the new one from the environment"
        yield warning(f"{store.show(f'hooks/{name}')}: {problem}", fix)

"""The checks and the questions that new code must pass, before it comes into a store."""

from collections.abc import Mapping

from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.artifact.model import Artifact
from hubbound.artifact.secrets import secret_problems
from hubbound.artifact.syntax import SyntaxCheck
from hubbound.commands.install.refusals import Flags, has_trusted_signer
from hubbound.errors import HubBoundError
from hubbound.files.git import would_commit
from hubbound.files.text import indented_json
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import State
from hubbound.store.store import Store

INSTALL_QUESTION = "Install? Hooks run with your rights; --dry-run shows their code."


def check_new_code(state: State, fetched: Mapping[str, Fetched], flags: Flags) -> None:
    """Refuse a secret or a syntax error, and ask about other code under the same version."""
    syntax = SyntaxCheck(state.store.for_hooks)
    for item in fetched.values():
        if item.origin.kind == "builtin" or not _is_new(state, item):
            continue
        _refuse_secrets(state.store, item.artifact)
        if not flags.force:
            refuse_syntax_errors(item, syntax)
        if flags.asks and _is_swapped(state, item):
            _confirm_swap(state, item)


def _is_new(state: State, item: Fetched) -> bool:
    old = state.receipts.get(item.artifact.manifest.name)
    return old is None or not old.is_of(item)


def refuse_syntax_errors(item: Fetched, syntax: SyntaxCheck) -> None:
    """Refuse a script that does not parse. Such a guard blocks every call, or none."""
    environments = accepted_from(item.artifact, item.digest).environments
    problems = syntax.problems(item.artifact, environments)
    if fatal := [replace(problem, fatal=True) for problem in problems]:
        manifest = item.artifact.manifest
        message = f"{manifest.name} {manifest.version} has a script that does not parse."
        raise HubBoundError(message, "correct it, or add --force to take it as it is.", fatal)


def _refuse_secrets(store: Store, artifact: Artifact) -> None:
    if store.rules.in_checkout and not store.rules.committed:
        return  # git ignores a local store
    problems = list(secret_problems(artifact))
    if problems and _is_shared(store):
        raise HubBoundError(
            f"{artifact.manifest.name} seems to hold a secret, which others would get with "
            f"{store.show()}.",
            "take it out, or install where git commits nothing: with --scope local, or with "
            "--scope user for an agent that has no local scope.",
            problems,
        )


def _is_shared(store: Store) -> bool:
    if store.rules.committed or store.is_managed:
        return True
    # A user's store may lie in a repository of dotfiles.
    return would_commit(store.path, store.machine)


def _is_swapped(state: State, item: Fetched) -> bool:
    """Whether a remote source has other code under the installed version, and nobody vouches."""
    manifest = item.artifact.manifest
    old = state.receipts.get(manifest.name)
    if not old or not item.is_remote or old.version != manifest.version:
        return False
    return not old.is_of(item) and not has_trusted_signer(item, old)


def _confirm_swap(state: State, item: Fetched) -> None:
    manifest = item.artifact.manifest
    version = f"{manifest.name} {manifest.version}"
    lead = f"{item.origin} has other code under {version}, and it is not signed"
    details = [f"{lead}:", *code_changes(state, item)]
    if not ask_or_show(state, "Replace the installed code with this?", details):
        raise HubBoundError(f"{lead}.", "if you accept that change, add --yes.")


def ask_or_show(state: State, question: str, details: list[str]) -> bool | None:
    """The user's answer. With nobody to ask it is None, and the details are shown all the same."""
    listener = state.store.machine.listener
    answer = listener.confirm(question, details)
    if answer is None:
        for line in details:
            listener.notify(line)
    return answer


def confirm_remote(state: State, fetched: Mapping[str, Fetched]) -> None:
    """Show what would come from another machine, and ask. With nobody to ask, go on."""
    details = []
    for item in fetched.values():
        # Swapped code has had a question of its own.
        if item.is_remote and _is_new(state, item) and not _is_swapped(state, item):
            details += what_will_run(item)
    if details and state.store.machine.listener.confirm(INSTALL_QUESTION, details) is False:
        raise declined()


def declined() -> HubBoundError:
    """The error for a no to that question."""
    return HubBoundError("declined.", "read the code with --dry-run.")


def what_will_run(item: Fetched) -> list[str]:
    """An artifact's source, signer, hooks and files, for a question."""
    manifest = item.artifact.manifest
    signed = f"signed by {item.signer}" if item.signer else "not signed"
    if item.unchecked:
        signed = "with a signature that could not be checked"
    rules = [f"rule {name}: {rule.described}" for name, rule in manifest.rules.items()]
    if item.origin.kind == "rule":
        return rules
    lines = [f"{manifest.name} {manifest.version} from {item.origin}, {signed}"]
    lines += [f"  runs {hook.entrypoint} on {hook.trigger}" for hook in manifest.scripts]
    lines += [f"  {rule}" for rule in rules]
    if manifest.files:
        lines.append(f"  files: {', '.join(manifest.files)}")
    lines += [f"  packages: {environment}" for environment in item.environments]
    return lines


def code_changes(state: State, item: Fetched) -> list[str]:
    """The lines of a diff from the installed artifact to a fetched one."""
    from hubbound.plan.diff import diff_between

    installed = state.artifact(item.artifact.manifest.name)
    return list(diff_between(_files_of(installed), _files_of(item.artifact)))


def _files_of(artifact: Artifact) -> dict[str, bytes]:
    return {"hubbound.json": indented_json(artifact.manifest), **artifact.files}

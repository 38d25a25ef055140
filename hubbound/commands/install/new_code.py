"""What new code must satisfy before it comes into a store, or takes the place of working code."""

from collections.abc import Mapping

from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.artifact.model import Artifact
from hubbound.artifact.secrets import secret_problems
from hubbound.artifact.syntax import SyntaxCheck
from hubbound.commands.install.refusals import Flags, is_swapped
from hubbound.errors import HubBoundError
from hubbound.files.git import would_commit
from hubbound.files.text import indented_json
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import State


def vet(state: State, found: Mapping[str, Fetched], flags: Flags) -> None:
    """Refuse a secret or a syntax error, and ask about other code under the same version."""
    syntax = SyntaxCheck(state.store.for_hooks)
    for name, item in found.items():
        old = state.receipts.get(name)
        if item.origin.kind == "builtin" or (old and old.is_of(item)):
            continue
        _refuse_secrets(state, item.artifact)
        if not flags.force:
            refuse_syntax_errors(item, syntax)
        if flags.asks and is_swapped(state, item):
            _confirm_swap(state, item)


def refuse_syntax_errors(item: Fetched, syntax: SyntaxCheck) -> None:
    """A guard that does not parse blocks every call, or none."""
    environments = accepted_from(item.artifact, item.digest).environments
    if problems := [replace(p, fatal=True) for p in syntax.problems(item.artifact, environments)]:
        manifest = item.artifact.manifest
        message = f"{manifest.name} {manifest.version} has a script that does not parse."
        raise HubBoundError(message, "correct it, or add --force to take it as it is.", problems)


def _refuse_secrets(state: State, artifact: Artifact) -> None:
    store = state.store
    if store.rules.in_checkout and not store.rules.committed:
        return  # git ignores a local store
    problems = list(secret_problems(artifact))
    if not problems:
        return
    is_shared = store.rules.committed or store.is_managed
    # A user's store may lie in a repository of dotfiles.
    if is_shared or would_commit(store.path, store.machine):
        raise HubBoundError(
            f"{artifact.manifest.name} seems to hold a secret, which others would get with "
            f"{store.show()}.",
            "take it out, or install where git commits nothing: with --scope local, or with "
            "--scope user for an agent that has no local scope.",
            problems,
        )


def _confirm_swap(state: State, item: Fetched) -> None:
    name, version = item.artifact.manifest.name, item.artifact.manifest.version
    lead = f"{item.origin} has other code under {name} {version}, and it is not signed"
    details = [f"{lead}:", *code_changes(state, item)]
    listener = state.store.machine.listener
    answer = listener.confirm("Replace the installed code with this?", details)
    if answer is None:
        for line in details:
            listener.notify(line)
    if not answer:
        raise HubBoundError(f"{lead}.", "if you accept that change, add --yes.")


def code_changes(state: State, item: Fetched) -> list[str]:
    """The lines of a diff from the installed artifact to a fetched one."""
    from hubbound.plan.diff import diff_between

    installed = state.artifact(item.artifact.manifest.name)
    return list(diff_between(_files_of(installed), _files_of(item.artifact)))


def _files_of(artifact: Artifact) -> dict[str, bytes]:
    return {"hubbound.json": indented_json(artifact.manifest), **artifact.files}

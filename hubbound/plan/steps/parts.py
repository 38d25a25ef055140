"""Write and remove the parts of the dispatcher. Each is named by its hash, so none is replaced."""

from collections.abc import Iterable

from hubbound.plan.goal import Goal
from hubbound.plan.steps.changes import Changes, own_step_to
from hubbound.runtime.parts import is_part
from hubbound.store.dispatcher import part, part_named
from hubbound.store.git import modes_in_git
from hubbound.store.parts import part_path, parts_in, unknown_part
from hubbound.store.snapshot import State


def write_parts(state: State, goal: Goal, needed: Iterable[str], changes: Changes) -> None:
    """Write each part that is missing. An altered one can never run, so it is written again."""
    for name in needed:
        path = part_path(name)
        text = _text_of(state, name)
        if text is not None:
            changes.writes += own_step_to(state, path, text)
            continue
        for artifact, item in goal.fetched.items():
            if name in item.artifact.manifest.parts:
                raise unknown_part(artifact)
        changes.missing.append(path)


def _text_of(state: State, name: str) -> bytes | None:
    if own := part_named(name):
        return own.text
    from hubbound.migrate.parts import part_of_another_release

    return part_of_another_release(state, name)


def spare_parts(state: State, needed: list[str]) -> list[str]:
    """The parts that can go from a store that stays."""
    unneeded = [name for name in parts_in(state) if name not in needed]
    # Another branch may add a hook that relies on a committed part, and git sees no conflict.
    for_hooks = [name for name in unneeded if part_named(name) and name != part("windows").name]
    tracked = modes_in_git(state.store) if for_hooks else {}
    shared = [name for name in for_hooks if state.store.path / part_path(name) in tracked]
    return [name for name in unneeded if name not in shared]


def remove_parts(state: State, names: Iterable[str], force: bool, changes: Changes) -> None:
    """Remove parts, and keep those that the user has edited."""
    for name in names:
        path = part_path(name)
        if force or is_part(name, state.data(path) or b""):
            changes.removals += own_step_to(state, path, None)
        else:
            changes.kept.append(path)

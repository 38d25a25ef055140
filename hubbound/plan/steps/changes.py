"""What one part of a store needs, to be as it is wanted."""

import os

import msgspec

from hubbound.files.text import fingerprint
from hubbound.files.transaction import Step
from hubbound.runtime.contract import WINDOWS
from hubbound.store.snapshot import State


class Changes(msgspec.Struct):
    """Steps, and what stands in their way. Relative paths in the lists are in the store."""

    writes: list[Step] = []
    removals: list[Step] = []
    #: A whole copy that must stand in while `writes` replace files that are in use.
    stand_in: list[Step] = []
    #: Removals that must wait for the events that are under way.
    late_removals: list[Step] = []
    #: Wanted files that are gone, and whose bytes are not at hand.
    missing: list[str] = []
    #: The user's work, which is in the way of a wanted file.
    edited: list[str] = []
    #: The user's work, which stays although what it belongs to goes.
    kept: list[str] = []
    #: Code that no receipt lists, and that stays.
    added: list[str] = []


def step_to(state: State, path: str, new: bytes | None, executable: bool = False) -> list[Step]:
    """The step, if one is needed, that gives a file of the store its content."""
    actual = state.file(path)
    old = actual.data if actual else None
    lacks_mode = actual is not None and executable and not actual.executable and not WINDOWS
    if old == new and not lacks_mode:
        return []
    return [Step(state.store.path / path, old, new, executable)]


def own_step_to(state: State, path: str, new: bytes | None, executable: bool = False) -> list[Step]:
    """The step for a file of HubBound's own. JSON that is only reformatted is left as it is."""
    old = state.data(path)
    if old and new and old != new and fingerprint(path, old) == fingerprint(path, new):
        return []
    steps = step_to(state, path, new, executable)
    return [msgspec.structs.replace(step, quiet=True) for step in steps]


def forced_removal(state: State, path: str) -> Step:
    """The step that removes a file or a link of the user's."""
    full = state.store.path / path
    if full.is_symlink():
        return Step(full, os.fsencode(os.readlink(full)), None)
    return Step(full, state.data(path), None)

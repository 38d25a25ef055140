"""Compare the store's files three ways, wanted, last written and actual, and say what to do."""

import os
from collections.abc import Collection, Iterator, Mapping

import msgspec

from hubbound.files.paths import LITTER, TEMPORARY_SUFFIX, walk
from hubbound.files.text import indented_json, sha256
from hubbound.files.transaction import Step
from hubbound.install import support
from hubbound.install.state import Installed, State
from hubbound.install.store import PENDING
from hubbound.runtime.routes import RECEIPT


class Changes(msgspec.Struct):
    """What one part of the store needs. Paths in the lists are relative to the store."""

    writes: list[Step] = []
    removals: list[Step] = []
    #: A whole copy that must stand in while `writes` replace files that are in use.
    stand_in: list[Step] = []
    #: Wanted files that are gone, and whose bytes are not at hand.
    missing: list[str] = []
    #: The user's work, which is in the way of a wanted file.
    edited: list[str] = []
    #: The user's work, which stays although what it belongs to goes.
    kept: list[str] = []


def step_to(
    state: State, path: str, new: bytes | None, executable: bool = False, quiet: bool = False
) -> list[Step]:
    """The step, if one is needed, that gives a file of the store its content."""
    actual = state.file(path)
    old = actual.data if actual else None
    if old == new and not (actual and executable and not actual.executable):
        return []
    return [Step(state.store.path / path, old, new, executable, quiet=quiet)]


def artifact_changes(state: State, name: str, wanted: Installed | None, force: bool) -> Changes:
    """Bring one artifact's folder to `wanted`, or empty it. The receipt is written last."""
    folder, old = f"hooks/{name}/", state.receipts.get(name)
    ours = owned_hashes(state, name)
    if wanted is None:
        changes = _compare(state, folder, {}, {}, (), ours, force)
        strangers = [path for path in _files_in(state, folder) if path not in (*ours, RECEIPT)]
        if force:
            changes.removals += [_forced_removal(state, folder + path) for path in strangers]
        else:
            changes.kept += [folder + path for path in strangers]
        changes.removals[:0] = step_to(state, folder + RECEIPT, None)
        return changes
    receipt = wanted.receipt
    changes = _compare(state, folder, receipt.files, wanted.files, receipt.executable, ours, force)
    if old and old.digest != receipt.digest and wanted.files.keys() == receipt.files.keys():
        copy = {**wanted.files, RECEIPT: indented_json(receipt)}
        for path, data in copy.items():
            is_program = path in receipt.executable
            changes.stand_in += step_to(state, f"{PENDING}/{folder}{path}", data, is_program, True)
        # Nothing runs from the folder meanwhile, and a file may be giving way to a folder.
        changes.writes[:0], changes.removals = changes.removals, []
    if old != receipt:
        changes.writes += step_to(state, folder + RECEIPT, indented_json(receipt))
    return changes


def owned_hashes(state: State, name: str) -> dict[str, list[str]]:
    """For each file of an artifact, the hashes that show it to be HubBound's own work."""
    hashes = {path: list(known) for path, known in state.journal.files.get(name, {}).items()}
    if old := state.receipts.get(name):
        for path, digest in old.files.items():
            hashes.setdefault(path, []).append(digest)
    return hashes


def support_changes(state: State, wanted: bool, refresh: bool, force: bool) -> Changes:
    """Write or remove the launcher and runtime. Without `refresh`, an older, whole one stays."""
    scope, record = state.store.scope, state.record
    files, current = support.support_files(scope), support.current_record(scope)
    ours = {path: [digest] for path, digest in current.files.items()}
    for path, digest in record.files.items() if record else ():
        ours.setdefault(path, []).append(digest)
    if not wanted:
        changes = _compare(state, "", {}, {}, (), ours, force)
        changes.removals.sort(key=lambda step: step.path.name != support.LAUNCHER)
        changes.removals += step_to(state, support.RECORD, None, quiet=True)
        return _quiet(changes)
    if record and not refresh and keeps_older_runtime(state):
        return _quiet(_compare(state, "", record.files, {}, [support.LAUNCHER], {}, False))
    changes = _compare(state, "", current.files, files, [support.LAUNCHER], ours, force)
    if state.file(support.LAUNCHER) and any(
        s.path.parent.name == "runtime" for s in changes.writes
    ):
        # The launcher turns to the copy once it has __init__.py, so that comes last.
        for path in sorted(files, key=lambda path: path.endswith("__init__.py")):
            if path.startswith("runtime/"):
                changes.stand_in += step_to(state, f"{PENDING}/{path}", files[path])
    changes.writes += changes.removals
    changes.writes += step_to(state, support.RECORD, indented_json(current))
    changes.removals = []
    return _quiet(changes)


def keeps_older_runtime(state: State) -> bool:
    """Whether the store has an earlier HubBound's runtime, just as that one wrote it."""
    record = state.record
    if record is None or not record.is_older or support.LAUNCHER not in record.files:
        return False
    return all(sha256(state.data(path) or b"") == digest for path, digest in record.files.items())


def _compare(
    state: State,
    folder: str,
    wanted: Mapping[str, str],
    at_hand: Mapping[str, bytes],
    executable: Collection[str],
    ours: Mapping[str, list[str]],
    force: bool,
) -> Changes:
    changes = Changes()
    for path in dict.fromkeys([*wanted, *ours]):
        actual = state.data(folder + path)
        digest = None if actual is None else sha256(actual)
        is_users = digest is not None and digest not in (wanted.get(path), *ours.get(path, ()))
        if path not in wanted:
            if is_users and not force:
                changes.kept.append(folder + path)
            else:
                changes.removals += step_to(state, folder + path, None)
        elif digest == wanted[path]:
            changes.writes += step_to(state, folder + path, actual, path in executable)
        elif is_users and not (force and path in at_hand):
            changes.edited.append(folder + path)
        elif path in at_hand:
            changes.writes += step_to(state, folder + path, at_hand[path], path in executable)
        else:
            changes.missing.append(folder + path)
    return changes


def _files_in(state: State, folder: str) -> Iterator[str]:
    if state.is_folder(folder.rstrip("/")):
        for path, entry in walk(state.store.path / folder, skip=LITTER):
            is_litter = entry.name in LITTER or entry.name.endswith(TEMPORARY_SUFFIX)
            if not is_litter and not entry.is_dir(follow_symlinks=False):
                yield path


def _forced_removal(state: State, path: str) -> Step:
    full = state.store.path / path
    return Step(
        full, os.fsencode(os.readlink(full)) if full.is_symlink() else state.data(path), None
    )


def _quiet(changes: Changes) -> Changes:
    for steps in (changes.writes, changes.removals, changes.stand_in):
        steps[:] = [msgspec.structs.replace(step, quiet=True) for step in steps]
    return changes

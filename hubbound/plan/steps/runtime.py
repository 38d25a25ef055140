"""Write and remove the runtime's files: the launchers, the dispatcher and what lies beside them.

`store.runtime_files` says which of them a store needs.
"""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from hubbound.files.text import fingerprint, indented_json
from hubbound.migrate import old_runtime
from hubbound.migrate.recognise import is_released_built_in, is_released_file
from hubbound.plan.goal import Goal
from hubbound.plan.steps.changes import Changes, forced_removal, own_step_to
from hubbound.plan.steps.parts import remove_parts, spare_parts, write_parts
from hubbound.plan.steps.synced import synced_steps
from hubbound.runtime.contract import DISPATCHER, PENDING, STORE_RECORD
from hubbound.source.builtin import builtin_names, has_files_of_builtin
from hubbound.store.added import code_in
from hubbound.store.conflicts import sides_of
from hubbound.store.git_files import ATTRIBUTES, IGNORE, marks_for, without_marks
from hubbound.store.parts import part_path, parts_in
from hubbound.store.receipt import Receipt
from hubbound.store.runtime_files import LAUNCHER, README, known_files, needed_files, record_of
from hubbound.store.snapshot import SYNCED_RECORD, State


def runtime_changes(state: State, goal: Goal, parts: list[str], has_unknown_needs: bool) -> Changes:
    """Write the files that the goal's artifacts need, and remove the others.

    The needs of an artifact with a damaged receipt are unknown, and then all files are kept.
    """
    known = known_files(state.store)
    wanted = needed_files(state.store, goal.receipts.values())
    if has_unknown_needs:
        wanted = {path: known[path] for path in known if path in wanted or state.file(path)}
    unwanted = [path for path in known if path not in wanted]
    old_modules = [path for path in old_runtime.modules_in(state) if _is_ours(state, path)]

    changes = Changes()
    # The parts come before the dispatcher that names them, and older ones go after it.
    write_parts(state, goal, parts, changes)
    _write(state, goal, wanted, changes)
    _remove(state, unwanted, goal.force, changes)
    if not has_unknown_needs and DISPATCHER not in changes.edited:
        remove_parts(state, spare_parts(state, parts), goal.force, changes)
    # An edited launcher that stays may be the old one, which needs its modules.
    if LAUNCHER not in changes.edited:
        for path in old_modules:
            changes.late_removals += own_step_to(state, path, None)
    if goal.is_about_all:
        _find_added(state, goal, {*known, *old_modules, *map(part_path, parts_in(state))}, changes)
    return changes


def runtime_removal(state: State, force: bool, keeps_settings: bool) -> Changes:
    """Remove all the files, from a store that goes."""
    rules = state.store.rules
    paths = [*reversed(known_files(state.store)), *old_runtime.modules_in(state)]
    if keeps_settings and rules.hides_settings:
        paths.remove(IGNORE)
    changes = Changes()
    _remove(state, paths, force, changes)
    remove_parts(state, parts_in(state), force, changes)
    for path in (SYNCED_RECORD, STORE_RECORD):
        changes.removals += own_step_to(state, path, None)
    return changes


def _write(state: State, goal: Goal, wanted: Mapping[str, bytes], changes: Changes) -> None:
    store = state.store
    for path, data in wanted.items():
        if path == ATTRIBUTES and store.is_vendored:
            data += marks_for(_built_in_files(goal.receipts))
        if not state.file(path) or _is_ours(state, path) or (goal.force and path != README):
            changes.writes += own_step_to(state, path, data, executable=path == LAUNCHER)
        elif path != README:  # a team may have a page of its own there
            changes.edited.append(path)
    record = indented_json(record_of(store, wanted))
    changes.writes += synced_steps(state, goal, record)
    changes.writes += own_step_to(state, STORE_RECORD, record)


def _built_in_files(receipts: Mapping[str, Receipt]) -> dict[str, list[str]]:
    """For each built-in artifact, its files and parts, if they are as a release has them."""
    files: dict[str, list[str]] = {name: [] for name in builtin_names()}
    for name in files.keys() & receipts.keys():
        receipt = receipts[name]
        if has_files_of_builtin(name, receipt.files) or is_released_built_in(receipt):
            files[name] = [f"hooks/{name}/{path}" for path in receipt.files]
            files[name] += map(part_path, receipt.parts)
    return files


def _remove(state: State, paths: Iterable[str], force: bool, changes: Changes) -> None:
    for path in paths:
        if not state.file(path):
            continue
        if force or _is_ours(state, path):
            changes.removals += own_step_to(state, path, None)
        else:
            changes.kept.append(path)


def _is_ours(state: State, path: str) -> bool:
    """Whether some HubBound wrote a file, so that nothing of the user's is lost with it."""
    data = state.data(path) or b""
    if _is_ours_with(state, path, data):
        return True
    sides = sides_of(state.store, state.store.path / path, data)
    return bool(sides) and all(_is_ours_with(state, path, side) for side in sides)


def _is_ours_with(state: State, path: str, data: bytes) -> bool:
    if path == ATTRIBUTES:
        data = without_marks(data)
    current = known_files(state.store).get(path)
    if data == current:
        return True
    digest = fingerprint(path, data)
    if current is not None and digest == fingerprint(path, current):
        return True
    if any(digest == record.files.get(path) for record in state.records):
        return True
    return is_released_file(state, path, data)


def _find_added(state: State, goal: Goal, known: set[str], changes: Changes) -> None:
    """Find code that was added to the store. An artifact's folder is left to its receipt."""
    artifact_folders = _artifact_folders(state, goal)
    for path in code_in(state, ""):
        folders = map(str, PurePosixPath(path).parents)
        if path in known or not artifact_folders.isdisjoint(folders):
            continue
        if goal.force:
            changes.removals.append(forced_removal(state, path))
        else:
            changes.added.append(path)


def _artifact_folders(state: State, goal: Goal) -> set[str]:
    unfinished = state.journal.files
    folders = {
        f"hooks/{name}" for name in (*goal.wanted, *state.damaged, *state.synced, *unfinished)
    }
    stand_ins = {f"{PENDING}/hooks/{name}" for name in unfinished}
    return folders | stand_ins

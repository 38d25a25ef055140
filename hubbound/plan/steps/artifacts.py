"""Compare artifacts' files three ways, wanted, last written and actual, and say what to do."""

from collections.abc import Iterator, Mapping

from hubbound.files.paths import LITTER, TEMPORARY_SUFFIX, walk
from hubbound.files.text import indented_json, sha256
from hubbound.plan.steps.changes import Changes, forced_removal, step_to
from hubbound.runtime.contract import RECEIPT
from hubbound.store.added import code_in, data_beside
from hubbound.store.snapshot import Installed, State
from hubbound.store.store import PENDING


def artifact_changes(state: State, name: str, wanted: Installed | None, force: bool) -> Changes:
    """Bring one artifact's folder to `wanted`, or empty it. The receipt is written last."""
    ours = owned_hashes(state, name)
    if wanted is None:
        return _emptied(state, name, ours, force)
    receipt = wanted.receipt
    changes = Changes()
    for path in receipt.files:
        _compare(state, wanted, path, ours.get(path, []), force, changes)
    for path in ours:
        if path not in receipt.files:
            _remove(state, f"hooks/{name}/{path}", ours[path], force, changes)
    listed = {f"hooks/{name}/{path}" for path in (*receipt.files, *ours, RECEIPT)}
    for path in dict.fromkeys([*code_in(state, f"hooks/{name}"), *data_beside(state, receipt)]):
        if path in listed:
            continue
        if force:
            changes.removals.append(forced_removal(state, path))
        else:
            changes.added.append(path)
    old = state.receipts.get(name)
    if old and old.digest != receipt.digest and wanted.files.keys() >= receipt.files.keys():
        _stand_in(state, wanted, force, changes)
    if old != receipt:
        changes.writes += step_to(state, f"hooks/{name}/{RECEIPT}", indented_json(receipt))
    return changes


def owned_hashes(state: State, name: str) -> dict[str, list[str]]:
    """For each file of an artifact, the hashes that show it to be HubBound's own work."""
    hashes = {path: list(known) for path, known in state.journal.files.get(name, {}).items()}
    if old := state.receipts.get(name):
        for path, digest in old.files.items():
            hashes.setdefault(path, []).append(digest)
    return hashes


def _compare(
    state: State, wanted: Installed, path: str, ours: list[str], force: bool, changes: Changes
) -> None:
    receipt = wanted.receipt
    place = f"hooks/{receipt.name}/{path}"
    is_program = path in receipt.executable
    actual = state.data(place)
    digest = None if actual is None else sha256(actual)
    is_at_hand = path in wanted.files
    if digest == receipt.files[path]:
        changes.writes += step_to(state, place, actual, is_program)
    elif digest is not None and digest not in ours and not (force and is_at_hand):
        changes.edited.append(place)
    elif is_at_hand:
        changes.writes += step_to(state, place, wanted.files[path], is_program)
    else:
        changes.missing.append(place)


def _remove(state: State, place: str, ours: list[str], force: bool, changes: Changes) -> None:
    actual = state.data(place)
    if actual is None or force or sha256(actual) in ours:
        changes.removals += step_to(state, place, None)
    else:
        changes.kept.append(place)


def _stand_in(state: State, wanted: Installed, force: bool, changes: Changes) -> None:
    receipt = wanted.receipt
    is_rerun = receipt.name in state.journal.files
    files = {path: wanted.files[path] for path in receipt.files}
    for path, data in {**files, RECEIPT: indented_json(receipt)}.items():
        place = f"{PENDING}/hooks/{receipt.name}/{path}"
        if state.file(place) and not is_rerun and not force:
            changes.edited.append(place)
        changes.stand_in += step_to(state, place, data, path in receipt.executable)
    # Nothing runs from the folder meanwhile, and a file may be giving way to a folder.
    changes.writes = changes.removals + changes.writes
    changes.removals = []


def _emptied(state: State, name: str, ours: Mapping[str, list[str]], force: bool) -> Changes:
    folder = f"hooks/{name}"
    changes = Changes(removals=step_to(state, f"{folder}/{RECEIPT}", None))
    for path, hashes in ours.items():
        _remove(state, f"{folder}/{path}", hashes, force, changes)
    for path in _files_in(state, folder):
        if path in ours or path == RECEIPT:
            continue
        if force:
            changes.removals.append(forced_removal(state, f"{folder}/{path}"))
        else:
            changes.kept.append(f"{folder}/{path}")
    return changes


def _files_in(state: State, folder: str) -> Iterator[str]:
    if not state.is_folder(folder):
        return
    for path, entry in walk(state.store.path / folder, skip=LITTER):
        is_litter = entry.name in LITTER or entry.name.endswith(TEMPORARY_SUFFIX)
        if not is_litter and not entry.is_dir(follow_symlinks=False):
            yield path

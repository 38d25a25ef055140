"""Remove what a plan, or a crash before it, leaves lying about. None of it is the user's."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from hubbound.files.paths import LITTER, TEMPORARY_SUFFIX, walk
from hubbound.files.text import sha256
from hubbound.files.transaction import remove_empty
from hubbound.migrate import old_runtime
from hubbound.plan.plan import Plan
from hubbound.runtime.contract import BYTECODE, DISPATCHER, PARTS, PENDING, RECEIPT, ROUTES, SYNCED
from hubbound.store.snapshot import JOURNAL


def before(plan: Plan) -> None:
    """Remove the temporary files of a command that was killed."""
    store = plan.store
    paths = [Path(entry.path) for _, entry in walk(store.path, leave_out=store.rules.not_its_own)]
    for folder in plan.configs.folders:
        paths += folder.glob(f".*{TEMPORARY_SUFFIX}")
    for path in paths:
        if path.name.endswith(TEMPORARY_SUFFIX):
            with suppress(OSError):
                path.unlink()


def after(plan: Plan) -> None:
    """Remove an older runtime, litter, emptied folders, the stand-ins and the journal."""
    _remove_old_runtime(plan)
    _tidy_artifacts(plan)
    _remove_stale_bytecode(plan)
    remove_empty(_folders_in_store(plan))
    remove_empty(plan.spare_folders)
    _remove_pending(plan)
    remove_empty([plan.store.path, *_folders_above_store(plan)])


def _remove_old_runtime(plan: Plan) -> None:
    store = plan.store
    if plan.runtime.late_removals:
        old_runtime.retire(plan.runtime.late_removals, store.machine.state)
    for folder in old_runtime.FOLDERS:
        if plan.state.is_folder(folder):
            _tidy(store.path / folder, is_gone=True)


def _tidy_artifacts(plan: Plan) -> None:
    for name in plan.artifacts:
        if plan.state.is_folder(f"hooks/{name}"):
            folder = plan.store.path / "hooks" / name
            _tidy(folder, is_gone=not (folder / RECEIPT).exists())


def _remove_stale_bytecode(plan: Plan) -> None:
    """Empty the user's cache when a dispatcher is replaced, and a system store's own always."""
    if any(step.path.name == DISPATCHER and step.old for step in plan.runtime.writes):
        shutil.rmtree(plan.store.machine.state / BYTECODE, ignore_errors=True)
    if plan.store.is_managed:
        shutil.rmtree(plan.store.path / BYTECODE, ignore_errors=True)


def _folders_in_store(plan: Plan) -> set[Path]:
    """The folders in the store that the plan may have emptied."""
    top = plan.store.path
    folders = {top / "hooks", top / "providers", top / PARTS, top / ROUTES, top / SYNCED}
    for step in plan.runtime.removals:
        folders.update(folder for folder in step.path.parents if top in folder.parents)
    return folders - {top / PENDING}


def _folders_above_store(plan: Plan) -> list[Path]:
    """The folders above the store that HubBound made for it."""
    store = plan.store
    if store.rules.in_checkout:
        return [folder for folder in store.path.parents if store.base in folder.parents]
    return [folder for folder in store.path.parents if folder in plan.spare_folders]


def _tidy(folder: Path, is_gone: bool) -> None:
    """Drop stale bytecode and emptied folders, and other litter once the artifact is gone."""
    folders = [folder]
    for _, entry in list(walk(folder, skip=LITTER)):
        if entry.name == "__pycache__":
            shutil.rmtree(entry.path, ignore_errors=True)
        elif entry.name in LITTER and is_gone:
            with suppress(OSError):
                os.unlink(entry.path)
        elif entry.is_dir(follow_symlinks=False):
            folders.append(Path(entry.path))
    remove_empty(folders)


def _remove_pending(plan: Plan) -> None:
    """Remove the stand-ins that the journal lists, and then the journal."""
    pending = plan.store.path / PENDING
    stand_ins = pending / "hooks"
    if stand_ins.is_dir() and not stand_ins.is_symlink():
        for name, hashes in plan.journal.files.items():
            if plan.artifacts[name].stand_in or name in plan.state.journal.files:
                _remove_stand_in(stand_ins / name, hashes)
        remove_empty([stand_ins])
    with suppress(OSError):
        (plan.store.path / JOURNAL).unlink()
    remove_empty([pending])


def _remove_stand_in(folder: Path, hashes: dict[str, list[str]]) -> None:
    if folder.is_symlink():
        return
    with suppress(OSError):  # first, since the stand-in runs for as long as it has this
        (folder / RECEIPT).unlink()
    for path, entry in list(walk(folder, skip=LITTER)):
        if not entry.is_file(follow_symlinks=False):
            continue
        with suppress(OSError):
            if sha256(Path(entry.path).read_bytes()) in hashes.get(path, ()):
                os.unlink(entry.path)
    _tidy(folder, is_gone=True)

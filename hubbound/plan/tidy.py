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
from hubbound.runtime.contract import RECEIPT
from hubbound.store.runtime_files import DISPATCHER
from hubbound.store.snapshot import JOURNAL
from hubbound.store.store import PENDING


def before(plan: Plan) -> None:
    """Remove the temporary files of a command that was killed."""
    store = plan.state.store
    found = [Path(entry.path) for _, entry in walk(store.path, leave_out=store.rules.not_its_own)]
    for folder in plan.configs.folders:
        found += folder.glob(f".*{TEMPORARY_SUFFIX}")
    for path in found:
        if path.name.endswith(TEMPORARY_SUFFIX):
            with suppress(OSError):
                path.unlink()


def after(plan: Plan) -> None:
    """Remove the stand-ins, the journal, litter and emptied folders."""
    state = plan.state
    store = state.store
    for name in plan.artifacts:
        if state.is_folder(f"hooks/{name}"):
            folder = store.path / "hooks" / name
            _tidy(folder, is_gone=not (folder / RECEIPT).exists())
    for old in old_runtime.FOLDERS:
        if state.is_folder(old):
            _tidy(store.path / old, is_gone=True)
    if any(step.path.name == DISPATCHER and step.old for step in plan.runtime.writes):
        # Only a cache: the dispatchers of other stores compile theirs again.
        shutil.rmtree(store.machine.state / "bytecode", ignore_errors=True)
    emptied = {store.path / "hooks", store.path / "providers"}
    for step in plan.runtime.removals:
        emptied.update(folder for folder in step.path.parents if store.path in folder.parents)
    remove_empty(emptied - {store.path / PENDING})
    remove_empty(plan.spare_folders)
    _remove_pending(plan)
    own = [folder for folder in store.path.parents if store.base in folder.parents]
    if not store.rules.in_checkout:
        own = [folder for folder in store.path.parents if folder in plan.spare_folders]
    remove_empty([store.path, *own])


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
    """Only what the journal lists goes, and the journal goes last."""
    pending = plan.state.store.path / PENDING
    stand_ins = pending / "hooks"
    if stand_ins.is_dir() and not stand_ins.is_symlink():
        for name, hashes in plan.journal.files.items():
            if plan.artifacts[name].stand_in or name in plan.state.journal.files:
                _remove_stand_in(stand_ins / name, hashes)
        remove_empty([stand_ins])
    with suppress(OSError):
        (plan.state.store.path / JOURNAL).unlink()
    remove_empty([pending])


def _remove_stand_in(folder: Path, hashes: dict[str, list[str]]) -> None:
    if folder.is_symlink():
        return
    for path, entry in list(walk(folder, skip=LITTER)):
        if not entry.is_file(follow_symlinks=False):
            continue
        with suppress(OSError):
            if path == RECEIPT or sha256(Path(entry.path).read_bytes()) in hashes.get(path, ()):
                os.unlink(entry.path)
    _tidy(folder, is_gone=True)

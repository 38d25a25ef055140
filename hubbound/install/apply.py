"""Carry a plan out under the lock, and tidy up after it and after any crash before it."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files import transaction
from hubbound.files.lock import locked
from hubbound.files.paths import LITTER, TEMPORARY_SUFFIX, walk
from hubbound.files.transaction import ChangedMeanwhile, remove_empty
from hubbound.install.plan import Goal, Plan, make_plan
from hubbound.install.state import JOURNAL, State
from hubbound.install.store import PENDING, Store
from hubbound.provider.adapter import Adapter
from hubbound.runtime.routes import RECEIPT

ATTEMPTS = 5


def change(
    store: Store,
    adapters: Mapping[str, Adapter],
    goal_for: Callable[[State], Goal],
    approve: Callable[[Plan], bool],
) -> Plan:
    """Plan from the disk as it is under the lock, and apply the plan if `approve` says to.

    Agents do not take the lock. If one writes a config meanwhile, everything is planned again.
    """
    with _holding(store):
        for _ in range(ATTEMPTS):
            with nothing_changed():
                state = State(store)
                plan = make_plan(state, adapters, goal_for(state))
                is_approved = approve(plan)
            try:
                if is_approved:
                    _apply(plan)
                return plan
            except ChangedMeanwhile as error:
                busy = store.machine.show(error.args[0])
    raise HubBoundError(
        f"{busy} keeps changing while HubBound edits it. Nothing was changed.",
        "close the program that writes it, then run the same command again.",
    )


@contextmanager
def _holding(store: Store) -> Iterator[None]:
    """Keep other HubBound commands out of a store. Project and local scope share one lock."""
    machine = store.machine
    folder = store.project or next(f for f in (machine.home, *machine.home.parents) if f.is_dir())
    with locked(folder, machine.state / "locks", machine.listener.notify):
        yield


@contextmanager
def nothing_changed() -> Iterator[None]:
    """Add to an error that it came before the first write."""
    try:
        yield
    except HubBoundError as error:
        error.message += " Nothing was changed."
        raise


def _apply(plan: Plan) -> None:
    store = plan.state.store
    if plan.state.was_interrupted:
        _sweep_temporaries(plan)
    transaction.apply([plan.prelude[:1], plan.prelude[1:], plan.steps])
    for name in plan.artifacts:
        if plan.state.is_folder(f"hooks/{name}"):
            folder = store.path / "hooks" / name
            _tidy(folder, is_gone=not (folder / RECEIPT).exists())
    if plan.support.stand_in or plan.support.removals:
        if plan.state.is_folder("runtime"):
            _tidy(store.path / "runtime", is_gone=True)
        # Only a cache: the dispatchers of other stores compile theirs again.
        shutil.rmtree(store.machine.state / "bytecode", ignore_errors=True)
    remove_empty(store.path / folder for folder in ("hooks", "providers", "runtime"))
    remove_empty(plan.spare_folders)
    _remove_pending(store)
    remove_empty([store.path, *([store.path.parent] if store.scope == "local" else [])])
    remove_empty(folder for folder in plan.spare_folders if folder in store.path.parents)


def _sweep_temporaries(plan: Plan) -> None:
    """Remove the temporary files of a command that was killed."""
    others = ("local", "registry")  # not part of this store, though inside its folder
    found = [Path(entry.path) for _, entry in walk(plan.state.store.path, skip=others)]
    for folder in plan.configs.folders:
        found += folder.glob(f".*{TEMPORARY_SUFFIX}")
    for path in found:
        if path.name.endswith(TEMPORARY_SUFFIX):
            with suppress(OSError):
                path.unlink()


def _tidy(folder: Path, is_gone: bool) -> None:
    """Drop stale bytecode and emptied folders, and other litter once the artifact is gone."""
    entries = [entry for _, entry in walk(folder, skip=LITTER)]
    for entry in entries:
        if entry.name == "__pycache__":
            shutil.rmtree(entry.path, ignore_errors=True)
        elif entry.name in LITTER and is_gone:
            with suppress(OSError):
                os.unlink(entry.path)
    remove_empty([folder, *(Path(e.path) for e in entries if e.is_dir(follow_symlinks=False))])


def _remove_pending(store: Store) -> None:
    """First the files that make a stand-in count, last the journal."""
    pending = store.path / PENDING
    if not (pending / "runtime").is_symlink():
        with suppress(OSError):
            (pending / "runtime/__init__.py").unlink()
    for part in ("runtime", "hooks"):
        shutil.rmtree(pending / part, ignore_errors=True)
    with suppress(OSError):
        (store.path / JOURNAL).unlink()
    shutil.rmtree(pending, ignore_errors=True)

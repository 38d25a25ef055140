"""Make a plan under the lock, and carry it out."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hubbound.errors import HubBoundError, nothing_changed
from hubbound.files import transaction
from hubbound.files.lock import locked, wait_until_unlocked
from hubbound.files.transaction import ChangedMeanwhile
from hubbound.plan import tidy
from hubbound.plan.goal import Goal
from hubbound.plan.plan import Plan, make_plan
from hubbound.plan.providers import Adapters
from hubbound.store.snapshot import State
from hubbound.store.store import Store
from hubbound.store.vendoring import untrack

ATTEMPTS = 5


def commit(
    store: Store,
    adapters: Adapters,
    goal_for: Callable[[State], Goal],
    may_go_ahead: Callable[[Plan], bool],
    dry_run: bool = False,
) -> Plan:
    """Plan from the disk as it is under the lock, and apply the plan if it may go ahead.

    Agents do not take the lock. If one writes a config meanwhile, everything is planned again.
    """
    with lock_store(store, dry_run):
        for _ in range(ATTEMPTS):
            with nothing_changed():
                state = State(store)
                plan = make_plan(state, adapters, goal_for(state))
                if not may_go_ahead(plan):
                    return plan
            try:
                _apply(plan)
                return plan
            except ChangedMeanwhile as error:
                busy_file = changed_file(store, error)
    with nothing_changed():
        raise HubBoundError(
            f"{busy_file} keeps changing while HubBound edits it.",
            "close the program that writes it, then run the same command again.",
        )


def changed_file(store: Store, error: ChangedMeanwhile) -> str:
    """The file that another program wrote first, as shown to the user."""
    (path,) = error.args
    return store.machine.show(path)


@contextmanager
def lock_store(store: Store, only_looks: bool = False) -> Iterator[None]:
    """Keep other HubBound commands out of a store. Scopes with one base share one lock.

    A command that will not write there, or cannot, only waits for the one that does.
    """
    notify = store.machine.listener.notify
    folder = _nearest_folder(store.base)
    # On macOS nobody can write the top of the disk, and a home folder may be read-only too.
    is_the_machines = store.is_managed and not store.is_staged
    if is_the_machines or not os.access(folder, os.W_OK):
        folder = _nearest_folder(store.path.parent)
    if only_looks or not os.access(folder, os.W_OK):
        wait_until_unlocked(folder, notify)
        yield
        return
    with locked(folder, notify):
        yield


def _nearest_folder(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if folder.is_dir())


@contextmanager
def writing(store: Store) -> Iterator[None]:
    """Change a store with the rights and the umask that its scope demands."""
    with ExitStack() as stack:
        if store.is_managed:
            from hubbound.store.system import as_administrator

            with nothing_changed():
                stack.enter_context(as_administrator(store))
        yield


def _apply(plan: Plan) -> None:
    with writing(plan.store):
        if plan.state.was_interrupted:
            tidy.before(plan)
        transaction.apply([plan.write_journal, plan.record_creations, plan.steps])
        tidy.after(plan)
        untrack(plan.store)
        if not plan.store.is_staged:
            _record_modes(plan)
        if plan.store.is_managed:
            from hubbound.store.system import compile_store

            compile_store(plan.store)


def _record_modes(plan: Plan) -> None:
    """Log each change of mode, be it by `config`, by an install, or by `sync` after an edit."""
    for name, new in plan.goal.receipts.items():
        old = plan.state.receipts.get(name)
        old_mode = old.mode if old else "enforce"
        if new.mode != old_mode:
            from hubbound.store.changes_log import record_change

            record_change(plan.store, name, new.version, "mode", mode=new.mode)

"""Make a plan under the lock, and carry it out."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from hubbound.errors import HubBoundError, nothing_changed
from hubbound.files import transaction
from hubbound.files.lock import locked
from hubbound.files.transaction import ChangedMeanwhile
from hubbound.migrate import old_runtime
from hubbound.plan import tidy
from hubbound.plan.goal import Goal
from hubbound.plan.plan import Plan, make_plan
from hubbound.plan.providers import Adapters
from hubbound.store.snapshot import State
from hubbound.store.store import Store

ATTEMPTS = 5
GoalFor = Callable[[State], Goal]


def preview(store: Store, adapters: Adapters, goal_for: GoalFor) -> Plan:
    """The plan for a goal, from a store that no other command is changing."""
    return commit(store, adapters, goal_for, lambda _: False)


def commit(
    store: Store, adapters: Adapters, goal_for: GoalFor, check: Callable[[Plan], bool]
) -> Plan:
    """Plan from the disk as it is under the lock, and apply the plan if `check` says to.

    Agents do not take the lock. If one writes a config meanwhile, everything is planned again.
    """
    with holding(store):
        for _ in range(ATTEMPTS):
            with nothing_changed():
                state = State(store)
                plan = make_plan(state, adapters, goal_for(state))
                if not check(plan):
                    return plan
            try:
                with writing(store):
                    _apply(plan)
                return plan
            except ChangedMeanwhile as error:
                busy = store.machine.show(error.args[0])
    with nothing_changed():
        raise HubBoundError(
            f"{busy} keeps changing while HubBound edits it.",
            "close the program that writes it, then run the same command again.",
        )


@contextmanager
def holding(store: Store) -> Iterator[None]:
    """Keep other HubBound commands out of a store. Scopes with one base share one lock."""
    machine = store.machine
    folder = next(folder for folder in (store.base, *store.base.parents) if folder.is_dir())
    with locked(folder, machine.state / "locks", machine.listener.notify):
        yield


@contextmanager
def writing(store: Store) -> Iterator[None]:
    """Change a store in the way that its scope demands."""
    with ExitStack() as stack:
        if store.is_managed:
            from hubbound.store.system import as_administrator

            with nothing_changed():
                stack.enter_context(as_administrator(store))
        yield


def _apply(plan: Plan) -> None:
    if plan.state.was_interrupted:
        tidy.before(plan)
    transaction.apply([plan.prelude[:1], plan.prelude[1:], plan.steps])
    if plan.runtime.retired:
        old_runtime.retire(plan.runtime.retired, plan.state.store.machine.state)
    tidy.after(plan)
    _record_modes(plan)


def _record_modes(plan: Plan) -> None:
    """However a mode comes to change: by `config`, by an install, or by `sync` after an edit."""
    for name, item in plan.goal.wanted.items():
        old, new = plan.state.receipts.get(name), item.receipt
        old_mode = old.mode if old else "enforce"
        if not plan.state.store.is_staged and new.mode != old_mode:
            from hubbound.store.changes_log import record_change

            record_change(plan.state.store, name, new.version, "mode", mode=new.mode)

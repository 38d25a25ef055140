"""Keep the record of which code a checkout has, where git does not carry it.

After a pull, that record tells HubBound's older files from the user's edits, and tells the
dispatcher that they are not the receipt's.
"""

from hubbound.files.transaction import Step
from hubbound.plan.goal import Goal
from hubbound.plan.steps.changes import own_step_to
from hubbound.runtime.contract import SYNCED
from hubbound.store.receipt import Receipt, encode_receipt
from hubbound.store.snapshot import SYNCED_RECORD, State


def synced_steps(state: State, goal: Goal, record: bytes) -> list[Step]:
    """The steps for the runtime, and for the artifacts whose files git has carried until now."""
    if state.store.is_vendored:
        return own_step_to(state, SYNCED_RECORD, None)
    steps = own_step_to(state, SYNCED_RECORD, record)
    for name, item in goal.wanted.items():
        if is_as_committed(state, item.receipt):
            steps += own_step_to(state, f"{SYNCED}/{name}", encode_receipt(item.receipt))
    return steps


def is_as_committed(state: State, receipt: Receipt) -> bool:
    """Whether an artifact's files came with its receipt, before the team chose otherwise."""
    old = state.receipts.get(receipt.name)
    was_vendored = state.record is not None and state.record.vendor
    return was_vendored and old is not None and old.digest == receipt.digest


def synced_step(state: State, name: str, receipt: Receipt | None) -> list[Step]:
    """The step that records an artifact's files as being there. None means that they go."""
    path = f"{SYNCED}/{name}"
    if receipt is None or state.store.is_vendored:
        return own_step_to(state, path, None) if name in state.synced else []
    old = state.synced.get(name)
    if is_as_committed(state, receipt) or (old and old.digest == receipt.digest):
        return []
    return own_step_to(state, path, encode_receipt(receipt))

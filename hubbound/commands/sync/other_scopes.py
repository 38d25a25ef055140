"""Point to the rules that the user has edited in another scope than the one that is synced."""

from collections.abc import Iterator

from hubbound.errors import HubBoundError
from hubbound.plan.check import breaches_of
from hubbound.plan.providers import Adapters
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def unapplied_elsewhere(store: Store, adapters: Adapters) -> Iterator[str]:
    """A note for each of the user's other settings files that has rules to apply."""
    for other in Store.every(store.machine, only_own=True):
        file = other.read_settings()
        if other.scope != store.scope and file.path.is_file() and _has_edits(other, adapters):
            yield f"{file.name} has changes that are not applied: {other.run_sync}"


def _has_edits(store: Store, adapters: Adapters) -> bool:
    try:
        state = State(store)
        has_rules = state.settings.rules or any(each.is_rule for each in state.receipts.values())
        return bool(has_rules and breaches_of(state, adapters, state.settings, False))
    except HubBoundError:  # its own sync gives the cause
        return True

"""Compare the providers' tables in a store with what the adapters say."""

from collections.abc import Mapping

from hubbound.plan.providers import Adapters
from hubbound.plan.steps.changes import Changes, own_step_to
from hubbound.store.routes import Route
from hubbound.store.snapshot import State
from hubbound.store.tables import encode_table, is_table, table_path


def table_changes(state: State, adapters: Adapters, routes: Mapping[str, Route]) -> Changes:
    """Write a table for each provider in use, and remove the other tables."""
    changes = Changes()
    in_use = {provider for route in routes.values() for provider in route.providers}
    for provider in sorted(in_use & adapters.keys()):
        table = encode_table(adapters[provider])
        changes.writes += own_step_to(state, table_path(provider), table)
    for name in state.listing("providers"):
        provider = name.removesuffix(".json")
        if provider not in in_use and _has_table(state, adapters, provider):
            changes.removals += own_step_to(state, table_path(provider), None)
    return changes


def _has_table(state: State, adapters: Adapters, provider: str) -> bool:
    """Whether the store has a provider's table. Any other file in that folder is the user's."""
    data = state.data(table_path(provider))
    if data is None:
        return False
    return provider in adapters or is_table(data, provider)

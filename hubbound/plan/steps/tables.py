"""Compare the providers' tables in a store with what the adapters say."""

from collections.abc import Mapping

from hubbound.files.text import fingerprint
from hubbound.migrate.released import releases
from hubbound.plan.providers import Adapters
from hubbound.plan.steps.changes import Changes, own_step_to
from hubbound.store.routes import Route, encode_table, is_table, table_path
from hubbound.store.snapshot import State


def table_changes(
    state: State, adapters: Adapters, routes: Mapping[str, Route], is_check: bool
) -> Changes:
    """One table for each provider in use. A check takes a release's for as good as today's."""
    changes = Changes()
    in_use = {provider for route in routes.values() for provider in route.providers}
    for provider in sorted(in_use & adapters.keys()):
        steps = own_step_to(state, table_path(provider), encode_table(adapters[provider]))
        if steps and not (is_check and releases_of_table(state, provider)):
            changes.writes += steps
    for name in state.listing("providers"):
        provider = name.removesuffix(".json")
        if provider in in_use:
            continue
        data = state.data(table_path(provider))
        # Any other file there is the user's.
        if data is not None and (provider in adapters or is_table(data, provider)):
            changes.removals += own_step_to(state, table_path(provider), None)
    return changes


def releases_of_table(state: State, provider: str) -> list[str]:
    """The earlier releases that wrote a provider's table as it is."""
    path = table_path(provider)
    digest = fingerprint(path, state.data(path) or b"")
    known = {version: release.providers.get(provider) for version, release in releases().items()}
    return [version for version, released in known.items() if released and released.table == digest]

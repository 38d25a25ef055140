"""Compare the routes' files in a store with what the receipts say."""

from collections.abc import Mapping

from hubbound.migrate import old_routes
from hubbound.plan.providers import Adapters
from hubbound.plan.steps.changes import Changes, own_step_to
from hubbound.store.routes import Route, RouteWriter, route_path
from hubbound.store.snapshot import State


def route_changes(
    state: State, adapters: Adapters, routes: Mapping[str, Route], keeps_launcher: bool
) -> Changes:
    """Write a file for each route, and remove the others with the files of earlier releases."""
    changes = Changes()
    writer = RouteWriter(adapters)
    for name, route in routes.items():
        path = route_path(name)
        changes.writes += own_step_to(state, path, writer.encode(name, route, state.data(path)))
    for name in state.routed_names():
        if name not in routes:
            changes.removals += own_step_to(state, route_path(name), None)
    for path in old_routes.FILES:
        # An edited launcher that stays may be an earlier release's, which needs that file.
        if path != old_routes.FAIL_CLOSED or not keeps_launcher:
            changes.removals += own_step_to(state, path, None)
    return changes

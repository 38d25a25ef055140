"""The two files in which HubBound 0.1.0 and 0.2.0 kept the routes of all artifacts."""

from collections.abc import Collection, Iterator, Mapping

import msgspec

from hubbound.files.transaction import Step
from hubbound.provider.adapter import Adapter
from hubbound.runtime.contract import PENDING
from hubbound.store.routes import ALL_ROUTES, Route, block_reply, decode_all_routes, failing_closed
from hubbound.store.snapshot import State

FAIL_CLOSED = "fail-closed"
FILES = (ALL_ROUTES, FAIL_CLOSED)


def through_stand_ins(
    state: State, routes: Mapping[str, Route], standing_in: Collection[str]
) -> list[Step]:
    """The step that sends an event of the old dispatcher, which may be under way, to stand-ins."""
    old = state.data(ALL_ROUTES)
    if old is None or not standing_in:
        return []
    artifacts = msgspec.to_builtins(dict(routes))
    for name in standing_in:
        artifacts[name]["under"] = f"{PENDING}/hooks"
    new = msgspec.json.encode({"format": 1, "artifacts": artifacts})
    return [Step(state.store.path / ALL_ROUTES, old, new, quiet=True)]


def out_of_step(
    state: State, adapters: Mapping[str, Adapter], routes: Mapping[str, Route]
) -> Iterator[str]:
    """Those of the two files that do not say what the receipts do."""
    if decode_all_routes(state.data(ALL_ROUTES) or b"") != routes:
        yield ALL_ROUTES
    wanted = {
        (provider, hook.trigger, name)
        for name, route in routes.items()
        for hook in failing_closed(route)
        for provider in route.providers
        if provider in adapters and block_reply(adapters[provider], hook.trigger, withholds=False)
    }
    if not wanted <= set(_listed(state.data(FAIL_CLOSED) or b"")):
        yield FAIL_CLOSED


def _listed(data: bytes) -> Iterator[tuple[str, str, str]]:
    for line in data.decode(errors="replace").splitlines():
        event, _, rest = line.partition("|")
        provider, _, trigger = event.partition(" ")
        for name in rest.partition("|")[0].split():
            yield provider, trigger, name

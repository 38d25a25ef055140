"""Find a store's hooks. Each artifact's receipt says what they are, so a merge needs no sync."""

from __future__ import annotations

from .contract import PENDING, RECEIPT, ROUTES, STORE_RECORD
from .files import names_in, read_bytes, read_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .fastjson import Json


def routes_in(store: str) -> list[Json]:
    """The route of each artifact in name order: its receipt, with the folder that it runs from."""
    stand_ins = names_in(f"{store}/{PENDING}/hooks")
    routes = []
    for name in sorted({*names_in(f"{store}/hooks"), *names_in(f"{store}/{ROUTES}")}):
        route = _route(_receipt, f"{store}/{PENDING}", name) if name in stand_ins else None
        route = route or _route(_receipt, store, name) or _recovered(store, name)
        if route:
            routes.append(route)
    return routes


def _receipt(under: str, name: str) -> Json:
    receipt: Json = read_json(f"{under}/hooks/{name}/{RECEIPT}")
    return receipt


def _recovered(store: str, name: str) -> Json | None:
    from .receipts import failing_closed, from_conflict, from_route_file

    routes = (_route(way, store, name) for way in (from_conflict, from_route_file, failing_closed))
    return next(filter(None, routes), None)


def _route(read: Callable[[str, str], Json], under: str, name: str) -> Json | None:
    try:
        return _as_route(read(under, name), under, name)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _as_route(receipt: Json, under: str, name: str) -> Json:
    if receipt["name"] != name or not (receipt["digest"] and receipt["providers"][0]):
        raise ValueError(name)
    receipt["triggers"] = [hook["trigger"] for hook in receipt["content"]]
    receipt["folder"] = f"{under}/hooks/{name}"
    if "options" in receipt:
        defaults = {key: option.get("default") for key, option in receipt["options"].items()}
        receipt["options"] = {**defaults, **receipt.get("values", {})}
    if receipt.get("mode") == "enforce":
        del receipt["mode"]
    return receipt


def routed_hooks(routes: list[Json], provider: str, trigger: str) -> list[Json]:
    """The hooks of one event, each with its artifact's name, folder and digest."""
    hooks = []
    for route in routes:
        if trigger not in route["triggers"] or provider not in route["providers"]:
            continue
        keys = ("name", "digest", "folder", "options", "mode", "environments", "bare", "parts")
        shared = {key: route[key] for key in keys if key in route}
        hooks += [{**hook, **shared} for hook in route["content"] if hook["trigger"] == trigger]
    return hooks


def lacks_code(store: str) -> bool:
    """Whether a store's team has chosen `vendor = false`. Its record has the key only then."""
    try:
        return b'"vendor"' in read_bytes(f"{store}/{STORE_RECORD}")
    except OSError:
        return False

"""Find a store's hooks for one provider and trigger."""

from __future__ import annotations

from .contract import ROUTES
from .files import read_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fastjson import Json


def routed_hooks(store: str, provider: str, trigger: str) -> list[Json]:
    """The hooks of one event in name order, each with its artifact's name, folder and digest."""
    try:
        routes = read_json(f"{store}/{ROUTES}")
        return _select(routes["artifacts"], store, provider, trigger)
    except (OSError, ValueError, LookupError, TypeError):
        return _from_receipts(store, provider, trigger)


def _select(artifacts: Json, store: str, provider: str, trigger: str) -> list[Json]:
    hooks = []
    for name in sorted(artifacts):
        artifact = artifacts[name]
        if provider not in artifact["providers"]:
            continue
        for hook in artifact["content"]:
            if hook["trigger"] == trigger:
                hook["name"] = name
                hook["digest"] = artifact["digest"]
                hook["folder"] = f"{store}/{artifact.get('under', 'hooks')}/{name}"
                for key in ("options", "mode", "environments", "bare", "parts"):
                    if key in artifact:
                        hook[key] = artifact[key]
                hooks.append(hook)
    return hooks


def _from_receipts(store: str, provider: str, trigger: str) -> list[Json]:
    from .receipts import artifacts_in, failing_closed, route_from_receipt

    hooks = []
    for name in artifacts_in(store):
        try:
            hooks += _select({name: route_from_receipt(store, name)}, store, provider, trigger)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            if name in failing_closed(store, provider, trigger):
                hook = {"name": name, "trigger": trigger, "folder": f"{store}/hooks/{name}"}
                hooks.append({**hook, "on_error": "block", "is_damaged": True})
    return hooks

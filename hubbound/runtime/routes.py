"""Find a store's hooks for one provider and trigger."""

from __future__ import annotations

import os

from . import fastjson
from .contract import FAIL_CLOSED, RECEIPT, ROUTES
from .files import read_json, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event.neutral import Json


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
                for key in ("options", "mode", "environments", "bare"):
                    if key in artifact:
                        hook[key] = artifact[key]
                hooks.append(hook)
    return hooks


def _from_receipts(store: str, provider: str, trigger: str) -> list[Json]:
    """The same routes, slowly, for when a merge has broken `routes.json`."""
    try:
        names = sorted(os.listdir(f"{store}/hooks"))
    except OSError:
        return []
    hooks = []
    for name in names:
        try:
            text = read_text(f"{store}/hooks/{name}/{RECEIPT}")
            sides = [fastjson.loads(side) for side in merge_sides(text)]
            ours, *others = [side for side in sides if side["name"] == name]
            for other in others:
                ours["providers"] += other["providers"]
            hooks += _select({name: _route_of(ours)}, store, provider, trigger)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            if name in _failing_closed(store, provider, trigger):
                hook = {"name": name, "trigger": trigger, "folder": f"{store}/hooks/{name}"}
                hooks.append({**hook, "on_error": "block", "is_damaged": True})
    return hooks


def _failing_closed(store: str, provider: str, trigger: str) -> list[str]:
    """The artifacts that must block an event if they cannot run, by the launcher's own list."""
    try:
        lines = read_text(f"{store}/{FAIL_CLOSED}").split("\n")
    except (OSError, ValueError):
        return []
    rows = [line.split("|") for line in lines if line.startswith(f"{provider} {trigger}|")]
    return [name for row in rows for name in row[1].split()]


def _route_of(receipt: Json) -> Json:
    route = dict(receipt)
    if "options" in receipt:
        defaults = {key: option.get("default") for key, option in receipt["options"].items()}
        route["options"] = {**defaults, **receipt.get("values", {})}
    if "environments" in receipt:
        from .hooks.packages import routed

        route["environments"] = routed(receipt["environments"])
    return route


def merge_sides(text: str) -> tuple[str, str]:
    """A file as each branch has it, if git left a conflict in it. Otherwise twice as it is."""
    ours, theirs, part = [], [], ">>>>>>>"
    for line in text.split("\n"):
        if line[:7] in ("<<<<<<<", "|||||||", "=======", ">>>>>>>"):
            part = line[:7]
            continue
        if part in ("<<<<<<<", ">>>>>>>"):
            ours.append(line)
        if part in ("=======", ">>>>>>>"):
            theirs.append(line)
    return "\n".join(ours), "\n".join(theirs)

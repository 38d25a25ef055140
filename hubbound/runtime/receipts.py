"""Read the routes from the receipts, for when a merge has broken `routes.json`."""

from __future__ import annotations

import os

from . import fastjson
from .contract import FAIL_CLOSED, RECEIPT
from .files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fastjson import Json


def artifacts_in(store: str) -> list[str]:
    """The names of a store's artifacts, in order."""
    try:
        return sorted(os.listdir(f"{store}/hooks"))
    except OSError:
        return []


def route_from_receipt(store: str, name: str) -> Json:
    """An artifact's route. A receipt in conflict gives our side, for the providers of both."""
    text = read_text(f"{store}/hooks/{name}/{RECEIPT}")
    sides = [fastjson.loads(side) for side in merge_sides(text)]
    ours, *others = [side for side in sides if side["name"] == name]
    for other in others:
        ours["providers"] += other["providers"]
    return _route_of(ours)


def failing_closed(store: str, provider: str, trigger: str) -> list[str]:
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

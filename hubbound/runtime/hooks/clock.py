"""How long the agent will wait for the dispatcher."""

from __future__ import annotations

import time

from ..contract import DEFAULT_TIMEOUT, MARGIN, MAX_TIMEOUT, USUAL_TIMEOUT
from ..event.fields import first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

# However little of a shared limit is left, a hook gets this much of the margin.
_LEAST = 1.0


def deadline_for(hooks: list[Json], table: Json, native: Json) -> float:
    """When hooks must end, on the monotonic clock, so that `on_error` decides and not the agent."""
    allowed: float = table["max_seconds"]
    if not allowed:
        allowed = max(USUAL_TIMEOUT - MARGIN, seconds_for(hooks)) + _LEAST
    spent = _seconds_since(first(native, table["payload"].get("started", [])))
    if 0 < spent < allowed + MARGIN:
        allowed = max(allowed - spent, _LEAST)
    return time.monotonic() + allowed


def seconds_for(hooks: list[Json]) -> float:
    """The longest that the hooks of one event may take together."""
    in_turn = side_by_side = 0.0
    for hook in hooks:
        rule = hook.get("rule", ())
        if hook.get("edits_files") or "run" in rule or "say_output" in rule:
            in_turn += hook.get("timeout", DEFAULT_TIMEOUT)
        elif not rule and not hook.get("background"):
            side_by_side = max(side_by_side, hook.get("timeout", DEFAULT_TIMEOUT))
    return min(in_turn + side_by_side, MAX_TIMEOUT)


def _seconds_since(stamp: object) -> float:
    """The age of an RFC 3339 time, or 0. Importing datetime would add a tenth to an event."""
    if not isinstance(stamp, str):
        return 0
    try:
        year, month, day = map(int, stamp[:10].split("-"))
        hour, minute, second = map(int, stamp[11:19].split(":"))
        offset = 0
        if not stamp.endswith("Z"):
            offset = int(stamp[-6:-3]) * 3600 + int(stamp[-6] + stamp[-2:]) * 60
        as_local = time.mktime((year, month, day, hour, minute, second, 0, 0, 0))
    except (ValueError, OverflowError):
        return 0
    return time.time() - (as_local - time.timezone - offset)

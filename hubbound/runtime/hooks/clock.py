"""How long the agent will wait for the dispatcher."""

from __future__ import annotations

import time

from ..contract import DEFAULT_TIMEOUT, MARGIN, USUAL_TIMEOUT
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
        timeouts = [hook.get("timeout", DEFAULT_TIMEOUT) for hook in hooks]
        allowed = max([USUAL_TIMEOUT - MARGIN, *timeouts]) + _LEAST
    spent = _seconds_since(first(native, table["payload"].get("started", [])))
    if 0 < spent < allowed + MARGIN:
        allowed = max(allowed - spent, _LEAST)
    return time.monotonic() + allowed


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

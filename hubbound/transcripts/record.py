"""A call as a reader finds it, and values taken from records that may have any shape."""

import math
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from hubbound.runtime import fastjson
from hubbound.simulate.payloads import Json

# As seconds this would be in the year 5138.
_MILLISECONDS_FROM = 1e11


class Recorded(msgspec.Struct, kw_only=True):
    """One call, with its tool and arguments as a hook would get them."""

    path: Path
    session: str
    #: The folder in which the session was started.
    start: str
    cwd: str
    time: float
    tool: str
    arguments: object
    call_id: str = ""
    #: What a copy of this record would keep, and no other call with these arguments has.
    origin: object = None
    #: More of the payload, by the agent's own keys.
    more: Json = {}
    was_stopped: bool = False


def decoded(text: object) -> Any:
    """The value of some JSON. Raises ValueError."""
    if not isinstance(text, bytes | str):
        raise ValueError("it is no text")
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        # msgspec refuses half of a surrogate pair, which JavaScript writes when it cuts a text.
        if isinstance(text, bytes):
            text = text.decode("utf-8", "replace")
        return fastjson.loads(text.lstrip("\ufeff\0 \t\r\n"))


def value_at(holder: object, *keys: str) -> object:
    """What nested objects hold under some keys, or None."""
    for key in keys:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder


def text_at(holder: object, *keys: str) -> str:
    """The text under some keys, or nothing."""
    value = value_at(holder, *keys)
    return value if isinstance(value, str) else ""


def object_at(holder: object, *keys: str) -> Json:
    """The object under some keys, which may be given as JSON text, or an empty one."""
    return fastjson.object_in(value_at(holder, *keys)) or {}


def objects_at(holder: object, *keys: str) -> list[Json]:
    """The objects in the list under some keys."""
    value = value_at(holder, *keys)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def time_at(holder: object, *keys: str) -> float:
    """The time under some keys, in seconds, or 0. It may be a date, seconds or milliseconds."""
    value = value_at(holder, *keys)
    try:
        if isinstance(value, str) and not value.isdecimal():
            moment = datetime.fromisoformat(value)
            value = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        seconds = float(value) if isinstance(value, str | int | float) else 0
    except (ValueError, OverflowError):
        return 0
    if seconds >= _MILLISECONDS_FROM:
        seconds /= 1000
    return seconds if math.isfinite(seconds) and 0 < seconds < _MILLISECONDS_FROM else 0

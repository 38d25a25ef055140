"""Take values from records, which may have any shape."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

import msgspec

from hubbound.files.values import value_at
from hubbound.runtime import fastjson
from hubbound.runtime.contract import WINDOWS
from hubbound.simulate.payloads import Json

#: In bytes. A longer line, or a longer file that is one JSON value, is not read.
MAX_RECORD = 32 * 1024 * 1024
# As seconds this would be in the year 5138.
_MILLISECONDS_FROM = 1e11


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


def object_at(holder: object, *keys: str) -> Json:
    """The object under some keys, which may be given as JSON text, or an empty one."""
    return fastjson.object_in(value_at(holder, keys)) or {}


def objects_at(holder: object, *keys: str) -> list[Json]:
    """The objects in the list under some keys."""
    value = value_at(holder, keys)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def time_at(holder: object, *keys: str) -> float:
    """The time under some keys, in seconds, or 0. It may be a date, seconds or milliseconds."""
    value = value_at(holder, keys)
    try:
        if isinstance(value, str) and not value.isdecimal():
            moment = datetime.fromisoformat(value)
            value = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        seconds = float(value) if isinstance(value, str | int | float) else 0
    except (ValueError, OverflowError):
        return 0
    if seconds >= _MILLISECONDS_FROM:
        seconds /= 1000
    return seconds if 0 < seconds < _MILLISECONDS_FROM else 0


def without_scheme(path: str) -> str:
    """A path, which may be given as a `file:` URL."""
    if not path.startswith("file:/"):
        return path
    return ("" if WINDOWS else "/") + unquote(path.removeprefix("file:")).lstrip("/")

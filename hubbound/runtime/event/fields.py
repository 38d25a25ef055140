"""Find a value in a payload, at the places that the provider's table names."""

from __future__ import annotations

import os

from .. import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fastjson import Json


def lookup(native: Json, place: str) -> Any:
    """The value at `a.b.0` in the payload, or of `$NAME` in the environment, or None.

    The step `{}` leads into an object that is sent as JSON text, and `*` joins the texts at the
    rest of the place in each item of a list.
    """
    if place.startswith("$"):
        return os.environ.get(place[1:]) or None
    value: Any = native
    for key in place.split("."):
        if key == "{}":
            value = fastjson.object_in(value)
        elif isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.isdigit() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, list) and key == "*":
            texts = [lookup(item, place.partition("*.")[2]) for item in value]
            return "\n".join(text for text in texts if isinstance(text, str))
        else:
            return None
    return value


def first(native: Json, places: list[str]) -> Any:
    """The first value that is there and not empty text."""
    for place in places:
        value = lookup(native, place)
        if value is not None and value != "":
            return value
    return None


def shows(native: Json, sign: Json) -> bool:
    """Whether a payload has everything under the sign's `has` and nothing under `lacks`."""
    return all(lookup(native, place) for place in sign["has"]) and not any(
        lookup(native, place) for place in sign["lacks"]
    )


def as_text(value: object) -> str:
    """Text as it is, nothing for a missing value, and anything else as JSON."""
    if value is None:
        return ""
    return value if isinstance(value, str) else fastjson.dumps(value)

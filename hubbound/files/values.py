"""Look into parsed JSON or TOML, whatever shape its author gave it."""

from collections.abc import Iterable
from typing import Any


def value_at(value: Any, path: Iterable[str | int]) -> Any:
    """The value at a path, or None."""
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            return None
    return value


def as_list(value: Any) -> list[Any]:
    """The items of a key that takes one or several."""
    return value if isinstance(value, list) else [value]


def table_at(value: Any, *keys: str) -> dict[str, Any]:
    """The table under some keys. It is empty if there is none, or something else."""
    found = value_at(value, keys)
    return found if isinstance(found, dict) else {}


def text_at(value: Any, *keys: str) -> str:
    """The text under some keys. It is empty if there is none, or something else."""
    found = value_at(value, keys)
    return found if isinstance(found, str) else ""

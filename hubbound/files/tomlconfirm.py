"""Let the TOML parser confirm an edit.

No parser records positions. So an editor tries each likely edit, and takes the first after which
the text says what it should.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import tomli

#: A key that no file has. An editor writes it at a place, to learn what that place belongs to.
STAND_IN = "hubbound-looks-for-this"


def first_confirmed(
    texts: Iterable[str], wanted: Mapping[str, Any], defaults: Mapping[str, Any]
) -> str | None:
    """The first text that has just the wanted values, or None.

    `defaults` has what a missing key at the top counts as, such as an empty table.
    """
    for text in texts:
        values = values_in(text)
        if values is not None and is_same({**defaults, **values}, {**defaults, **wanted}):
            return text
    return None


def values_in(text: str) -> dict[str, Any] | None:
    """What a text says, or None if it is not TOML."""
    try:
        return tomli.loads(text)
    except ValueError:
        return None


def is_same(one: object, other: object) -> bool:
    """Whether two values are the same. Unlike `==`, this tells 1 from true, and takes nan."""
    return _as_text(one) == _as_text(other)


def _as_text(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=str)

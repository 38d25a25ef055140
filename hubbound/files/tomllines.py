"""Find the line of a key in a TOML file. No parser records it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from hubbound.files.text import line_of
from hubbound.files.tomlconfirm import STAND_IN, values_in
from hubbound.files.values import table_at

_MAX_TRIES = 200


def line_of_key(text: str, path: Sequence[str]) -> int:
    """The line that first names a key, or else the table that it belongs in. 0 if there is none.

    Each place that spells the key is renamed in turn, until the parser finds the new name there.
    """
    if not path:
        return 0
    *tables, key = path
    for start in islice(_places(text, key), _MAX_TRIES):
        renamed = text[:start] + STAND_IN + text[start + len(key) :]
        if STAND_IN in table_at(values_in(renamed), *tables):
            return line_of(text, start)
    return line_of_key(text, tables)


def key_path(values: object, dotted: str) -> list[str]:
    """The keys in `a.b[0].c`, as far as there are such. A key may itself hold dots."""
    if not isinstance(values, dict):
        return []
    fitting = [key for key in values if f"{dotted}.".startswith((f"{key}.", f"{key}["))]
    if not fitting:
        return []
    key = max(fitting, key=len)
    return [key, *key_path(values[key], dotted[len(key) + 1 :])]


def _places(text: str, word: str) -> Iterator[int]:
    return (match.start() for match in re.finditer(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text))

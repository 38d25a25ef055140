"""Resolve a merge conflict in a team file, where the two branches changed different tables."""

import re
from collections.abc import Mapping
from pathlib import Path

import tomli

from hubbound.files.conflicts import marked_sides
from hubbound.files.git import merge_stage

#: The text of each table with the comments above it, by its name. The top has no name.
Tables = dict[str, str]
_TABLE = r"(?m)^(?:[ \t]*\r?\n)*(?:[ \t]*#.*\n)*[ \t]*\[(.+?)\][ \t]*(?:#.*|\r)?$"


def resolved(data: bytes, path: Path, env: Mapping[str, str]) -> bytes:
    """The file with both branches' tables, word for word. Any other conflict stays as it is."""
    try:
        ours, theirs = map(_tables, marked_sides(data))
        base = _tables(merge_stage(path, env, "base") or b"")
        names = {**ours, **theirs}
        text = "".join(
            _merged(*(each.get(name, "") for each in (base, ours, theirs))) for name in names
        )
        tomli.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return data
    return text.encode()


def _tables(data: bytes) -> Tables:
    """Raises ValueError if the text, or what looks like a table in it, is not TOML."""
    text = data.decode()
    if text and not text.endswith("\n"):
        text += "\n"
    headers = list(re.finditer(_TABLE, text))
    names = ["", *(header[1] for header in headers)]
    starts = [0, *(header.start() for header in headers)]
    ends = [*starts[1:], len(text)]
    tables = {name: text[start:end] for name, start, end in zip(names, starts, ends, strict=True)}
    for each in (text, *tables.values()):
        tomli.loads(each.removeprefix("\ufeff"))
    if len(tables) < len(names):
        raise ValueError("a table is repeated")
    return tables


def _merged(base: str, ours: str, theirs: str) -> str:
    """One table, which is empty where it is not there."""
    if theirs.split() in (ours.split(), base.split()):
        return ours
    if ours.split() == base.split():
        return theirs
    raise ValueError("both branches changed one table")

"""Add and remove the tables of one list at the top of a TOML file, and change no other byte.

No TOML parser records positions. So each likely place is tried, and the parser confirms it.
"""

import re
from collections.abc import Iterator
from typing import Any

import tomli
import tomlkit

from hubbound.files.tomledit import comments_in
from hubbound.files.values import spelt
from hubbound.provider.formats import lines

Entry = dict[str, Any]
_STRING = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
_INLINE_TABLE = rf"\{{(?:{_STRING}|[^{{}}\"'])*\}}"


class TomlEntries:
    """The text of a valid TOML file, whose `key` is a list if it is there."""

    def __init__(self, text: str, key: str, name: str) -> None:
        self.text = text
        self.key = key
        self.name = name
        self._values = tomli.loads(text)
        self.entries: list[Any] = self._values.get(key, [])
        if not isinstance(self.entries, list):
            raise self._refusal(f'"{key}" is not a list')

    def add(self, entry: Entry) -> None:
        """Add a table at the end of the file, or at the front of a list that is written inline."""
        block = tomlkit.dumps({self.key: [entry]}).splitlines()
        if self.text:
            block.insert(0, "")
        if self._takes(lines.insert(self.text, len(self.text), block), [*self.entries, entry]):
            return
        table = tomlkit.inline_table()
        table.update(entry)
        for opening in re.finditer(rf"{self._spelt_key}[ \t]*=[ \t]*\[", self.text):
            text = f"{self.text[: opening.end()]}{table.as_string()},{self.text[opening.end() :]}"
            if self._takes(text, [entry, *self.entries]):
                return
        raise self._refusal(f'"{self.key}" is written in an unusual way')

    def remove(self, index: int) -> None:
        """Remove a table."""
        rest = self.entries[:index] + self.entries[index + 1 :]
        for text in (*self._without_a_block(), *self._without_an_inline_table()):
            if self._takes(text, rest):
                return
        raise self._refusal(f'HubBound\'s entry in "{self.key}" is written in an unusual way')

    def position_of(self, index: int) -> int:
        """Where a table begins, or else where the list does."""
        headers = list(self._headers())
        if len(headers) == len(self.entries):
            return headers[index].start()
        return self._key_position

    @property
    def _spelt_key(self) -> str:
        return rf"[\"']?{re.escape(self.key)}[\"']?"

    @property
    def _key_position(self) -> int:
        found = re.search(rf"(?m)^[ \t\[]*{self._spelt_key}[ \t]*[=.\]]", self.text)
        return found.start() if found else 0

    def _headers(self) -> Iterator[re.Match[str]]:
        return re.finditer(rf"(?m)^[ \t]*\[\[[ \t]*{self._spelt_key}[ \t]*\]\]", self.text)

    def _without_a_block(self) -> Iterator[str]:
        for header in self._headers():
            following = re.compile(r"(?m)^[ \t]*\[|\Z").search(self.text, header.end())
            assert following
            # The comments and empty lines before the next table are not part of this one.
            block = self.text[header.start() : following.start()]
            *_, last = re.finditer(r"(?m)^[ \t]*[^#\s].*\n?", block)
            block = block[: last.end()]
            if "hubbound" not in block:
                continue
            start = header.start()
            above = lines.line_start(self.text, max(start - 1, 0))
            if self.text[above:start] in ("\n", "\r\n"):
                start = above
            yield lines.remove(self.text, start, header.start() + len(block), comments_in(block))

    def _without_an_inline_table(self) -> Iterator[str]:
        for found in re.finditer(rf"(?=({_INLINE_TABLE}(?:\s*,)?))", self.text):
            if "hubbound" in found[1] and not comments_in(found[1]):
                yield self.text[: found.start(1)] + self.text[found.end(1) :]

    def _takes(self, text: str, entries: list[Any]) -> bool:
        """Adopt a text if it has just these entries, and all else as it was."""
        try:
            values = tomli.loads(text)
        except ValueError:
            return False
        if spelt({self.key: [], **values}) != spelt({**self._values, self.key: entries}):
            return False
        self.text = text
        self.entries = entries
        return True

    def _refusal(self, problem: str) -> Exception:
        fix = f"write each hook as a [[{self.key}]] table"
        return lines.refusal(self.name, self.text, self._key_position, problem, fix)

"""Add and remove the tables of one list at the top of a TOML file, and change no other byte.

No TOML parser records positions. So each likely place is tried, and the parser confirms it.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import tomli
import tomlkit

from hubbound.files.tomledit import comments_in
from hubbound.files.values import spelt
from hubbound.provider.formats import lines

Entry = dict[str, Any]
_Span = tuple[int, int]

_STAND_IN = "hubbound-looks-for-this"
# A formatter may spread one of HubBound's values over several lines, but not over more.
_MOST_LINES = 50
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

    def remove(self, index: int, own: Collection[str]) -> None:
        """Remove a table's header and its `own` keys. Other lines stay, as if it had never been."""
        if block := self._block_of(index, own):
            text = self.text
            for start, end in reversed(block.values()):
                comments = comments_in(text[start:end])
                if start == block[""][0]:
                    start = _with_empty_line_above(text, start)
                text = lines.remove(text, start, end, comments)
            self._adopt(text, block[""][0])
            return
        rest = self.entries[:index] + self.entries[index + 1 :]
        for text in self._without_an_inline_table():
            if self._takes(text, rest):
                return
        raise self._unusual_entry()

    def replace(self, index: int, entry: Entry, own: Collection[str]) -> None:
        """Make a table say this. A key that goes, and is not `own`, becomes a comment."""
        old = self.entries[index]
        changed = [key for key in old if key not in entry or spelt(old[key]) != spelt(entry[key])]
        block = self._block_of(index, changed)
        if block is None:
            self.remove(index, own)
            self.add(entry)
            return
        text = self.text
        for key, (start, end) in reversed(block.items()):
            if not key:
                added = {name: value for name, value in entry.items() if name not in old}
                text = lines.insert(text, end, tomlkit.dumps(added).splitlines())
                continue
            new = comments_in(text[start:end])
            if key in entry:
                new += tomlkit.dumps({key: entry[key]}).splitlines()
            elif key not in own:
                new = lines.as_comments(text[start:end])
            text = lines.remove(text, start, end, new)
        if not self._takes(text, [*self.entries[:index], entry, *self.entries[index + 1 :]]):
            raise self._unusual_entry()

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

    def _block_of(self, index: int, keys: Collection[str]) -> dict[str, _Span] | None:
        """The lines of some keys of a table, in their order. Its header is under no name."""
        entry = self.entries[index]
        wanted = [key for key in keys if key in entry]
        rest = self.entries[:index] + self.entries[index + 1 :]
        others = {key: value for key, value in entry.items() if key not in wanted}
        headers = list(self._headers())
        if len(headers) == len(self.entries):
            headers = [headers[index]]
        for header in headers:
            spans = {"": (header.start(), lines.line_end(self.text, header.end()))}
            spans |= {key: self._lines_of(key, header.end()) for key in wanted}
            spans = dict(sorted(spans.items(), key=lambda item: item[1]))
            # Under another header and without those lines, the table must hold just the others.
            text = self.text
            for key, (start, end) in reversed(spans.items()):
                text = text[:start] + ("" if key else f"[{_STAND_IN}]\n") + text[end:]
            if _says(text, self.key, {**self._values, self.key: rest, _STAND_IN: others}):
                return spans
        return None

    def _lines_of(self, key: str, after: int) -> _Span:
        """The first statement after a position that sets a key. It is empty if there is none."""
        pattern = re.compile(rf"(?m)^[ \t]*[\"']?{re.escape(key)}[\"']?[ \t]*=")
        found = pattern.search(self.text, after)
        start = end = found.start() if found else len(self.text)
        for _ in range(_MOST_LINES):
            end = lines.line_end(self.text, end)
            with suppress(ValueError):
                tomli.loads(self.text[start:end])
                return start, end
        return start, start

    def _adopt(self, text: str, position: int) -> None:
        """Take a text in which somebody's lines now belong to the table above."""
        try:
            self._values = tomli.loads(text)
        except ValueError:
            problem = "a key was added to HubBound's entry here that the table above has too"
            fix = "move that key to where it belongs, or delete it"
            raise lines.refusal(self.name, self.text, position, problem, fix) from None
        self.text = text
        self.entries = self._values.get(self.key, [])

    def _without_an_inline_table(self) -> Iterator[str]:
        for found in re.finditer(rf"(?=({_INLINE_TABLE}(?:\s*,)?))", self.text):
            if "hubbound" in found[1] and not comments_in(found[1]):
                yield self.text[: found.start(1)] + self.text[found.end(1) :]

    def _takes(self, text: str, entries: list[Any]) -> bool:
        """Adopt a text if it has just these entries, and all else as it was."""
        if not _says(text, self.key, {**self._values, self.key: entries}):
            return False
        self.text = text
        self.entries = entries
        return True

    def _unusual_entry(self) -> Exception:
        return self._refusal(f'HubBound\'s entry in "{self.key}" is written in an unusual way')

    def _refusal(self, problem: str) -> Exception:
        fix = f"write each hook as a [[{self.key}]] table"
        return lines.refusal(self.name, self.text, self._key_position, problem, fix)


def _says(text: str, key: str, wanted: dict[str, Any]) -> bool:
    try:
        values = tomli.loads(text)
    except ValueError:
        return False
    return spelt({key: [], **values}) == spelt(wanted)


def _with_empty_line_above(text: str, start: int) -> int:
    above = lines.line_start(text, max(start - 1, 0))
    return above if text[above:start] in ("\n", "\r\n") else start

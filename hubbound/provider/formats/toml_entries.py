"""Add and remove the tables of one list at the top of a TOML file, and change no other byte."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import tomli
import tomlkit

from hubbound.files.tomlconfirm import STAND_IN, first_confirmed, is_same, values_in
from hubbound.files.tomledit import comments_in
from hubbound.provider.formats import lines

Entry = dict[str, Any]
_Span = tuple[int, int]

# The key under which a block has the lines of its header.
_HEADER = ""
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
        appended = lines.insert(self.text, len(self.text), block)
        if self._takes([appended], [*self.entries, entry]):
            return
        if not self._takes(self._with_an_inline_table(entry), [entry, *self.entries]):
            raise self._refusal(f'"{self.key}" is written in an unusual way')

    def remove(self, index: int, own: Collection[str]) -> None:
        """Remove a table's header and its `own` keys. Other lines stay, as if it had never been."""
        if block := self._block_of(index, own):
            text = self.text
            header_start, _ = block[_HEADER]
            for start, end in reversed(block.values()):
                comments = comments_in(text[start:end])
                if start == header_start:
                    start = _with_empty_line_above(text, start)
                text = lines.remove(text, start, end, comments)
            self._adopt(text, header_start)
            return
        rest = self.entries[:index] + self.entries[index + 1 :]
        if not self._takes(self._without_an_inline_table(), rest):
            raise self._unusual_entry()

    def replace(self, index: int, entry: Entry, own: Collection[str]) -> None:
        """Make a table say this. A key that goes, and is not `own`, becomes a comment."""
        old = self.entries[index]
        changed = [key for key in old if key not in entry or not is_same(old[key], entry[key])]
        block = self._block_of(index, changed)
        if block is None:
            self.remove(index, own)
            self.add(entry)
            return
        text = self.text
        for key, (start, end) in reversed(block.items()):
            if key == _HEADER:
                added = {name: value for name, value in entry.items() if name not in old}
                text = lines.insert(text, end, tomlkit.dumps(added).splitlines())
                continue
            new = comments_in(text[start:end])
            if key in entry:
                new += tomlkit.dumps({key: entry[key]}).splitlines()
            elif key not in own:
                new = lines.as_comments(text[start:end])
            text = lines.remove(text, start, end, new)
        if not self._takes([text], [*self.entries[:index], entry, *self.entries[index + 1 :]]):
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
        """The lines of some keys of a table, and of its header, in their order."""
        entry = self.entries[index]
        wanted = [key for key in keys if key in entry]
        rest = self.entries[:index] + self.entries[index + 1 :]
        others = {key: value for key, value in entry.items() if key not in wanted}
        headers = list(self._headers())
        if len(headers) == len(self.entries):
            headers = [headers[index]]
        for header in headers:
            spans = {_HEADER: (header.start(), lines.line_end(self.text, header.end()))}
            spans |= {key: self._lines_of(key, header.end()) for key in wanted}
            spans = dict(sorted(spans.items(), key=lambda item: item[1]))
            # Under another header and without those lines, the table must hold just the others.
            text = self.text
            for key, (start, end) in reversed(spans.items()):
                replacement = f"[{STAND_IN}]\n" if key == _HEADER else ""
                text = text[:start] + replacement + text[end:]
            if self._confirmed([text], {self.key: rest, STAND_IN: others}):
                return spans
        return None

    def _lines_of(self, key: str, after: int) -> _Span:
        """The first statement after a position that sets a key. It is empty if there is none."""
        pattern = re.compile(rf"(?m)^[ \t]*[\"']?{re.escape(key)}[\"']?[ \t]*=")
        found = pattern.search(self.text, after)
        start = end = found.start() if found else len(self.text)
        for _ in range(_MOST_LINES):
            end = lines.line_end(self.text, end)
            if values_in(self.text[start:end]) is not None:
                return start, end
        return start, start

    def _adopt(self, text: str, position: int) -> None:
        """Take a text in which somebody's lines now belong to the table above."""
        values = values_in(text)
        if values is None:
            problem = "a key was added to HubBound's entry here that the table above has too"
            fix = "move that key to where it belongs, or delete it"
            raise lines.refusal(self.name, self.text, position, problem, fix)
        self._values = values
        self.text = text
        self.entries = values.get(self.key, [])

    def _with_an_inline_table(self, entry: Entry) -> Iterator[str]:
        table = tomlkit.inline_table()
        table.update(entry)
        for opening in re.finditer(rf"{self._spelt_key}[ \t]*=[ \t]*\[", self.text):
            yield f"{self.text[: opening.end()]}{table.as_string()},{self.text[opening.end() :]}"

    def _without_an_inline_table(self) -> Iterator[str]:
        for found in re.finditer(rf"(?=({_INLINE_TABLE}(?:\s*,)?))", self.text):
            if "hubbound" in found[1] and not comments_in(found[1]):
                yield self.text[: found.start(1)] + self.text[found.end(1) :]

    def _takes(self, texts: Iterable[str], entries: list[Any]) -> bool:
        """Adopt the first text that has just these entries, and all else as it was."""
        text = self._confirmed(texts, {self.key: entries})
        if text is None:
            return False
        self.text = text
        self.entries = entries
        return True

    def _confirmed(self, texts: Iterable[str], changes: dict[str, Any]) -> str | None:
        return first_confirmed(texts, self._values | changes, defaults={self.key: []})

    def _unusual_entry(self) -> Exception:
        return self._refusal(f'HubBound\'s entry in "{self.key}" is written in an unusual way')

    def _refusal(self, problem: str) -> Exception:
        fix = f"write each hook as a [[{self.key}]] table"
        return lines.refusal(self.name, self.text, self._key_position, problem, fix)


def _with_empty_line_above(text: str, start: int) -> int:
    above = lines.line_start(text, max(start - 1, 0))
    return above if text[above:start] in ("\n", "\r\n") else start

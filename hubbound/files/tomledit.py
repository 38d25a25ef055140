"""Edit a TOML file that people write, keeping every comment, its BOM and its line endings.

tomlkit makes each edit and tomli checks it, so that an edit changes nothing but its own key.
"""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import tomli
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from hubbound.errors import HubBoundError
from hubbound.files.text import decode_strictly
from hubbound.files.tomlconfirm import first_confirmed

_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}' r"|'''.*?'{3,5}" r'|"(?:\\.|[^"\\])*"' r"|'[^']*'|#[^\r\n]*",
    re.DOTALL,
)
# The comments that open a file, unless they are its first table's.
_HEADER = re.compile(r"(?:#.*\n)+(?![#\[])")
_NOTHING = object()
Key = Sequence[str]


class TomlText:
    """A valid TOML file, in memory."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self._bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        text = decode_strictly(data, name)
        # tomlkit would add LF lines to a CRLF file.
        self._is_crlf = text.count("\r\n") == text.count("\n") > 0
        if self._is_crlf:
            text = text.replace("\r\n", "\n")
        self._is_unended = bool(text) and not text.endswith("\n")
        self.text = text + "\n" if self._is_unended else text

    @property
    def values(self) -> dict[str, Any]:
        """What the text says now, without any empty tables at its top."""
        return {key: value for key, value in tomli.loads(self.text).items() if value != {}}

    @property
    def comments(self) -> list[str]:
        """Every comment in it."""
        return comments_in(self.text)

    def encode(self) -> bytes:
        """The file's bytes."""
        text = self.text.removesuffix("\n") if self._is_unended else self.text
        if self._is_crlf:
            text = text.replace("\n", "\r\n")
        return self._bom + text.encode()

    def add_table(self, group: str, name: str, values: Mapping[str, Any]) -> None:
        """Add `[group.name]` at the end, from where `remove` takes it without a trace."""
        table = tomlkit.table()
        table.update({key: _item(value) for key, value in values.items()})
        gap = "\n" if self.text else ""

        def appended() -> str:
            return self.text + gap + tomlkit.dumps({group: {name: table}})

        # A group that is written inline cannot be added to further down.
        self._change([group, name], values, appended, lambda: self._with([group, name], values))

    def set(self, key: Key, value: object) -> None:
        """Give a value to a key of a table that is there."""
        self._change(
            key,
            value,
            lambda: _moved_up(self.text, self._with(key, value)),
            lambda: self._with(key, value),
        )

    def remove(self, key: Key) -> None:
        """Remove a key or a table. The comments in it stay."""
        self._change(key, _NOTHING, lambda: self._without(key))

    def _with(self, key: Key, value: Any) -> str:
        document = tomlkit.parse(self.text)
        table = _holder(document, key)
        old = table.get(key[-1])
        if isinstance(old, Array) and isinstance(value, list) and value[: len(old)] == old:
            old.extend(value[len(old) :])  # this keeps its layout
        else:
            table[key[-1]] = _item(value)
        return tomlkit.dumps(document)

    def _without(self, key: Key) -> str:
        document = tomlkit.parse(self.text)
        del _holder(document, key)[key[-1]]
        return tomlkit.dumps(document)

    def _change(self, key: Key, value: object, *ways: Callable[[], str]) -> None:
        wanted = tomli.loads(self.text)
        table = wanted
        for name in key[:-1]:
            table = table.setdefault(name, {})
        table[key[-1]] = value
        if value is _NOTHING:
            del table[key[-1]]
        empty_tables: dict[str, Any] = {name: {} for name in [*wanted, key[0]]}
        text = first_confirmed(self._attempts(ways), wanted, defaults=empty_tables)
        if text is None:
            message = f"{self.name} is written in a way in which {'.'.join(key)} cannot be changed."
            raise HubBoundError(message, "make the change by hand, then run `hubbound sync`.")
        self.text = _ended_like(self.text, text)

    def _attempts(self, ways: Iterable[Callable[[], str]]) -> Iterator[str]:
        """The text after each way of editing it that tomlkit can carry out."""
        for way in ways:
            try:
                edited = way()
            except (TOMLKitError, ValueError, TypeError, KeyError):
                continue
            yield _with_comments_of(self.text, edited)


def _holder(document: Any, key: Key) -> Any:
    for name in key[:-1]:
        document = document[name]
    return document


def _item(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _item(item) for key, item in value.items()})
    return table


def comments_in(text: str) -> list[str]:
    """Every comment in some TOML."""
    return [token for token in _STRING_OR_COMMENT.findall(text) if token.startswith("#")]


def _with_comments_of(before: str, after: str) -> str:
    """Put the comments that an edit lost where it was made."""
    left = Counter(comments_in(after))
    lost = ""
    for comment in comments_in(before):
        left[comment] -= 1
        if left[comment] < 0:
            lost += f"{comment}\n"
    start = _first_change(before, after)
    return after[:start] + lost + after[start:]


def _moved_up(before: str, after: str) -> str:
    """Put a key that tomlkit added at a table's end above that table's last key.

    At the end it would stand below the next table's comment. And merged with a table that another
    branch added there, it could end up in that one.
    """
    start = _first_change(before, after)
    end = start + len(after) - len(before)
    if after[:start] + after[end:] != before:
        return after
    lines = before[:start].splitlines(keepends=True)
    _drop_comments(lines)
    if lines and re.fullmatch(r"\s*[\w-]+\s*=.*\n", lines[-1]):
        lines.pop()
        _drop_comments(lines)
    header = _HEADER.match(before)
    head = "".join(lines) or (header[0] if header else "")
    return head + after[start:end] + before[len(head) :]


def _drop_comments(lines: list[str]) -> None:
    while lines and (not lines[-1].strip() or lines[-1].lstrip().startswith("#")):
        lines.pop()


def _first_change(before: str, after: str) -> int:
    """Where the first line that differs starts."""
    start = 0
    for old, new in zip(before.splitlines(True), after.splitlines(True), strict=False):
        if old != new:
            break
        start += len(new)
    return start


def _ended_like(before: str, after: str) -> str:
    """The last table takes with it the empty line that stood before it."""
    if after.endswith("\n\n") and not before.endswith("\n\n"):
        return after.removesuffix("\n")
    return after

"""Parse JSON as people write it, and find where each value stands in the text.

Comments, trailing commas and a BOM are blanked out in a copy of the same length. The standard
parser reads that copy, so every position in it is also a position in the original.
"""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple, NoReturn

from hubbound.errors import HubBoundError
from hubbound.files.text import MAX_DEPTH, RETRY, conflict_line, line_of, too_deep

KeyPath = tuple[str | int, ...]

# Unclosed strings and comments match too, or bad input would take quadratic time.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_COMMENTS = re.compile(rf'(?:[^"/]++|{_STRING}|/(?![/*]))*+({_COMMENT})?')
_LAST_COMMAS = re.compile(rf'(?:[^",]++|{_STRING}|,(?![ \t\r\n]*+[\]}}]))*+(,)?')
_NOT_BRACKETS = re.compile(rf'(?:[^"\[\]{{}}]++|{_STRING})++')
_SPACE = re.compile(r"[ \t\r\n]*")


class Span(NamedTuple):
    """Where a value stands. A member of an object starts at its key."""

    key: str | int
    start: int
    value_start: int
    end: int


class _NotJson(ValueError):
    pass


def _refuse_constant(word: str) -> NoReturn:
    raise _NotJson(word)


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 1000 else float("inf")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant, parse_int=_integer)


class Document:
    """A JSON text, its value, and the liberties that it takes."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        #: The first line with each of "bom", "comments" and "trailing_commas".
        self.liberties: dict[str, int] = {"bom": 1} if text.startswith("\ufeff") else {}
        bare = " " + text[1:] if self.liberties else text
        #: The text with its comments blanked; `_strict` has no trailing commas either.
        self.bare = self._blank(bare, _COMMENTS, "comments")
        self._strict = self._blank(self.bare, _LAST_COMMAS, "trailing_commas")
        self._children: dict[int, list[Span]] = {}
        self.root: Span | None = None
        self.value: Any = None
        if self._strict.strip(" \t\r\n"):
            self._parse()

    def _blank(self, text: str, pattern: re.Pattern[str], liberty: str) -> str:
        pieces, done = [], 0
        for match in pattern.finditer(text):
            start, end = match.span(1)
            if start < 0:
                continue
            found = match[1]
            if found.startswith("/*") and (len(found) < 4 or not found.endswith("*/")):
                self._fail(start, "this comment is never closed")
            if found == "," and _before(text, start) in ("[", "{"):
                self._fail(start, "a comma with nothing before it")
            if liberty not in self.liberties:
                self.liberties[liberty] = line_of(text, start)
            pieces += [text[done:start], " " * len(found)]
            done = end
        return "".join([*pieces, text[done:]]) if pieces else text

    def _parse(self) -> None:
        brackets = _NOT_BRACKETS.sub("", self._strict)
        if any(d > MAX_DEPTH for d in accumulate(1 if b in "[{" else -1 for b in brackets)):
            raise too_deep(self.name)
        start = self.skip_space(0)
        try:
            self.value, end = _DECODER.raw_decode(self._strict, start)
        except json.JSONDecodeError as error:
            self._fail(error.pos, f"not valid JSON ({error.msg.lower().removesuffix(' at')})")
        except _NotJson as error:
            self._fail(
                re.sub(_STRING, _spaces, self._strict).find(str(error)), f"{error} is not JSON"
            )
        if self.skip_space(end) < len(self._strict):
            self._fail(self.skip_space(end), "more text follows the JSON value")
        self.root = Span("", start, start, end)

    def _fail(self, position: int, cause: str) -> NoReturn:
        if line := conflict_line(self.text):
            raise HubBoundError(
                f"{self.name}, line {line}: unresolved merge conflict.",
                "resolve it. In HubBound's own entry keep either side, then run `hubbound sync`.",
            )
        raise HubBoundError(f"{self.name}, line {line_of(self.text, position)}: {cause}.", RETRY)

    def skip_space(self, position: int) -> int:
        """The next position that holds more than space, a comment or a trailing comma."""
        match = _SPACE.match(self._strict, position)
        return match.end() if match else position

    def children(self, span: Span) -> list[Span]:
        """The members of an object or the items of a list."""
        if span.value_start not in self._children:
            self._children[span.value_start] = list(self._scan(span))
        return self._children[span.value_start]

    def _scan(self, span: Span) -> Iterator[Span]:
        opener = self.text[span.value_start]
        position, index = self.skip_space(span.value_start + 1), 0
        while opener in "[{" and position < span.end - 1:
            start, key = position, index
            if opener == "{":
                key, position = _DECODER.raw_decode(self._strict, position)
                position = self.skip_space(self.skip_space(position) + 1)
            _, end = _DECODER.raw_decode(self._strict, position)
            yield Span(key, start, position, end)
            position, index = self.skip_space(self.skip_space(end) + 1), index + 1

    def find(self, path: KeyPath) -> Span | None:
        """The value at a path, or None. A key that is repeated on the way is refused."""
        span = self.root
        for key in path:
            found = [child for child in self.children(span) if child.key == key] if span else []
            if len(found) > 1:
                self._refuse_repeat(found[1])
            span = found[0] if found else None
        return span

    def refuse_repeats(self, span: Span | None = None) -> None:
        """Refuse a repeated key anywhere."""
        span = span or self.root
        seen = set()
        for child in self.children(span) if span else []:
            if child.key in seen:
                self._refuse_repeat(child)
            seen.add(child.key)
            self.refuse_repeats(child)

    def _refuse_repeat(self, span: Span) -> NoReturn:
        raise HubBoundError(
            f'{self.name}, line {self.line(span)}: the key "{span.key}" is repeated.',
            "merge the two into one; programs differ on which of them counts.",
        )

    def get(self, path: KeyPath) -> Any:
        """The value at a path, or None."""
        value = self.value
        for key in path:
            if isinstance(value, list) and isinstance(key, int) and key < len(value):
                value = value[key]
            else:
                value = value.get(key) if isinstance(value, dict) else None
        return value

    def line(self, span: Span) -> int:
        """The line on which a value starts."""
        return line_of(self.text, span.start)

    def comments(self, start: int, end: int) -> list[str]:
        """The comments between two positions."""
        return [match[1] for match in _COMMENTS.finditer(self.text[start:end]) if match[1]]


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _before(text: str, position: int) -> str:
    while position and text[position - 1] in " \t\r\n":
        position -= 1
    return text[position - 1 : position] if position else ""

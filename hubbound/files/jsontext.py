"""Parse JSON as people write it, and find where each value stands in the text.

Comments, trailing commas and a BOM are blanked out in a copy of the same length. The standard
parser reads that copy, so every position in it is also a position in the original.

A value is built only when it is asked for: as objects, a list of empty lists takes twenty times
the room of its text.
"""

import io
import json
import re
from array import array
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files.text import (
    MAX_DEPTH,
    RESOLVE,
    RETRY,
    conflict_line,
    line_of,
    newline_of,
    too_deep,
)
from hubbound.files.values import value_at

KeyPath = tuple[str | int, ...]

# Each possessive group ends in (?!). Before Python 3.11.5, a round that fails keeps what it read.
# Unclosed strings and comments match too, or bad input would take quadratic time.
_STRING = r'"(?:[^"\\\n]++|\\.|(?!))*+"?'
_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_NO_COMMENT = rf'(?:[^"/]++|{_STRING}|/(?![/*])|(?!))*+'
_COMMENTS = rf"{_NO_COMMENT}({_COMMENT})?"
_COMMENT_RUNS = rf"{_NO_COMMENT}((?:(?:{_COMMENT})[ \t\r\n]*+|(?!))++|/\*)?"
_LAST_COMMAS = rf'(?:[^",]++|{_STRING}|,(?![ \t\r\n]*+[\]}}])|(?!))*+(,)?'
# A list or an object with no other inside it.
_FLAT = rf'[\[{{](?:[^"\[\]{{}}]++|{_STRING}|(?!))*+[\]}}]'
_NEXT_BRACKET = rf'(?:[^"\[\]{{}}]++|{_STRING}|{_FLAT}|(?!))*+(.?)'
_NEXT_COMMA_OR_BRACKET = re.compile(rf'(?:[^",\[\]{{}}]++|{_STRING}|{_FLAT}|(?!))*+(.?)')
_SPACE = re.compile(r"[ \t\r\n]*")
# The end of a value of this length is remembered. A shorter one is parsed to find it.
_LONG = 1000


class Span(NamedTuple):
    """Where a value stands. A member of an object starts at its key."""

    key: str | int
    start: int
    value_start: int
    end: int


class _Keys(NamedTuple):
    """The places of an object's members among their siblings."""

    #: For a repeated key, the last: that is the one that a parser keeps.
    places: dict[str | int, int]
    #: The second place of each repeated key.
    repeats: dict[str | int, int]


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
        self.liberties: dict[str, int] = {}
        if text.startswith("\ufeff"):
            self.liberties["bom"] = 1
            text = " " + text[1:]
        #: The text with its comments blanked; `_strict` has no trailing commas either.
        self.bare = text
        self._strict = text
        is_plain = not text or _is_plain_json(text)
        if not is_plain:
            self._blank_liberties()
        # These are keyed by the position at which a value starts.
        self._ends = self._long_values()
        self._starts: dict[int, array[int]] = {}
        self._keys: dict[int, _Keys] = {}
        self._values: dict[int, Any] = {}
        self.root: Span | None = None
        start = self.skip_space(0)
        if start < len(text):
            if not is_plain and not _is_plain_json(self._strict):
                self._find_mistake(start)
            self.root = Span("", start, start, self._end_of(start))

    @property
    def value(self) -> Any:
        """The whole value, or None in a file without one. `get` builds less."""
        return self._built(self.root) if self.root else None

    @cached_property
    def newline(self) -> str:
        """The line ending of the first line."""
        return newline_of(self.text)

    def _blank_liberties(self) -> None:
        if "//" in self.bare or "/*" in self.bare:
            self.bare = self._blank(self.bare, _COMMENT_RUNS, "comments")
        self._strict = self.bare
        if re.search(r",[ \t\r\n]*+[\]}]", self.bare):
            self._strict = self._blank(self.bare, _LAST_COMMAS, "trailing_commas")

    def _blank(self, text: str, pattern: str, liberty: str) -> str:
        blanked = io.StringIO()
        done = 0
        for match in re.finditer(pattern, text):
            found = match[1]
            if not found:
                continue
            start = match.start(1)
            if found == "/*":
                self._fail(start, "this comment is never closed")
            if found == "," and _before(text, start) in ("[", "{"):
                self._fail(start, "a comma with nothing before it")
            if liberty not in self.liberties:
                self.liberties[liberty] = line_of(text, start)
            blanked.write(text[done:start] + " " * len(found))
            done = match.end()
        return blanked.getvalue() + text[done:]

    def _long_values(self) -> dict[int, int]:
        """Where each long nested value ends. Refuses nesting that would overflow a parser."""
        ends = {}
        opened = []
        if len(self._strict) < _LONG and sum(map(self._strict.count, "[{")) < MAX_DEPTH:
            return {}
        for match in re.finditer(_NEXT_BRACKET, self._strict):
            if match[1] in ("[", "{"):
                opened.append(match.start(1))
                if len(opened) >= MAX_DEPTH:  # it is not flat, so there is one more level
                    raise too_deep(self.name)
            elif opened:
                start = opened.pop()
                if match.end() - start >= _LONG:
                    ends[start] = match.end()
        return ends

    def _find_mistake(self, start: int) -> None:
        try:
            _, end = _DECODER.raw_decode(self._strict, start)
        except json.JSONDecodeError as error:
            self._fail(error.pos, f"not valid JSON ({error.msg.lower().removesuffix(' at')})")
        except _NotJson as error:
            position = re.sub(_STRING, _spaces, self._strict).find(str(error))
            self._fail(position, f"{error} is not JSON")
        if self.skip_space(end) < len(self._strict):
            self._fail(self.skip_space(end), "more text follows the JSON value")

    def _fail(self, position: int, cause: str) -> NoReturn:
        if line := conflict_line(self.text):
            raise HubBoundError(
                f"{self.name}, line {line}: unresolved merge conflict.",
                RESOLVE,
            )
        raise HubBoundError(f"{self.name}, line {line_of(self.text, position)}: {cause}.", RETRY)

    def skip_space(self, position: int) -> int:
        """The next position that holds more than space, a comment or a trailing comma."""
        match = _SPACE.match(self._strict, position)
        return match.end() if match else position

    def _end_of(self, start: int) -> int:
        if start in self._ends:
            return self._ends[start]
        _, end = _DECODER.raw_decode(self._strict, start)
        if end - start >= _LONG:
            self._ends[start] = end
        return end

    def _built(self, span: Span) -> Any:
        if span.value_start not in self._values:
            self._values[span.value_start] = _DECODER.raw_decode(self._strict, span.value_start)[0]
        return self._values[span.value_start]

    def opener(self, span: Span) -> str:
        """A value's first character: `{` for an object and `[` for a list."""
        return self.text[span.value_start]

    def count(self, span: Span) -> int:
        """How many members an object has, or items a list."""
        return len(self._starts_in(span))

    def child(self, span: Span, place: int) -> Span:
        """The member of an object, or the item of a list, at a place counted from 0."""
        start = self.skip_space(self._starts_in(span)[place])
        if self.opener(span) == "[":
            return Span(place, start, start, self._end_of(start))
        key, key_end = _DECODER.raw_decode(self._strict, start)
        value_start = self.skip_space(self.skip_space(key_end) + 1)
        return Span(key, start, value_start, self._end_of(value_start))

    def children(self, span: Span) -> list[Span]:
        """The members of an object or the items of a list."""
        return [self.child(span, place) for place in range(self.count(span))]

    def _starts_in(self, span: Span) -> "array[int]":
        if span.value_start not in self._starts:
            self._starts[span.value_start] = array("l", self._scan(span))
        return self._starts[span.value_start]

    def _scan(self, span: Span) -> Iterator[int]:
        """The position after the opening bracket, if anything follows, and after each comma."""
        position = span.value_start + 1
        if self.opener(span) not in "[{" or self.skip_space(position) == span.end - 1:
            return
        yield position
        while match := _NEXT_COMMA_OR_BRACKET.match(self._strict, position):
            if match[1] == ",":
                position = match.end()
                yield position
            elif match[1] in ("[", "{"):
                position = self._end_of(match.start(1))
            else:
                return

    def _keys_in(self, span: Span) -> _Keys:
        if self.opener(span) != "{":
            return _Keys({}, {})
        if span.value_start not in self._keys:
            keys = _Keys({}, {})
            for place, start in enumerate(self._starts_in(span)):
                key, _ = _DECODER.raw_decode(self._strict, self._strict.index('"', start))
                if key in keys.places:
                    keys.repeats.setdefault(key, place)
                keys.places[key] = place
            self._keys[span.value_start] = keys
        return self._keys[span.value_start]

    def keys(self, span: Span) -> list[str]:
        """An object's keys, each once."""
        return list(map(str, self._keys_in(span).places))

    def repeated_keys(self, span: Span) -> list[str]:
        """The keys that an object has more than once."""
        return list(map(str, self._keys_in(span).repeats))

    def place_of(self, span: Span, key: str | int) -> int | None:
        """The place of a member or an item among its siblings. A repeated key is refused."""
        if self.opener(span) == "[" and isinstance(key, int):
            return key if 0 <= key < self.count(span) else None
        keys = self._keys_in(span)
        if key in keys.repeats:
            self._refuse_repeat(self.child(span, keys.repeats[key]))
        return keys.places.get(key)

    def find(self, path: KeyPath) -> Span | None:
        """The value at a path, or None. A key that is repeated on the way is refused."""
        span = self.root
        for key in path:
            if span is None or (place := self.place_of(span, key)) is None:
                return None
            span = self.child(span, place)
        return span

    def refuse_repeats(self, span: Span | None = None) -> None:
        """Refuse a repeated key anywhere."""
        span = span or self.root
        if span is None or self._strict.count(":", span.value_start, span.end) < 2:
            return
        for place in self._keys_in(span).repeats.values():
            self._refuse_repeat(self.child(span, place))
        for place in range(self.count(span)):
            self.refuse_repeats(self.child(span, place))

    def _refuse_repeat(self, span: Span) -> NoReturn:
        raise HubBoundError(
            f'{self.name}, line {self.line(span)}: the key "{span.key}" is repeated.',
            "merge the two into one; programs differ on which of them counts.",
        )

    def get(self, path: KeyPath) -> Any:
        """The value at a path, or None."""
        if not path or self.root is None or self.opener(self.root) != "{":
            return value_at(self.value, path)
        place = self._keys_in(self.root).places.get(path[0])
        if place is None:
            return None
        return value_at(self._built(self.child(self.root, place)), path[1:])

    def line(self, span: Span) -> int:
        """The line on which a value starts."""
        return line_of(self.text, span.start)

    def comments(self, start: int, end: int) -> list[str]:
        """The comments between two positions."""
        return [match[1] for match in re.finditer(_COMMENTS, self.text[start:end]) if match[1]]


def _is_plain_json(text: str) -> bool:
    """msgspec builds no value, but it refuses half a character, and names no position."""
    try:
        msgspec.json.decode(text.encode("ascii", "replace"), type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _before(text: str, position: int) -> str:
    while position and text[position - 1] in " \t\r\n":
        position -= 1
    return text[position - 1 : position] if position else ""

"""Pass a large payload on without encoding it again, which would cost more than parsing it.

While the payload is parsed, the bytes of each long value near its top are noted. The event is
then put together from those bytes. Values are known by identity, so only the very same object
is ever replaced by its source.
"""

from __future__ import annotations

from .. import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Sources = dict[int, tuple[object, memoryview]]

_LONG = 4096


def parse(raw: bytes) -> tuple[Any, Sources]:
    """One line of ASCII JSON, and its long values' sources. Raises anything on other input."""
    text, view, scan = raw.decode("ascii"), memoryview(raw), fastjson.scanner()
    sources: Sources = {}

    def after(mark: str, at: int) -> int:
        if not text.startswith(mark, at):
            raise ValueError(at)
        return at + 1 + text.startswith(" ", at + 1)

    def value_at(start: int, depth: int) -> tuple[Any, int]:
        if depth and text.startswith('{"', start):
            value, end, mark = {}, start, "{"
            while text[end] != "}":
                key, end = scan(text, after(mark, end))
                mark = ","
                if not isinstance(key, str):
                    raise ValueError(end)
                value[key], end = value_at(after(":", end), depth - 1)
            end += 1
        else:
            value, end = scan(text, start)
        if end - start > _LONG:
            sources[id(value)] = (value, view[start:end])  # holding it keeps its id its own
        return value, end

    payload, end = value_at(0, depth=2)
    if text[end:].strip(" \t\r\n") or text.find("\n", 0, end) >= 0 or text.find("\r", 0, end) >= 0:
        raise ValueError(end)
    return payload, sources


def encode(value: object, sources: Sources, depth: int = 2) -> list[bytes | memoryview]:
    """The pieces of `fastjson.dumps(value)`, or of JSON that means the same."""
    if id(value) in sources:
        return [sources[id(value)][1]]
    if not (depth and value and isinstance(value, dict)):
        return [fastjson.dumps(value).encode()]
    pieces: list[bytes | memoryview] = []
    for key, item in value.items():
        mark = ", " if pieces else "{"
        pieces.append(f"{mark}{fastjson.dumps(key)}: ".encode())
        pieces += encode(item, sources, depth - 1)
    return [*pieces, b"}"]

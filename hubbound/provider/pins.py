"""Set the managed setting that outranks a user's off switch, and take it out without a trace.

A value that the administrator has written is never changed, even one that switches hooks off.
"""

import json
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.files import jsonedit
from hubbound.files.jsontext import Document
from hubbound.files.text import decode, decode_strictly, encode, parse_toml
from hubbound.files.tomlconfirm import first_confirmed
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import rewrite_and_check
from hubbound.provider.formats import lines
from hubbound.provider.formats.protocol import Mark, Rewritten
from hubbound.provider.registration import Registration
from hubbound.provider.system import Pin

#: A file's bytes, or None if it is not there, and the marks of what the pin added to it.
Pinned = tuple[bytes | None, list[Mark]]
_REMARK = "# pinned by HubBound"


def repin(
    pin: Pin, is_wanted: bool, data: bytes | None, marks: Sequence[Mark], name: str
) -> Pinned:
    """A file with the pin, or without it."""
    if data is None and not is_wanted:
        return None, []
    if pin.toml:
        return _in_toml(pin, is_wanted, data, marks, name)
    document = Document(decode(data or b"", name), name)
    kept = {mark.path: mark for mark in marks}
    if is_wanted:
        return encode(_with_pin(pin, document, kept).text), list(kept.values())
    return encode(_without_pin(pin, document, kept).text), []


def rewrite_pinned(
    file: ConfigFile,
    pin: Pin,
    data: bytes | None,
    wanted: Sequence[Registration],
    marks: Sequence[Mark],
    guess: bool,
) -> Rewritten:
    """Edit a JSON config that holds the pin too. The pin goes in last, and comes out first."""
    own = [mark for mark in marks if mark.path[:1] == (pin.key[0],)]
    others = [mark for mark in marks if mark not in own]
    if not wanted:
        data, own = repin(pin, False, data, own, file.name)
    rewritten = rewrite_and_check(file, data, wanted, others, guess)
    if not wanted:
        return rewritten
    data, own = repin(pin, True, rewritten.data, own, file.name)
    return replace(rewritten, data=data, marks=rewritten.marks + own)


def _with_pin(pin: Pin, document: Document, marks: dict[tuple[str, ...], Mark]) -> Document:
    key = tuple(pin.key)
    holder = key[:-1]
    if holder and document.find(holder) is None:
        marks[holder] = Mark(holder)
        document = jsonedit.append(document, (), {}, holder[0])
    span = document.find(holder)
    if span is None or document.opener(span) != "{":
        raise _refusal(pin, document.name)
    if document.find(key) is not None:
        if not isinstance(document.get(key), bool):
            raise _refusal(pin, document.name)
        return document
    if holder and jsonedit.is_blank(document, span):
        marks.setdefault(holder, Mark(holder, jsonedit.source_of(document, span)))
    marks[key] = Mark(key)
    return jsonedit.append(document, holder, pin.value, key[-1])


def _without_pin(pin: Pin, document: Document, marks: dict[tuple[str, ...], Mark]) -> Document:
    key = tuple(pin.key)
    if key in marks and document.get(key) is pin.value:
        document = jsonedit.remove(document, key)
    mark = marks.get(key[:-1])
    span = document.find(key[:-1])
    if mark is None or span is None or not jsonedit.is_blank(document, span):
        return document
    if mark.was:
        return jsonedit.replace(document, mark.path, mark.was)
    return jsonedit.remove(document, mark.path)


def _in_toml(
    pin: Pin, is_wanted: bool, data: bytes | None, marks: Sequence[Mark], name: str
) -> Pinned:
    """A TOML file with the pin, or without it. The pin's remark says whose it is."""
    table, key = pin.key
    values = parse_toml(data or b"", name)
    text = decode_strictly(data or b"", name)
    inner = values.get(table, {})
    if not isinstance(inner, dict) or (is_wanted and not isinstance(inner.get(key, True), bool)):
        raise _refusal(pin, name)
    if is_wanted and key not in inner:
        wanted = {**values, table: {**inner, key: pin.value}}
        edited = first_confirmed(_additions(pin, text), wanted, defaults={table: {}})
        if edited is None:
            raise _refusal(pin, name)
        text = edited
    elif not is_wanted and inner.get(key) is pin.value:
        wanted = {**values, table: {other: inner[other] for other in inner if other != key}}
        edited = first_confirmed(_removals(pin, text), wanted, defaults={table: {}})
        text = text if edited is None else edited
    is_made = data is None or Mark(()) in marks
    if is_made and not text.strip():
        return None, []
    marks = [Mark(())] if is_made and is_wanted else []
    return lines.encoded_like(data, text), marks


def _additions(pin: Pin, text: str) -> Iterator[str]:
    table, key = pin.key
    line = f"{key} = {json.dumps(pin.value)} {_REMARK}"
    for header in re.finditer(rf"(?m)^[ \t]*\[[ \t]*[\"']?{table}[\"']?[ \t]*\]", text):
        yield lines.insert(text, lines.line_end(text, header.end()), [line])
    yield lines.insert(text, len(text), [f"[{table}] {_REMARK}", line])
    yield lines.insert(text, 0, [f"{table}.{line}"])


def _removals(pin: Pin, text: str) -> Iterator[str]:
    """With the table's header if nobody has put a key under it, and else the key alone."""
    line = rf"[^\n#]*=[^\n#]*{_REMARK}(?:\r?\n|\Z)"
    for pattern in (rf"\[{pin.key[0]}\] {_REMARK}\r?\n{line}", line):
        for found in re.finditer(f"(?m)^{pattern}", text):
            yield lines.remove(text, found.start(), found.end(), [])


def _refusal(pin: Pin, name: str) -> HubBoundError:
    key = ".".join(pin.key)
    return HubBoundError(
        f"{name} is written in a way in which {key} cannot be pinned.",
        f"set {key} to {json.dumps(pin.value)} there yourself, then run the same command again.",
    )

"""Edit JSON as text. Every other byte stays, and `remove` undoes `append` exactly."""

import json
import re
from collections.abc import Iterable, Mapping

from hubbound.files.jsontext import Document, KeyPath, Span

# What may follow a value on its own line. New entries go after it.
_REST_OF_LINE = re.compile(r"(?:[ \t]++|/\*(?s:.*?)\*/|(?!))*+(?://[^\r\n]*+)?(?=\r?\n)")
_INDENT = re.compile(r"[ \t]*")
_FIRST_INDENT = re.compile(r'\n([ \t]{1,16})"')
# A value's line is searched for its indentation only this far back.
_LONGEST_LINE = 10_000
# The text from a start to an end, and what takes its place.
_Edit = tuple[int, int, str]


def start_document(document: Document) -> Document:
    """Give a file that has no value an empty object, ahead of any comments."""
    at = 1 if "bom" in document.liberties else 0
    return _splice(document, (at, at, "{}" + document.newline))


def clear_document(document: Document) -> Document:
    """Undo `start_document`."""
    root = _require(document, ())
    end = root.end
    if _is_line_end(document, end):
        end = document.text.index("\n", end) + 1
    return _splice(document, (root.start, end, ""))


def append(document: Document, path: KeyPath, value: object, key: str | None = None) -> Document:
    """Add a last item to the list at `path`, or with `key` a last member to the object."""
    container = _require(document, path)
    count = document.count(container)
    label = "" if key is None else f"{json.dumps(key)}: "
    if not count:
        return _fill(document, container, label, value)
    last = document.child(container, count - 1)
    comma = _comma_after(document, last)
    after = last.end if comma is None else comma + 1
    if _starts_line(document, last.start):
        indent = _indent_at(document, last.start)
        entry = document.newline + indent + label + _render(document, value, indent)
        at = _end_of_line(document, after)
    else:
        entry = f" {label}{json.dumps(value)}"
        at = after
    if comma is not None:
        return _splice(document, (at, at, entry + ","))
    return _splice(document, (last.end, last.end, ","), (at, at, entry))


def _fill(document: Document, container: Span, label: str, value: object) -> Document:
    inside = container.value_start + 1
    closer = container.end - 1
    outer = _indent_at(document, container.value_start)
    indent = outer + _indent_unit(document)
    entry = document.newline + indent + label + _render(document, value, indent)
    is_root = container == document.root
    if is_blank(document, container) and (is_root or _starts_line(document, container.start)):
        return _splice(document, (inside, closer, entry + document.newline + outer))
    if _starts_line(document, closer):  # below the comments that it holds
        at = _line_break_before(document.text, document.text.rfind("\n", 0, closer) + 1)
        return _splice(document, (at, at, entry))
    return _splice(document, (inside, inside, label + json.dumps(value)))


def remove(document: Document, path: KeyPath) -> Document:
    """Remove a member or an item, with its comma. Comments inside it stay."""
    return remove_apart(document, [path])


def remove_apart(document: Document, paths: Iterable[KeyPath]) -> Document:
    """Remove many in one pass. No two may be neighbours, which share a comma."""
    return _splice(document, *(edit for path in paths for edit in _removal(document, path)))


def remove_members(document: Document, paths: Iterable[KeyPath]) -> Document:
    """Remove many members of objects. Each pass takes every other one."""
    rest = sorted(paths, key=lambda path: _require(document, path).start, reverse=True)
    while rest:
        document = remove_apart(document, rest[::2])
        rest = rest[1::2]
    return document


def _removal(document: Document, path: KeyPath) -> list[_Edit]:
    span = _require(document, path)
    container = _require(document, path[:-1])
    place = document.place_of(container, path[-1]) or 0
    comma = _comma_after(document, span)
    gap_start = container.value_start + 1
    if place:
        previous = document.child(container, place - 1)
        gap_start = previous.end
        comma = comma or _comma_after(document, previous)
    edits = []
    if comma is not None:
        edits.append((comma, comma + 1, ""))
    end = span.end + 1 if comma == span.end else span.end
    ends_line = _is_line_end(document, end)
    if comments := document.comments(span.start, span.end):
        gap = document.newline + _indent_at(document, span.start)
        kept = gap.join(comments)
        if not ends_line:
            kept += gap
        return [*edits, (span.start, span.end, kept)]
    start = _start_with_space(document, span, gap_start, ends_line)
    if start == span.start and comma == span.end and place + 1 < document.count(container):
        edits.append((end, end + len(_blanks_at(document.text, end)), ""))
    return [*edits, (start, span.end, "")]


def _start_with_space(document: Document, span: Span, gap_start: int, ends_line: bool) -> int:
    text = document.text
    start = span.start
    while text[start - 1] in " \t":
        start -= 1
    if text[start - 1] != "\n":
        return start
    start = _line_break_before(text, start)
    # Joining the lines would put whatever follows the entry inside a // comment.
    last = "".join(document.comments(gap_start, start)[-1:])
    in_comment = last.startswith("//") and text.endswith(last, 0, start)
    return span.start if in_comment and not ends_line else start


def replace(document: Document, path: KeyPath, source: str) -> Document:
    """Put JSON source text in the place of a value."""
    return replace_all(document, {path: source})


def replace_all(document: Document, sources: Mapping[KeyPath, str]) -> Document:
    """Replace many values in one pass. None may be inside another."""
    edits = []
    for path, source in sources.items():
        span = _require(document, path)
        edits.append((span.value_start, span.end, source))
    return _splice(document, *edits)


def put(document: Document, path: KeyPath, key: str, value: object) -> Document:
    """Make a member of an object hold a value, touching nothing if it does already."""
    if document.find((*path, key)) is None:
        return append(document, path, value, key)
    found = document.get((*path, key))
    if found == value and type(found) is type(value):
        return document
    return replace(document, (*path, key), json.dumps(value))


def source_of(document: Document, span: Span) -> str:
    """A value as it is written."""
    return document.text[span.value_start : span.end]


def is_blank(document: Document, span: Span) -> bool:
    """Whether a value is a list or an object that holds nothing, not even a comment."""
    return re.compile(r"[\[{][ \t\r\n]*+[\]}]").match(document.text, span.value_start) is not None


def _require(document: Document, path: KeyPath) -> Span:
    span = document.find(path)
    if span is None:
        raise KeyError(path)
    return span


def _splice(document: Document, *edits: _Edit) -> Document:
    if not edits:
        return document
    pieces = []
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        pieces += [document.text[done:start], new]
        done = end
    return Document("".join([*pieces, document.text[done:]]), document.name)


def _comma_after(document: Document, span: Span) -> int | None:
    comma = re.compile(r"[ \t\r\n]*+,").match(document.bare, span.end)
    return comma.end() - 1 if comma else None


def _end_of_line(document: Document, position: int) -> int:
    rest = _REST_OF_LINE.match(document.text, position)
    return rest.end() if rest else position


def _line_break_before(text: str, line_start: int) -> int:
    if text[line_start - 2] == "\r":
        return line_start - 2
    return line_start - 1


def _is_line_end(document: Document, position: int) -> bool:
    return document.text.startswith(("\n", "\r\n"), position)


def _blanks_at(text: str, position: int) -> str:
    match = _INDENT.match(text, position)
    return match[0] if match else ""


def _indent_at(document: Document, position: int) -> str:
    earliest = max(position - _LONGEST_LINE, 0)
    line_break = document.text.rfind("\n", earliest, position)
    if line_break < 0 and earliest:
        return ""
    return _blanks_at(document.text, line_break + 1)


def _starts_line(document: Document, position: int) -> bool:
    return not document.text[document.text.rfind("\n", 0, position) + 1 : position].strip(" \t")


def _indent_unit(document: Document) -> str:
    first = _FIRST_INDENT.search(document.text)
    return first[1] if first else "  "


def _render(document: Document, value: object, indent: str) -> str:
    text = json.dumps(value, indent=_indent_unit(document))
    return text.replace("\n", document.newline + indent)

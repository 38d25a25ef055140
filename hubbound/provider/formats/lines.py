"""Add and remove whole lines of a file that people write, so that a removal undoes an addition."""

import re
from collections.abc import Iterable

from hubbound.errors import HubBoundError
from hubbound.files.text import line_of, newline_of

BOM = b"\xef\xbb\xbf"


def line_start(text: str, position: int) -> int:
    """Where the line that holds a position begins."""
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int) -> int:
    """Where the next line begins, or else the end of the text."""
    return text.find("\n", position) + 1 or len(text)


def insert(text: str, position: int, lines: Iterable[str]) -> str:
    """Put lines at the start of a line, or at the end. A text without a final newline stays so."""
    newline = newline_of(text)
    if position == len(text) and text and not text.endswith("\n"):
        return text + newline + newline.join(lines)
    return text[:position] + "".join(line + newline for line in lines) + text[position:]


def remove(text: str, start: int, end: int, comments: list[str]) -> str:
    """Take out the lines between two positions. Somebody's comments in them stay."""
    head = text[:start]
    if end >= len(text) and not text.endswith("\n"):
        head = re.sub(r"\r?\n\Z", "", head)
    rest = head + text[end:]
    if comments:
        return insert(rest, len(head), comments)
    return rest


def as_comments(text: str) -> list[str]:
    """Somebody's lines that cannot stay in force, in a form in which they are not lost."""
    return [f"# {line}" for line in text.splitlines()]


def refusal(name: str, text: str, position: int, problem: str, fix: str) -> HubBoundError:
    """The error for a form that cannot be edited safely."""
    return HubBoundError(
        f"{name}, line {line_of(text, position)}: {problem}, which HubBound cannot edit safely.",
        f"{fix}, then run the same command again.",
    )


def encoded_like(original: bytes | None, text: str) -> bytes:
    """An edited file's bytes, with the BOM that the original had."""
    if original and original.startswith(BOM):
        return BOM + text.encode()
    return text.encode()

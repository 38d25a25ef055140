"""Fit lines and tables to a width, and never break inside a word."""

import re
from collections.abc import Sequence

from hubbound.artifact.rule import NO_VERSION

GAP = "  "
# A last column that would be narrower than this goes under its row.
_LEAST_LAST = 28
# A short command in backticks stays on one line, so that it can be copied.
_WORD = r"[^\s`]*`[^`]{1,60}`\S*|\S+"
Rows = Sequence[Sequence[str]]


def wrapped(text: str, width: int, hanging: str = "") -> list[str]:
    """A text as lines. Those after the first start with `hanging`. No width means one line."""
    if not width or len(text) <= width:
        return [text]
    lines = [text[: len(text) - len(text.lstrip())]]
    for word in re.findall(_WORD, text):
        if not lines[-1].strip():
            lines[-1] += word
        elif len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(hanging + word)
    return lines


def fits(rows: Rows, width: int) -> bool:
    """Whether each row of a table takes one line."""
    return not width or _total(_widths(rows)) <= width


def laid_out(rows: Rows, width: int) -> list[list[str]]:
    """The padded cells of each line of a table."""
    widths = _widths(rows)
    if fits(rows, width):
        return [line for row in rows for line in _lines(row, widths)]
    room = width - _total([*widths[:-1], 0])
    if room >= max(_LEAST_LAST, _longest_words(rows)[-1]):
        return [line for row in rows for line in _lines(row, [*widths[:-1], room])]
    if room >= -len(GAP):
        return [line for row in rows for line in _with_last_below(row, widths, width)]
    narrow = _narrowed(widths, _longest_words(rows), width)
    if _total(narrow) <= width:
        return [line for row in rows for line in _lines(row, narrow)]
    texts = [GAP.join(filter(None, row)) for row in rows]
    return [[line] for text in texts for line in wrapped(text, width, GAP)]


def _widths(rows: Rows) -> list[int]:
    widths = [0] * max(map(len, rows), default=0)
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], len(cell))
    while widths and not widths[-1]:
        widths.pop()
    return widths


def _longest_words(rows: Rows) -> list[int]:
    return _widths(
        [[max(re.findall(_WORD, cell) or [""], key=len) for cell in row] for row in rows]
    )


def _total(widths: list[int]) -> int:
    return sum(widths) + len(GAP) * (len(widths) - 1)


def _narrowed(widths: list[int], least: list[int], width: int) -> list[int]:
    """Take from the widest column that can give, until the table fits or none can."""
    narrow = [min(each, width) for each in widths]
    while _total(narrow) > width:
        able = [column for column, each in enumerate(narrow) if each > least[column]]
        if not able:
            break
        narrow[max(able, key=narrow.__getitem__)] -= 1
    return narrow


def _lines(row: Sequence[str], widths: list[int]) -> list[list[str]]:
    cells = [wrapped(cell, width) for cell, width in zip(row, widths, strict=False)]
    lines = []
    for number in range(max(map(len, cells), default=1)):
        pieces = [cell[number] if number < len(cell) else "" for cell in cells]
        lines.append([piece.ljust(width) for piece, width in zip(pieces, widths, strict=False)])
    return lines


def _with_last_below(row: Sequence[str], widths: list[int], width: int) -> list[list[str]]:
    last = row[len(widths) - 1] if len(row) >= len(widths) else ""
    if not last or _total([*widths[:-1], len(last)]) <= width:
        return _lines(row, widths)
    below = wrapped(2 * GAP + last, width, 2 * GAP)
    return _lines(row[: len(widths) - 1], widths) + [[line] for line in below]


def titled(name: str, version: str) -> str:
    """An artifact's name, with its version if it has one."""
    return name if version in ("", NO_VERSION) else f"{name} {version}"


def counted(count: int, noun: str) -> str:
    """A number of things, as in "no hooks", "1 hook" and "1,200 hooks"."""
    return f"1 {noun}" if count == 1 else f"{f'{count:,}' if count else 'no'} {noun}s"

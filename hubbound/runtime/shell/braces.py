"""Expand braces as bash does: `a{b,c}`, `{a,{b,c}}` and `{a..c}`."""

from __future__ import annotations

from itertools import islice, product

# Braces and loops multiply.
MAX_CHOICES = 1000
# A longer sequence counts as its two ends, so that it crowds out nothing that follows it.
_MAX_VALUES = 64
# No sequence is spelt with more characters.
_MAX_SPELLING = 70
# Each brace that opens no group costs a search through the rest of the text.
_MAX_SEARCHED = 2_000_000


def without_braces(text: str) -> list[str]:
    """The words that a text stands for. Raises RecursionError if it would take too long."""
    return _Braces().expand(text)


class _Braces:
    def __init__(self) -> None:
        self.searched = 0

    def expand(self, text: str) -> list[str]:
        pieces = []
        done = 0
        opening = text.find("{")
        while opening >= 0:
            closing, choices = self._group(text, opening)
            is_for_find = opening == done and text.startswith("{}", opening)
            if choices and not is_for_find:
                pieces += [[text[done:opening]], choices]
                done = closing + 1
            opening = text.find("{", max(done, opening + 1))
        pieces.append([text[done:]])
        return ["".join(choice) for choice in islice(product(*pieces), MAX_CHOICES)]

    def _group(self, text: str, opening: int) -> tuple[int, list[str]]:
        """Where the group that opens here closes, and its choices. It has none if it is text."""
        depth = 0
        commas = []
        for at in range(opening + 1, len(text)):
            self.searched += 1
            if self.searched > _MAX_SEARCHED:
                raise RecursionError("the command has too many braces to be judged")
            if text[at] == "{":
                depth += 1
            elif text[at] == "," and not depth:
                commas.append(at)
            elif text[at] == "}" and depth:
                depth -= 1
            elif text[at] == "}" and commas:
                return at, self._choices(text, [opening, *commas, at])
            elif text[at] == "}" and (values := _sequence(text, opening, at)):
                return at, values
        return opening, []

    def _choices(self, text: str, marks: list[int]) -> list[str]:
        """Each alternative gets an equal share of the limit, so that none can hide another."""
        alternatives = [text[start + 1 : end] for start, end in zip(marks, marks[1:])]
        share = max(MAX_CHOICES // len(alternatives), 1)
        return [word for each in alternatives for word in self.expand(each)[:share]]


def _sequence(text: str, opening: int, closing: int) -> list[str]:
    """The values of `1..9`, `01..09` or `a..z`, with or without a step such as `..2`."""
    if closing - opening > _MAX_SPELLING:
        return []
    first, _, rest = text[opening + 1 : closing].partition("..")
    last, has_step, step = rest.partition("..")
    if has_step and not _is_number(step):
        return []
    stride = abs(int(step or 1)) or 1
    if _is_number(first) and _is_number(last):
        digits = [end.lstrip("-") for end in (first, last)]
        is_padded = any(each.startswith("0") and len(each) > 1 for each in digits)
        width = max(len(first), len(last)) if is_padded else 0
        return [str(number).zfill(width) for number in _between(int(first), int(last), stride)]
    if _is_letter(first) and _is_letter(last):
        return [chr(number) for number in _between(ord(first), ord(last), stride)]
    return []


def _between(first: int, last: int, stride: int) -> list[int]:
    numbers = range(first, last + 1, stride) if first <= last else range(first, last - 1, -stride)
    if numbers[_MAX_VALUES:]:
        return [numbers[0], numbers[-1]]
    return list(numbers)


def _is_number(text: str) -> bool:
    digits = text[1:] if text.startswith(("-", "+")) else text
    return digits.isascii() and digits.isdigit()


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text.isalpha()

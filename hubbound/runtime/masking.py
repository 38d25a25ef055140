"""Make a failing hook's error output fit for the log.

A hook may echo its input in any escaping, so looking for the input is not enough. A word is kept
only if it is shaped like a word of a message and is nowhere in the input.
"""

from __future__ import annotations

import re

MASK = "[***]"
# Past this much input, checking each word would hold the agent up.
_MAX_INPUT = 64 * 1024
_MAX_WORD = 32
_WORD = re.compile(r"(?P<place>\b(?:line|Errno) \d{1,5}\b)|[^\W_]+")
_MESSAGE_WORD = re.compile(
    r"(?!x[0-9a-f]{2}|u[0-9a-f]{4})"  # no escape of a character
    r"(?:[a-z]{1,16}|[a-z]{3,16}\d|[A-Z]{2,8}|[A-Z]{0,4}(?:[A-Z][a-z]{2,16})+)"
)
# These are part of nearly any input, and give nothing away.
_COMMON = frozenset({"an", "as", "at", "in", "is", "no", "not", "of", "on", "or", "py", "sh", "to"})


def masked(text: str, payload: object) -> str:
    """The text with nothing of the payload in it."""
    given = "\n".join(_texts(payload))
    if len(given) > _MAX_INPUT:
        return MASK
    given = given.lower()

    def keep_or_mask(match: re.Match[str]) -> str:
        word = match[0]
        if word.lower() in _COMMON:
            return word
        is_wordlike = match["place"] or (len(word) <= _MAX_WORD and _MESSAGE_WORD.fullmatch(word))
        return word if is_wordlike and not _is_from(given, word.lower()) else "\0"

    marked = _WORD.sub(keep_or_mask, text)
    # What stands between two masked words came from the input too.
    return re.sub(r"\0(?:[\W_]*\0)?", MASK, marked)


def _is_from(given: str, word: str) -> bool:
    """An escape such as \\n or \\xe9 leaves letters stuck to the front of a word."""
    if word in given or word[::-1] in given:
        return True
    return any(word[start:] in given for start in range(1, min(len(word) - 2, 6)))


def _texts(value: object) -> list[str]:
    """The payload's values, and the keys of the arguments in it."""
    texts: list[str] = []
    pending = [(value, 0)]
    while pending:
        item, depth = pending.pop()
        if isinstance(item, dict):
            pending += [(inner, depth + 1) for inner in item.values()]
            if depth > 1:
                texts += item
        elif isinstance(item, list):
            pending += [(inner, depth + 1) for inner in item]
        else:
            texts.append(str(item))
    return texts

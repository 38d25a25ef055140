"""Search a text with a rule's regular expressions, for a limited time."""

from __future__ import annotations

import re
import warnings

from .timelimit import TooSlow, time_limit


def is_found(expressions: list[str], text: str, seconds: float) -> bool | None:
    """`^` and `$` fit at each line. None if the time is used up."""
    text = text.replace("\r\n", "\n")
    try:
        with time_limit(max(seconds, 0.02)), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return any(re.search(each, text, re.MULTILINE) for each in expressions)
    except TooSlow:
        return None

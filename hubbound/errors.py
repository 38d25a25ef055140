"""The one error type, and the problems that it can list."""

from collections.abc import Iterable, Sequence

import msgspec


class Problem(msgspec.Struct, frozen=True):
    """One thing wrong in a file: where it is, what it is, and how to fix it."""

    file: str
    key: str
    message: str
    fix: str
    fatal: bool = True

    def __str__(self) -> str:
        place = f"{self.file}, {self.key}" if self.key else self.file
        return f"{place}: {self.message}"


class HubBoundError(Exception):
    """A failure that the user can act on: the cause, the next step, and any list of problems."""

    def __init__(self, message: str, hint: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.problems = list(problems)


def suggest(word: str, known: Iterable[str]) -> str:
    """Advice for an unknown word: the nearest known one, or else all of them."""
    import difflib

    choices = list(known)
    close = difflib.get_close_matches(word, choices, n=1)
    if close:
        return f"did you mean {close[0]}?"
    return f"use one of: {', '.join(choices)}." if choices else ""

"""The one error type, and the problems that it can list."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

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

    #: Whether it is known to have come before the first write. The message then says so.
    changed_nothing = False

    def __init__(self, message: str, hint: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.cause = message
        self.hint = hint
        self.problems = list(problems)

    @property
    def message(self) -> str:
        """What went wrong, and whether anything was changed."""
        if self.changed_nothing:
            return f"{self.cause} Nothing was changed."
        return self.cause

    def __str__(self) -> str:
        return self.message

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.cause, self.hint), self.__dict__


@contextmanager
def nothing_changed() -> Iterator[None]:
    """Note on any error that it came before the first write."""
    try:
        yield
    except HubBoundError as error:
        error.changed_nothing = True
        raise


def closest(word: str, known: Iterable[str]) -> str:
    """The known word that another is probably a slip for, or nothing."""
    import difflib

    # No name is longer, and difflib is quadratic.
    return "".join(difflib.get_close_matches(word[:200], list(known), n=1))


def suggest(word: str, known: Iterable[str]) -> str:
    """Advice for an unknown word: the nearest known one, or else all of them."""
    choices = list(known)
    if not choices:
        return ""
    if close := closest(word, choices):
        return f"did you mean {close}?"
    return f"use one of: {', '.join(choices)}."

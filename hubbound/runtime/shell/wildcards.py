"""Match a text against a pattern with `*`, without the cost of importing `re`."""

from __future__ import annotations


def fits(text: str, pattern: str) -> bool:
    """Whether a text is the pattern with anything in the place of each `*`."""
    if "*" not in pattern:
        return text == pattern
    first, *middle, last = pattern.split("*")
    if not text.startswith(first):
        return False
    at = len(first)
    for piece in middle:
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return text.endswith(last, at)


def fits_any(text: str, patterns: str) -> bool:
    """The same for several patterns with white space between them."""
    return any(fits(text, pattern) for pattern in patterns.split())


def fits_glob(name: str, glob: str) -> bool:
    """Whether a shell's glob selects a file's name."""
    if "?" in glob or "[" in glob:
        from fnmatch import fnmatchcase

        return fnmatchcase(name, glob) or name == glob
    return fits(name, glob)

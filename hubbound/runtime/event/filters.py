"""The names that a search's file filter stands for."""

from __future__ import annotations

# No real filter comes near these. Past them, the guards could not answer in the agent's time.
_MAX_LENGTH = 20_000
_MAX_NAMES = 1000
_TOO_MANY = "the search's filter is too long, or stands for too many names"


def filtered_paths(filters: list[str], folders: list[str]) -> list[str]:
    """Each glob of the filters, below each folder. Raises OverflowError."""
    text = " ".join(filters)
    if len(text) > _MAX_LENGTH:
        raise OverflowError(_TOO_MANY)
    choices = " ".join(_without_braces(text.split()))
    globs = choices.replace("}", "").replace(",", " ").split()
    wanted = dict.fromkeys(glob.lstrip("/") for glob in globs if not glob.startswith("!"))
    if len(folders) * len(wanted) > _MAX_NAMES:
        raise OverflowError(_TOO_MANY)
    return [f"{folder}/{glob}" for folder in folders for glob in wanted]


def _without_braces(words: list[str]) -> list[str]:
    """What `*.{a,{b,c}}` stands for. The last brace that opens has no other inside it."""
    choices = []
    pending = words[::-1]
    made = 0
    while pending:
        word = pending.pop()
        head, opening, rest = word.rpartition("{")
        if not opening:
            choices.append(word)
            continue
        inside, _, after = rest.partition("}")
        options = inside.split(",")
        made += len(options)
        if made > 2 * _MAX_NAMES:
            raise OverflowError(_TOO_MANY)
        pending += [head + option + after for option in reversed(options)]
    return choices

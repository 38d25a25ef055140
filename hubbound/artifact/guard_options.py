"""The names in a built-in guard's `block`, `ask` and `off`, each of which must fit a rule."""

from collections.abc import Iterator, Mapping
from typing import Any

from hubbound.errors import Problem, suggest
from hubbound.machine import data_folder
from hubbound.runtime.guards.rules import LEVELS, Rulebook


def unknown_rules(
    guard: str, values: Mapping[str, Any], stored: Mapping[str, Any]
) -> Iterator[Problem]:
    """The names that fit none. One that is among the `stored` values already stops no command."""
    folder = data_folder("artifacts") / guard
    if not (folder / "rules.txt").exists():
        return
    rulebook = Rulebook(str(folder), values)
    known = [*rulebook.all(), *{rule_id.partition(".")[0]: 0 for rule_id in rulebook.all()}]
    for level in LEVELS:
        for name in values.get(level, ()):
            if not rulebook.has(name) and name not in stored.get(level, ()):
                message = f"{name!r} is no rule or class of this guard"
                yield Problem(guard, level, message, _fix(name, level, known))


def _fix(name: str, level: str, known: list[str]) -> str:
    if "," in name:
        return f"give each name by itself, as in {level}+=fs {level}+=git."
    if guards := guards_with(level, name):
        return f"set it for {guards[0]}, whose rule it is."
    return suggest(name, known)


def guards_with(key: str, value: object) -> list[str]:
    """The built-in guards that have the rule which a value of `block`, `ask` or `off` names."""
    if key not in LEVELS or not isinstance(value, str):
        return []
    folders = [rules.parent for rules in data_folder("artifacts").glob("*/rules.txt")]
    return sorted(folder.name for folder in folders if Rulebook(str(folder), {}).has(value))

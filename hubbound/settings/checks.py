"""What config.toml must satisfy."""

from collections.abc import Iterator
from typing import Any

import msgspec

from hubbound.errors import Problem
from hubbound.files.shape import problems_in
from hubbound.settings.model import BUILTIN, DEFAULT, HookEntry, Settings


def problems_of(values: dict[str, Any], file: str, is_own: bool) -> list[Problem]:
    """Its problems of shape or, if it has none, its contradictions."""
    rules = values.get("rules", {})
    if not isinstance(rules, dict) or not all(isinstance(each, dict) for each in rules.values()):
        fix = "give each rule a table with a name and single brackets, as in [rules.use-pnpm]."
        return [Problem(file, "rules", "a rule is not a table of its own", fix)]
    if problems := list(problems_in(values, Settings, file)):
        return problems
    settings = msgspec.convert(values, Settings)
    if "windows" in values and is_own:
        problems.append(Problem(file, "windows", "only a team file has this key", "remove it."))
    for name in settings.registries:
        if name.lower() in (DEFAULT, BUILTIN) and not is_own:
            problems.append(Problem(file, f"registries.{name}", "this name is taken", "rename it."))
    for name, entry in settings.hooks.items():
        problems += _entry_problems(entry, file, f"hooks.{name}")
    for name in settings.hooks.keys() & settings.rules.keys():
        problems.append(Problem(file, f"rules.{name}", "an artifact has this name", "rename it."))
    if settings.rules:
        from hubbound.artifact.rule_checks import rule_problems

        problems += rule_problems(settings.rules, file)
    return problems


def _entry_problems(entry: HookEntry, file: str, key: str) -> Iterator[Problem]:
    if entry.registry and entry.source:
        message = "it has both a registry and a source"
        yield Problem(file, f"{key}.source", message, "keep one of them.")
    if entry.constraint:
        from hubbound.artifact.requires import is_constraint

        if not is_constraint(entry.constraint):
            fix = 'write it like "==1.2.0", ">=1,<2" or "~=1.2".'
            yield Problem(file, f"{key}.version", "this is not a version constraint", fix)

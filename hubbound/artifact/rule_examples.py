"""Try a rule's examples against the condition that they are for."""

from collections.abc import Iterator
from typing import get_args

from hubbound.artifact.rule import Exemplified, Rule
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.paths import absolute
from hubbound.runtime.rules.conditions import Subject, Unjudged
from hubbound.runtime.rules.globs import fits_name, fitting_paths

# It is nowhere, so that no file of this machine decides an example.
_PROJECT = "C:/nowhere/project" if WINDOWS else "/nowhere/project"


def condition_for(rule: Rule) -> str:
    """The key of the condition that a rule's examples are for, or nothing."""
    stated = rule.examples and rule.examples.of
    keys = [stated] if stated else get_args(Exemplified)
    return next((key for key in keys if getattr(rule, key)), "")


def failing_examples(rule: Rule) -> Iterator[tuple[str, str, str]]:
    """Each example that fails, with its list's key before it and what is wrong after it."""
    condition = condition_for(rule)
    for key, why in (("match", "does not fit"), ("skip", "fits")):
        for example in getattr(rule.examples, key):
            try:
                if _fits(condition, getattr(rule, condition), example) != (key == "match"):
                    yield key, example, why
            except (Unjudged, RecursionError, OverflowError):
                yield key, example, "takes too long on"


def _fits(condition: str, values: list[str], example: str) -> bool:
    event = {"project_dir": _PROJECT, "cwd": _PROJECT, "shell": "sh", "tool_kind": "shell"}
    subject = Subject({**event, "tool_input": {"command": example}}, state="", store="")
    if condition == "command":
        return subject.fitting({"command": values}) is not None
    if condition in ("prompt", "content"):
        return subject.search({condition: values}, condition)(example)
    if condition == "branch":
        return fits_name(values, example)
    path = absolute(example.replace("\\", "/"), _PROJECT)
    return bool(fitting_paths(values, [path], event, anywhere=True))

"""Make cases of the examples that an artifact's rules have."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from hubbound.artifact.manifest import Manifest
from hubbound.artifact.rule import Exemplified, Rule
from hubbound.artifact.rule_examples import condition_for
from hubbound.commands.test.cases import Case, Expectation
from hubbound.files.paths import why_unsafe

_ANSWERS: dict[str, Expectation] = {"block": "block", "ask": "ask", "say": "context"}


def example_cases(manifest: Manifest) -> Iterator[Case]:
    """Only a rule with one condition has any, and a case expects what its example decides."""
    triggers = [hook.trigger for hook in manifest.hooks]
    for rule in manifest.rules.values():
        condition = condition_for(rule)
        is_enough = [key for key in get_args(Exemplified) if getattr(rule, key)] == [condition]
        if rule.examples is None or not is_enough or condition in ("branch", "unchanged"):
            continue
        is_alone = triggers.count(rule.on) == 1
        answer = _ANSWERS.get(rule.actions[0]) if is_alone or rule.block else None
        for example in rule.examples.match:
            yield _case(rule, condition, example, answer)
        for example in rule.examples.skip:
            yield _case(rule, condition, example, "pass" if is_alone else None)


def _case(rule: Rule, condition: str, example: str, expect: Expectation | None) -> Case:
    case = Case(name=example, trigger=rule.on, expect=expect)
    if condition == "command":
        return replace(case, command=example)
    if condition == "prompt":
        return replace(case, prompt=example)
    if condition == "content":
        return replace(case, content=example)
    if why_unsafe(example):  # it is not in the project, so no such file can be made
        is_decided = condition == "paths" and rule.exists is None
        case = replace(case, expect=expect if is_decided else None)
    elif condition == "changed" or rule.exists:
        case = replace(case, files={example: ""}, git=condition == "changed")
    if condition == "changed":
        return case
    kinds = [kind for kind in rule.kinds if kind in ("write", "read")]
    return replace(case, path=example, tool=kinds[0]) if kinds else replace(case, expect=None)

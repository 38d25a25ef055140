"""Match a call against a rule's pattern, such as `docker compose down -v|--volumes`.

The manual's reference for the guards describes the patterns.
"""

from __future__ import annotations

from .calls import program_of
from .wildcards import fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .calls import Call


def is_about(pattern: str, program: str) -> bool:
    """Whether a pattern is for a program."""
    names = pattern.split(None, 1)[0].split("|")
    return any(fits(program, program_of(name)) for name in names)


def sieve_for(calls: list[Call]) -> Callable[[str], bool]:
    """A quick test that no pattern fails if it matches one of some calls."""
    names = {"*", *(name for call in calls for name in call.spellings)}
    words = {word.lower() for call in calls for word in call.args}

    def may_match(pattern: str) -> bool:
        program, first, *_ = *pattern.lower().split(None, 2), ""
        if first[:1].isalnum() and "*" not in first and words.isdisjoint(first.split("|")):
            return False
        return any(name in program for name in names)

    return may_match


def matches(pattern: str, call: Call) -> bool:
    """Whether a call of the pattern's program has its words and options."""
    terms = pattern.split()[1:]
    words = [term for term in terms if not term.startswith(("-", "!"))]
    if not _leads(words, _operands(call)):
        return False
    for term in terms:
        if term.startswith("!") and _has(call, term[1:]):
            return False
        if term.startswith("-") and not _has(call, term):
            return False
    return True


def _operands(call: Call) -> list[tuple[str, bool]]:
    """Each operand, with whether it may be the value of the option before it."""
    return [
        (word.lower(), before.startswith("-") and "=" not in before and before != "--")
        for before, word in zip(["", *call.args], call.args)
        if not word.startswith("-")
    ]


def _leads(words: list[str], operands: list[tuple[str, bool]]) -> bool:
    """Whether the operands begin with some words, leaving aside what may be an option's value."""
    if not words:
        return True
    if words[0] == "$":
        return all(may_be_value for _, may_be_value in operands)
    is_anywhere = words[0] == "..."
    wanted, *rest = words[1:] if is_anywhere and words[1:] else words
    has_passed_one = False
    for at, (operand, may_be_value) in enumerate(operands):
        is_candidate = not (has_passed_one and may_be_value)
        if is_candidate and _is_one_of(operand, wanted) and _leads(rest, operands[at + 1 :]):
            return True
        if not may_be_value and not is_anywhere:
            return False
        has_passed_one = has_passed_one or not may_be_value
    return False


def _is_one_of(word: str, choices: str) -> bool:
    return any(fits(word, choice) for choice in choices.lower().split("|"))


def _has(call: Call, term: str) -> bool:
    for choice in term.split("|"):
        option, equals, values = choice.partition("=")
        if not choice.startswith("-"):
            is_there = any(_is_one_of(word.lower(), choice) for word in call.args)
        elif equals:
            wanted = values.replace(",", "|")
            is_there = any(_is_one_of(value.lower(), wanted) for value in call.values(option))
        else:
            is_there = call.has(option)
        if is_there:
            return True
    return False

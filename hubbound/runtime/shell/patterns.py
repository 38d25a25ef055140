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
        is_plain = first[:1].isalnum() and not ("*" in first or "~" in first or "$" in first)
        if is_plain and words.isdisjoint(first.split("|")):
            return False
        return any(name in program for name in names)

    return may_match


def matches(pattern: str, call: Call) -> bool:
    """Whether a call of the pattern's program has its words and options."""
    terms = pattern.split()[1:]
    if _has_terms(call, terms):
        return True
    # A word after an option may be meant as its value.
    joined: list[str] = []
    for before, term in zip(["", *terms], terms):
        if before[:1] == "-" and not {"=", "|"} & {*before} and term[:1] not in "-!$.":
            joined[-1] += f"={term.replace('|', ',')}"
        else:
            joined.append(term)
    return joined != terms and _has_terms(call, joined)


def _has_terms(call: Call, terms: list[str]) -> bool:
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
    """Each operand, with whether it may be a setting or the value of the option before it."""
    operands = []
    for before, word in zip(["", *call.args], call.args):
        may_be_value = before.startswith("-") and "=" not in before and before != "--"
        if word == "run" and call.program in ("npm", "pnpm", "yarn", "bun"):
            may_be_value = False
        is_setting = call.program in ("make", "just", "task") and "=" in word
        if not word.startswith("-"):
            operands.append((word.lower(), may_be_value or is_setting))
    return operands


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
    return any(
        fits(word, choice) or _is_at_home(word, choice) for choice in choices.lower().split("|")
    )


def _is_at_home(word: str, choice: str) -> bool:
    """In the call, the shell has put the home folder in the place of `~` or `$HOME`."""
    start, slash, rest = choice.partition("/")
    if start not in ("~", "$home"):
        return False
    import os

    home = os.path.expanduser("~").replace(os.sep, "/").lower()
    return fits(word.rstrip("/"), (home + slash + rest).rstrip("/"))


def _has(call: Call, term: str) -> bool:
    for choice in term.split("|"):
        option, equals, values = choice.partition("=")
        if not choice.startswith("-"):
            is_there = any(_is_one_of(word.lower(), choice) for word in call.args)
        elif equals:
            wanted = values.replace(",", "|")
            is_there = any(_is_one_of(value.lower(), wanted) for value in call.values(option))
        else:
            is_there = call.has(option) or _has_otherwise(call, option)
        if is_there:
            return True
    return False


def _has_otherwise(call: Call, option: str) -> bool:
    """`-i` is also `-i.bak`, and `-rf` is also `-f -r`. A longer term is a word."""
    if call.is_cmdlet or not option[1:].isalpha() or len(option) > 4:
        return False
    if len(option) == 2:
        return any(word.startswith(f"{option}.") for word in call.args)
    return all(call.has(f"-{letter}") for letter in option[1:])

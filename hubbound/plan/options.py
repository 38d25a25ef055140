"""An artifact's options and mode: what a command asks of them, and what the receipt then says."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from hubbound.artifact.manifest import Option
from hubbound.artifact.options import in_force, value_problems
from hubbound.artifact.vocabulary import MODES, Mode, Value
from hubbound.errors import HubBoundError, Problem, suggest
from hubbound.plan.providers import Adapters, able_providers, listed_providers
from hubbound.plan.rules import order_of
from hubbound.settings.file import SettingsFile
from hubbound.source.origin import Fetched
from hubbound.store.receipt import Receipt, with_on_error
from hubbound.store.snapshot import State

#: Values by key, or words as the command line takes them: KEY=VALUE and KEY+=VALUE.
Options = Mapping[str, Value] | Sequence[str]


class Assignment(NamedTuple):
    """One change to an option."""

    key: str
    value: Any
    #: The value is text, to be read as the option's type says.
    is_text: bool = False
    appends: bool = False


class Adjustment(msgspec.Struct, frozen=True):
    """What a command asks of options and mode."""

    assignments: list[Assignment] = []
    unset: Collection[str] = ()
    mode: Mode | None = None

    def __bool__(self) -> bool:
        return bool(self.assignments or self.unset or self.mode)

    @property
    def keys(self) -> set[str]:
        """The options that it sets or unsets."""
        return {assignment.key for assignment in self.assignments}.union(self.unset)

    def part_for(self, item: Fetched, among: Collection[Fetched]) -> "Adjustment":
        """The part that is meant for one of several artifacts. A key is for those that have it."""
        foreign = declared_options(among) - declared_options([item])
        assignments = [each for each in self.assignments if each.key not in foreign]
        assignments = [each for each in assignments if not _is_anothers_rule(each, item, among)]
        unset = [key for key in self.unset if key not in foreign]
        return Adjustment(assignments, unset, self.mode)


def _is_anothers_rule(assignment: Assignment, item: Fetched, among: Collection[Fetched]) -> bool:
    """Both guards have the option `off`, but only one has the rule that a value names."""
    if len(among) < 2:
        return False
    from hubbound.artifact.guard_options import guards_with

    guards = guards_with(assignment.key, assignment.value)
    is_named = any(each.artifact.manifest.name in guards for each in among)
    return (
        is_named
        and bool(item.artifact.manifest.parts)
        and item.artifact.manifest.name not in guards
    )


class Adjusted(NamedTuple):
    """An artifact's values after an adjustment, and what is wrong with them."""

    values: dict[str, Any]
    mistakes: list[Problem]
    secrets: list[Problem]

    @property
    def problems(self) -> list[Problem]:
        """All that is wrong."""
        return self.mistakes + self.secrets


def adjustment_for(options: Options, unset: str | Sequence[str], mode: Mode | None) -> Adjustment:
    """The adjustment that a function of the API was given."""
    if mode is not None and mode not in MODES:
        raise HubBoundError(f"there is no mode called {mode}.", suggest(mode, MODES))
    if isinstance(unset, str):
        unset = [unset]
    return Adjustment(_assignments(options), list(unset), mode)


def _assignments(options: Options) -> list[Assignment]:
    if isinstance(options, Mapping):
        return [Assignment(key, value) for key, value in options.items()]
    if isinstance(options, str):
        options = [options]
    return [_parse_assignment(word) for word in options]


def _parse_assignment(word: str) -> Assignment:
    match = re.fullmatch(r"(?P<key>[^=]+?)(?P<plus>\+?)=(?P<text>.*)", word, re.DOTALL)
    if match is None:
        hint = "write KEY=VALUE, or KEY+=VALUE to add to a list."
        raise HubBoundError("an option was given without a key or without `=`.", hint)
    key = match["key"].strip()
    return Assignment(key, match["text"], is_text=True, appends=bool(match["plus"]))


def declared_options(items: Iterable[Fetched]) -> set[str]:
    """The keys of the options that any of some artifacts has."""
    return {key for item in items for key in item.artifact.manifest.options}


def adjust_values(
    receipt: Receipt, adjustment: Adjustment, start: Mapping[str, Any], stored: Mapping[str, Any]
) -> Adjusted:
    """Change the values in `start`, and check them against the receipt's options.

    A secret that is among the `stored` values already stops no command. `doctor` names it.
    """
    values = dict(start)
    mistakes = list(_unset(receipt, adjustment.unset, values))
    mistakes += _assign(receipt, adjustment.assignments, values)
    mistakes += value_problems(receipt.options, values, receipt.name)
    if receipt.source.kind == "builtin" and values != stored and not mistakes:
        from hubbound.artifact.guard_options import unknown_rules

        mistakes += unknown_rules(receipt.name, values, stored)
    return Adjusted(values, mistakes, _new_secrets(receipt, values, stored))


def _unset(receipt: Receipt, keys: Iterable[str], values: dict[str, Any]) -> Iterator[Problem]:
    for key in keys:
        if key not in values and key not in receipt.options:
            fix = suggest(key, receipt.options) or "leave it out."
            yield Problem(receipt.name, key, "there is no such option", fix)
        values.pop(key, None)


def _assign(
    receipt: Receipt, assignments: list[Assignment], values: dict[str, Any]
) -> Iterator[Problem]:
    assigned = set()
    for key, value, is_text, appends in assignments:
        option = receipt.options.get(key)
        if option and is_text:
            value = _read(option, value)
        # Setting a list twice in one command adds to it.
        extends = isinstance(value, list) and (appends or key in assigned)
        if option and appends and option.type != "list":
            yield Problem(receipt.name, key, "+= is only for a list", "write KEY=VALUE.")
        elif option and extends:
            _extend(values, key, option, value)
        else:
            values[key] = value
        assigned.add(key)


def _extend(values: dict[str, Any], key: str, option: Option, items: list[Any]) -> None:
    old = values.get(key, option.default or [])
    if isinstance(old, list):
        values[key] = old + [item for item in items if item not in old]


def _read(option: Option, text: str) -> object:
    """The value that a text stands for. One that does not fit stays text, and is refused later."""
    if option.type == "string":
        return text
    is_array = re.match(r"""\s*\[(\s*["']|.*\]\s*$)""", text, re.DOTALL)
    if option.type == "list" and not is_array:
        return [text] if text else []
    spelling = text.lower() if option.type == "boolean" else text
    try:
        return msgspec.json.decode(spelling)
    except (ValueError, RecursionError):
        return text


def _new_secrets(
    receipt: Receipt, values: Mapping[str, Any], stored: Mapping[str, Any]
) -> list[Problem]:
    new = {key: value for key, value in values.items() if stored.get(key) != value}
    if not new:
        return []
    from hubbound.artifact.secrets import secrets_among

    return list(secrets_among(receipt.name, receipt.options, new))


def with_options(
    state: State, receipt: Receipt, adjustment: Adjustment, file: SettingsFile | None = None
) -> Receipt:
    """The receipt with the values, the mode, and the other settings that it should have.

    They start from the settings file, so that no edit by hand is lost, or else from the receipt
    that is installed.
    """
    file = file or state.settings
    installed = state.receipts.get(receipt.name)
    stored = installed.values if installed else {}
    entry = file.hooks.get(receipt.name)
    start = entry.options if entry else stored
    current = entry or installed
    mode = current.mode if current else "enforce"
    on_error = current.on_error if current else None

    receipt = replace(receipt, exceptions=current.exceptions if current else True)
    if on_error != receipt.on_error:
        receipt = with_on_error(receipt, on_error)
    adjusted = adjust_values(receipt, adjustment, start, stored)
    if adjusted.problems:
        raise _refusal(state, file, receipt, adjustment.keys, adjusted)
    order = order_of(state, receipt.name) if receipt.is_rule else 0
    return replace(receipt, values=adjusted.values, mode=adjustment.mode or mode, order=order)


def options_refused(receipt: Receipt, hint: str, problems: list[Problem]) -> HubBoundError:
    """The error for values that an artifact cannot have."""
    message = f"the options of {receipt.name} {receipt.version} are refused."
    return HubBoundError(message, hint, problems)


def _refusal(
    state: State, file: SettingsFile, receipt: Receipt, given: set[str], adjusted: Adjusted
) -> HubBoundError:
    """The error, with a hint that fits where the wrong values came from."""
    name = receipt.name
    problems = adjusted.problems
    installed = state.receipts.get(name)
    is_installed = installed is not None and installed.digest == receipt.digest
    is_file_wrong = name in file.hooks and any(problem.key not in given for problem in problems)

    hint = f"add `--set KEY=VALUE` or `--unset KEY` to `hubbound install{state.store.flag}`."
    if is_file_wrong and is_installed:
        hint = f"correct {file.name}. For a newer version's option: `hubbound upgrade {name}`."
    elif is_file_wrong:
        hint = f"correct {file.name}, or {hint}"
    elif given and not adjusted.mistakes:
        hint = "leave the secret out, and set it in the agent's environment."
    elif given and is_installed:
        hint = f"`hubbound config {name}` lists them, and `hubbound upgrade {name}` may bring more."
    elif given:
        hint = "`hubbound show` with the same source lists them."
    if is_file_wrong:
        problems = [_located(problem, given, file, name) for problem in problems]
    return options_refused(receipt, hint, problems)


def _located(problem: Problem, given: set[str], file: SettingsFile, name: str) -> Problem:
    """The problem with its place in the settings file, unless the command gave that value."""
    if problem.key in given:
        return problem
    key = f"hooks.{name}.options.{problem.key}"
    return replace(problem, file=file.place(key), key=key)


def as_listed(state: State, adapters: Adapters, receipt: Receipt, file: SettingsFile) -> Receipt:
    """The receipt with the providers, options and mode that a settings file gives its artifact."""
    name = receipt.name
    listed = listed_providers(state, adapters, name, file)
    providers = able_providers(adapters, state.store.scope, listed, receipt.content)
    if listed and not providers:
        place = file.place(f"{file.table_of(name)}.providers")
        message = f"{place}: none of these providers can run {name}."
        raise HubBoundError(message, f"see why with `hubbound show {name}`.")
    wanted = with_options(state, receipt, Adjustment(), file)
    if have_same_values(wanted, receipt):
        wanted = replace(wanted, values=receipt.values)
    return replace(wanted, providers=providers or receipt.providers)


def have_same_values(one: Receipt, other: Receipt) -> bool:
    """Whether the hooks would get the same values, be they set or defaults."""
    return in_force(one.options, one.values) == in_force(other.options, other.values)

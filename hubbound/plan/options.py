"""What a command asks of an artifact's options and mode."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from hubbound.artifact.manifest import MODES, Mode, OnError, Option, Value
from hubbound.artifact.options import in_force, value_problems
from hubbound.errors import HubBoundError, Problem, suggest
from hubbound.plan.providers import Adapters, able_providers, listed_providers
from hubbound.settings.file import SettingsFile
from hubbound.store.receipt import Receipt, with_on_error
from hubbound.store.snapshot import State

#: Values by key, or words as the command line takes them: KEY=VALUE and KEY+=VALUE.
Options = Mapping[str, Value] | Sequence[str]


class Assignment(NamedTuple):
    """One change to an option."""

    key: str
    value: Any
    #: It is text, to be read as the option's type says.
    is_typed: bool = False
    appends: bool = False


class Adjustment(msgspec.Struct, frozen=True):
    """What a command asks of options and mode."""

    assignments: list[Assignment] = []
    unset: Collection[str] = ()
    mode: Mode | None = None

    def __bool__(self) -> bool:
        return bool(self.assignments or self.unset or self.mode)

    def without(self, keys: Collection[str]) -> "Adjustment":
        """The part that is not about some keys."""
        assignments = [each for each in self.assignments if each.key not in keys]
        return Adjustment(assignments, [key for key in self.unset if key not in keys], self.mode)


def adjustment_for(options: Options, unset: str | Sequence[str], mode: Mode | None) -> Adjustment:
    """Read what a function of the API was given."""
    if mode is not None and mode not in MODES:
        raise HubBoundError(f"there is no mode called {mode}.", suggest(mode, MODES))
    keys = [unset] if isinstance(unset, str) else list(unset)
    if isinstance(options, Mapping):
        return Adjustment([Assignment(key, value) for key, value in options.items()], keys, mode)
    if isinstance(options, str):
        options = [options]
    assignments = []
    for word in options:
        parts = re.fullmatch(r"([^=]+?)(\+?)=(.*)", word, re.DOTALL)
        if parts is None:
            hint = "write KEY=VALUE, or KEY+=VALUE to add to a list."
            raise HubBoundError("an option was given without a key or without `=`.", hint)
        assignments.append(Assignment(parts[1].strip(), parts[3], True, bool(parts[2])))
    return Adjustment(assignments, keys, mode)


def apply_adjustment(
    adjustment: Adjustment, receipt: Receipt, values: dict[str, Any]
) -> Iterator[Problem]:
    """Change an artifact's values in place, and say what cannot be done."""
    for key in adjustment.unset:
        if key not in values and key not in receipt.options:
            fix = suggest(key, receipt.options) or "leave it out."
            yield Problem(receipt.name, key, "there is no such option", fix)
        values.pop(key, None)
    seen = set()
    for key, value, is_typed, appends in adjustment.assignments:
        option = receipt.options.get(key)
        if option and is_typed:
            value = _read(option, value)
        if option and appends and option.type != "list":
            yield Problem(receipt.name, key, "+= is only for a list", "write KEY=VALUE.")
        elif option and isinstance(value, list) and (appends or key in seen):
            old = values.get(key, option.default or [])
            if isinstance(old, list):
                values[key] = old + [item for item in value if item not in old]
        else:
            values[key] = value
        seen.add(key)


def _read(option: Option, text: str) -> object:
    """Text that does not fit stays as it is, and is then refused for its type."""
    if option.type == "string":
        return text
    is_array = re.match(r"""\s*\[(\s*["']|.*\]\s*$)""", text, re.DOTALL)
    if option.type == "list" and not is_array:
        return [text] if text else []
    try:
        return msgspec.json.decode(text.lower() if option.type == "boolean" else text)
    except (ValueError, RecursionError):
        return text


def tuned(
    state: State, receipt: Receipt, adjustment: Adjustment, file: SettingsFile | None = None
) -> Receipt:
    """A receipt with the values, mode and `on_error` that it should have, or else an error."""
    name = receipt.name
    file = file or state.settings
    values, mode, on_error = _current(state, file, name)
    if on_error != receipt.on_error:
        receipt = with_on_error(receipt, on_error)
    problems = list(apply_adjustment(adjustment, receipt, values))
    problems += value_problems(receipt.options, values, name)
    secrets = _new_secrets(state, receipt, values)
    problems += secrets
    if not problems:
        return replace(receipt, values=values, mode=adjustment.mode or mode)
    given = {*adjustment.unset, *(each.key for each in adjustment.assignments)}
    hint = f"add `--set KEY=VALUE` or `--unset KEY` to `hubbound install{state.store.flag}`."
    if name in file.hooks and not given.issuperset(problem.key for problem in problems):
        hint = f"correct {file.name}, or {hint}"
        if name in state.receipts and state.receipts[name].digest == receipt.digest:
            hint = f"correct {file.name}. For a newer version's option: `hubbound upgrade {name}`."
        problems = [p if p.key in given else _located(file, name, p) for p in problems]
    elif given and problems == secrets:
        hint = "leave the secret out, and set it in the agent's environment."
    elif given and name in state.receipts and state.receipts[name].digest == receipt.digest:
        hint = f"`hubbound config {name}` lists them, and `hubbound upgrade {name}` may bring more."
    elif given:
        hint = "`hubbound show` with the same source lists them."
    raise HubBoundError(f"the options of {name} {receipt.version} are refused.", hint, problems)


def as_listed(state: State, adapters: Adapters, receipt: Receipt, file: SettingsFile) -> Receipt:
    """A receipt with the providers, options and mode that a settings file gives its artifact."""
    listed = listed_providers(state, adapters, receipt.name, file)
    providers = able_providers(state, adapters, listed, receipt.content)
    if listed and not providers:
        place = file.place(f"hooks.{receipt.name}.providers")
        message = f"{place}: none of these providers can run {receipt.name}."
        raise HubBoundError(message, f"see why with `hubbound show {receipt.name}`.")
    wanted = tuned(state, receipt, Adjustment(), file)
    if in_force(receipt.options, wanted.values) == in_force(receipt.options, receipt.values):
        wanted = replace(wanted, values=receipt.values)
    return replace(wanted, providers=providers or receipt.providers)


def _current(
    state: State, file: SettingsFile, name: str
) -> tuple[dict[str, Any], Mode, OnError | None]:
    """The settings file comes before the receipt, so that no edit by hand is lost."""
    if entry := file.hooks.get(name):
        return dict(entry.options), entry.mode, entry.on_error
    if receipt := state.receipts.get(name):
        return dict(receipt.values), receipt.mode, receipt.on_error
    return {}, "enforce", None


def _new_secrets(state: State, receipt: Receipt, values: Mapping[str, Any]) -> list[Problem]:
    """A value that is stored already stops no command. `doctor` names it."""
    old = state.receipts[receipt.name].values if receipt.name in state.receipts else {}
    new = {key: value for key, value in values.items() if old.get(key) != value}
    if not new:
        return []
    from hubbound.artifact.secrets import secrets_among

    return list(secrets_among(receipt.name, receipt.options, new))


def _located(file: SettingsFile, name: str, problem: Problem) -> Problem:
    key = f"hooks.{name}.options.{problem.key}"
    return replace(problem, file=file.place(key), key=key)

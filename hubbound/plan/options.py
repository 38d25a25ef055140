"""What a command asks of an artifact's options and mode."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from hubbound.artifact.manifest import MODES, Mode, Option, Value
from hubbound.errors import HubBoundError, Problem, suggest
from hubbound.store.receipt import Receipt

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

"""What an option's declaration and its values must satisfy."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from hubbound.artifact.manifest import Option
from hubbound.artifact.vocabulary import Value
from hubbound.errors import Problem, suggest
from hubbound.files.values import as_list
from hubbound.runtime.hooks.options import variable_for

#: Each value must fit into an environment variable, beside all the others.
MAX_BYTES = 64_000
_EXPECTED = {
    "string": "a string",
    "number": "a number",
    "boolean": "true or false",
    "list": "a list of strings",
}
_FIXES = {"list": 'correct the value, as in ["one", "two"].'}


def in_force(options: Mapping[str, Option], values: Mapping[str, Any]) -> dict[str, Value]:
    """The value that a hook gets for each option."""
    defaults = {key: option.default for key, option in options.items()}
    merged = defaults | dict(values)
    return {key: value for key, value in merged.items() if value is not None}


def shown(value: object) -> str:
    """A value as a message gives it."""
    return json.dumps(value, ensure_ascii=False, default=str)


def value_problems(
    options: Mapping[str, Option], values: Mapping[str, Any], file: str
) -> Iterator[Problem]:
    """Keys that are not declared, values that do not fit, and required options that are not set."""
    for key, value in values.items():
        if key not in options:
            fix = suggest(key, options) or "remove it: this version has no options."
            yield Problem(file, key, "there is no such option", fix)
        elif why := misfit(options[key], value):
            yield Problem(file, key, why, _FIXES.get(options[key].type, "correct the value."))
    for key, option in options.items():
        if option.default is None and key not in values:
            fix = f"set it to {_EXPECTED[option.type]}. {option.description}".strip()
            yield Problem(file, key, "this required option is not set", fix)


def misfit(option: Option, value: Any) -> str:
    """Why a value cannot be an option's, or nothing. It is not repeated: it may be a secret."""
    if not _has_type(value, option.type):
        return f"it must be {_EXPECTED[option.type]}"
    items = as_list(value)
    if option.choices and any(item not in option.choices for item in items):
        return f"it must be among {', '.join(map(shown, option.choices))}"
    if isinstance(value, list) and any("\n" in item for item in value):
        return "an item holds a line break, and a hook gets the items one a line"
    text = "\n".join(map(str, items))
    if "\0" in text:
        return "it holds a NUL, which no variable can"
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        return "it is not UTF-8"
    if size > MAX_BYTES:
        return f"it is longer than {MAX_BYTES:,} bytes"
    return ""


def _has_type(value: object, kind: str) -> bool:
    if isinstance(value, bool):
        return kind == "boolean"
    if isinstance(value, int):
        return kind == "number" and value.bit_length() < 64  # TOML holds no more
    if isinstance(value, float):
        return kind == "number" and math.isfinite(value)
    if isinstance(value, list):
        return kind == "list" and all(isinstance(item, str) for item in value)
    return kind == "string" and isinstance(value, str)


def declaration_problems(options: Mapping[str, Option], file: str) -> Iterator[Problem]:
    """Defaults and choices that do not fit their option, and names that share a variable."""
    owners: dict[str, str] = {}
    for key, option in options.items():
        place = f"options.{key}"
        owner = owners.setdefault(variable_for(key), key)
        if owner != key:
            message = f"it and {owner} would both be {variable_for(key)}"
            yield Problem(file, place, message, "rename one of them.")
        if option.default is not None and (why := misfit(option, option.default)):
            yield Problem(file, f"{place}.default", why, "correct the default.")
        kind = "string" if option.type == "list" else option.type
        if not all(_has_type(choice, kind) for choice in option.choices):
            message = f"each must be {_EXPECTED[kind]}"
            yield Problem(file, f"{place}.choices", message, "correct or remove the choices.")

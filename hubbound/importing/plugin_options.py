"""A Claude plugin's `userConfig` as an artifact's options."""

import re
from typing import Any, Literal

from hubbound.artifact.manifest import Option
from hubbound.artifact.options import misfit
from hubbound.files.values import table_at


def variable_of(key: str) -> str:
    """Where a plugin's script finds a value."""
    return "CLAUDE_PLUGIN_OPTION_" + re.sub(r"\W", "_", key, flags=re.ASCII).upper()


def options_of(fields: object) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """The options, and a note for each field that differs from the plugin's."""
    options = {}
    notes = []
    for key, field in table_at(fields).items():
        if not isinstance(field, dict):
            continue
        elsewhere = f"set {variable_of(key)} in the agent's environment"
        if field.get("sensitive") is True:
            notes.append(f"its option {key} is a secret, which no store holds: {elsewhere}")
        elif not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", key):
            notes.append(f"no option can be called {key}: {elsewhere}")
        else:
            options[key] = _option(field)
            given = field.get("default")
            if given is not None and options[key].get("default") not in (given, [given]):
                notes.append(f"the default of its option {key} does not fit its type")
    return options, notes


def _option(field: dict[str, Any]) -> dict[str, Any]:
    kind = _type_of(field)
    choices = _choices_of(field, kind)
    default = field.get("default")
    if kind == "list" and isinstance(default, str):
        default = [default]
    is_optional = field.get("required") is not True
    option: dict[str, Any] = {"type": kind}
    if default is not None and not misfit(Option(kind, choices=list(choices)), default):
        option["default"] = default
    elif is_optional and kind == "list":
        option["default"] = []
    elif is_optional:
        # The script finds no variable until it is set, and only a string can be empty.
        option.update(type="string", default="")
        if kind == "boolean":
            choices = ["true", "false"]
        if choices:
            choices.append("")
    if choices:
        option["choices"] = choices
    if description := field.get("description") or field.get("title"):
        option["description"] = str(description)[:1000]
    return option


def _type_of(field: dict[str, Any]) -> Literal["string", "number", "boolean", "list"]:
    if field.get("multiple") is True:
        return "list"
    if field.get("type") == "number":
        return "number"
    if field.get("type") == "boolean":
        return "boolean"
    return "string"


def _choices_of(field: dict[str, Any], kind: str) -> list[str]:
    given = field.get("options")
    if kind in ("number", "boolean") or not isinstance(given, list):
        return []
    return [choice for choice in given if isinstance(choice, str)]

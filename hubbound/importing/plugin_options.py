"""A Claude plugin's `userConfig` as an artifact's options."""

import re
from typing import Any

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
    option: dict[str, Any] = {"type": "string"}
    if field.get("multiple") is True:
        option["type"] = "list"
    elif field.get("type") in ("number", "boolean"):
        option["type"] = field["type"]
    default = field.get("default")
    if option["type"] == "list" and isinstance(default, str):
        default = [default]
    choices = field.get("options")
    if option["type"] in ("number", "boolean") or not isinstance(choices, list):
        choices = []
    choices = [choice for choice in choices if isinstance(choice, str)]
    if default is not None and not misfit(Option(option["type"], choices=choices), default):
        option["default"] = default
    elif field.get("required") is not True and option["type"] == "list":
        option["default"] = []
    elif field.get("required") is not True:
        # The script finds no variable until it is set, and only a string can be empty.
        if option["type"] == "boolean":
            choices = ["true", "false"]
        option.update(type="string", default="")
        if choices:
            choices.append("")
    if choices:
        option["choices"] = choices
    if description := field.get("description") or field.get("title"):
        option["description"] = str(description)[:1000]
    return option

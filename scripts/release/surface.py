"""Describe the installed HubBound's API, commands and JSON output as plain data."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import click

from hubbound import api
from hubbound.cli.root import hubbound


def parameters_of(function: Callable[..., Any]) -> list[str]:
    """A function's parameters, each with its kind and default."""
    described = []
    for parameter in inspect.signature(function).parameters.values():
        text = f"{parameter.kind.description} {parameter.name}"
        if parameter.default is not parameter.empty:
            text += f" = {parameter.default!r}"
        described.append(text)
    return described


def functions() -> dict[str, list[str]]:
    """Each function of `hubbound.api`."""
    exported = {name: getattr(api, name) for name in api.__all__}
    return {
        name: parameters_of(value) for name, value in exported.items() if inspect.isfunction(value)
    }


def commands(command: click.Command = hubbound, path: str = "hubbound") -> dict[str, list[str]]:
    """Each command's arguments, flags and choices."""
    words = []
    for parameter in command.params:
        words += parameter.opts
        if isinstance(parameter.type, click.Choice):
            words += [f"{parameter.opts[0]}={choice}" for choice in parameter.type.choices]
    found = {path: words}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            inner = command.get_command(context, name)
            assert inner is not None
            found |= commands(inner, f"{path} {name}")
    return found


def json_keys(value: object, prefix: str = "") -> Iterator[str]:
    """The path of every key in a command's JSON output."""
    if isinstance(value, list):
        for item in value:
            yield from json_keys(item, f"{prefix}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            # Which triggers a provider skips is a fact about the agent, not a key of the output.
            if key != "skipped" or not isinstance(item, dict):
                yield from json_keys(item, f"{prefix}.{key}")
            yield f"{prefix}.{key}"

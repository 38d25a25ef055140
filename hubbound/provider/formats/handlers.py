"""Find the handlers in a JSON config."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document, KeyPath
from hubbound.files.text import decode, read_bytes
from hubbound.machine import Machine
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.launcher import is_any_launcher


class Handler(NamedTuple):
    """One handler in a config. In a flat layout it is its own group."""

    event: str
    path: KeyPath
    group_path: KeyPath
    value: dict[str, Any]
    group: dict[str, Any]


def events_path(config_file: ConfigFile) -> tuple[str, ...]:
    """The path of the object that holds the events."""
    if config_file.facts.key:
        return (config_file.facts.key,)
    return ()


def handlers(document: Document, base: KeyPath) -> Iterator[Handler]:
    """Every handler of either layout, passing over whatever has another shape."""
    events = document.get(base)
    if not isinstance(events, dict):
        return
    for event, groups in events.items():
        if not isinstance(groups, list):
            continue
        for index, group in enumerate(groups):
            if isinstance(group, dict):
                yield from _in_group(event, (*base, event, index), group)


def _in_group(event: str, path: KeyPath, group: dict[str, Any]) -> Iterator[Handler]:
    if not isinstance(group.get("hooks"), list):
        yield Handler(event, path, path, group, group)
        return
    for position, handler in enumerate(group["hooks"]):
        if isinstance(handler, dict):
            yield Handler(event, (*path, "hooks", position), path, handler, group)


def our_handlers(config_file: ConfigFile, document: Document) -> list[tuple[str, Handler]]:
    """The handlers that are this store's registrations, each with its trigger."""
    ours = []
    for handler in handlers(document, events_path(config_file)):
        command = handler.value.get(config_file.adapter.config.command_key)
        if trigger := config_file.launcher.trigger_of(command):
            ours.append((trigger, handler))
    return ours


def windows_key(config_file: ConfigFile) -> str:
    """The key under which a handler may have a command for Windows alone."""
    windows = config_file.adapter.windows
    return windows.key if windows else ""


def has_foreign_windows_command(config_file: ConfigFile, trigger: str, handler: Handler) -> bool:
    """Whether the user has given one of our handlers a command of their own for Windows."""
    key = windows_key(config_file)
    if not key or key not in handler.value:
        return False
    posix = handler.value[config_file.adapter.config.command_key]
    return not config_file.launcher.wrote(handler.value[key], trigger, posix)


def foreign_commands(config_file: ConfigFile, document: Document) -> list[str]:
    """The commands in a config that are not HubBound's."""
    commands = []
    for handler in handlers(document, events_path(config_file)):
        for key in (config_file.adapter.config.command_key, "command"):
            command = handler.value.get(key)
            if isinstance(command, str) and not is_any_launcher(command):
                commands.append(command)
    return list(dict.fromkeys(commands))


def open_config(path: Path, machine: Machine) -> Document:
    """A config file, which is empty when it is missing. One that does not parse is an error."""
    name = machine.show(path)
    return Document(decode(read_bytes(path) or b"", name), name)


def readable_config(path: Path, machine: Machine) -> Document:
    """A config file as an agent has it that drops one which does not parse."""
    try:
        return open_config(path, machine)
    except HubBoundError:
        return Document("", machine.show(path))


def commands_in(path: Path, machine: Machine) -> list[str]:
    """Everybody's commands in a file whose events are at the root or under "hooks"."""
    document = readable_config(path, machine)
    found = [*handlers(document, ()), *handlers(document, ("hooks",))]
    return list(dict.fromkeys(str(handler.value.get("command", "")) for handler in found))

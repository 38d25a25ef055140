"""Find the handlers in a JSON config."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document, KeyPath
from hubbound.files.text import decode, read_bytes
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.launcher import is_any_launcher
from hubbound.runtime.contract import TOOL_TRIGGERS

#: In the list layout, the object in an entry that holds its type and its command.
ACTION = "action"


class Handler(NamedTuple):
    """One handler in a config. In a flat layout and in a list it is its own group."""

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


def has_groups(adapter: Adapter, event: str) -> bool:
    """Whether the handlers of a native event stand in groups, each with a matcher."""
    if adapter.config.layout == "named":
        triggers = [trigger for trigger, each in adapter.events.items() if each.name == event]
        return any(trigger in TOOL_TRIGGERS for trigger in triggers)
    return adapter.config.layout == "grouped"


def handlers_in(config_file: ConfigFile, document: Document) -> Iterator[Handler]:
    """Every handler under a config's key."""
    config = config_file.adapter.config
    if config.layout == "list":
        base = events_path(config_file)
        return handlers_in_list(document.get(base), base, config.event_key)
    return handlers(document, events_path(config_file))


def handlers_in_list(entries: object, base: KeyPath, event_key: str) -> Iterator[Handler]:
    """Each entry as a flat handler, with the keys of its action among its own."""
    for index, entry in enumerate(entries if isinstance(entries, list) else []):
        if isinstance(entry, dict) and isinstance(entry.get(ACTION), dict):
            value = {key: item for key, item in entry.items() if key not in (ACTION, event_key)}
            value |= entry[ACTION]
            yield Handler(str(entry.get(event_key)), (*base, index), (*base, index), value, value)


def handlers(document: Document, base: KeyPath) -> Iterator[Handler]:
    """Every handler under its event, in a group or not, passing over whatever has another shape."""
    return handlers_under(document.get(base), base)


def handlers_under(events: object, base: KeyPath) -> Iterator[Handler]:
    """The same for the value at `base`, in whichever language it was written."""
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
    for handler in handlers_in(config_file, document):
        command = handler.value.get(config_file.adapter.config.command_key)
        if trigger := config_file.launcher.trigger_of(command):
            ours.append((trigger, handler))
    return ours


def matcher_of(config_file: ConfigFile, handler: Handler) -> str | None:
    """The matcher that keeps a handler to some tools, if there is one."""
    matcher: str | None = handler.group.get("matcher")
    match_all = config_file.adapter.config.match_all
    return None if match_all and matcher == match_all else matcher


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
    for handler in handlers_in(config_file, document):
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

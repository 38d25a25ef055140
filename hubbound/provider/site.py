"""One provider's config file in one scope, and the handlers in it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from hubbound.files.jsontext import Document, KeyPath
from hubbound.files.text import decode, read_bytes
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Scope, ScopeFile
from hubbound.provider.command import Launcher


class Site(msgspec.Struct, frozen=True):
    """Where a store registers with a provider."""

    adapter: Adapter
    scope: Scope
    path: Path
    launcher: Launcher
    machine: Machine

    @property
    def file(self) -> ScopeFile:
        """The adapter's facts about this file."""
        return self.adapter.scopes[self.scope]

    @property
    def base(self) -> KeyPath:
        """The path of the object that holds the events."""
        return (self.file.key,) if self.file.key else ()

    @property
    def name(self) -> str:
        """The file, as shown to the user."""
        return self.machine.show(self.path)


class Finding(msgspec.Struct, frozen=True):
    """Something about a provider's set-up that the user should know.

    A `fault` keeps hooks from running, and `waiting` does until the user takes a step: both make
    an install limited. A `note` does not.
    """

    provider: str
    level: Literal["fault", "waiting", "note"]
    message: str
    fix: str = ""
    #: The one trigger that it concerns, if not all.
    trigger: str = ""


class Handler(NamedTuple):
    """One handler in a config. In a flat layout it is its own group."""

    event: str
    path: KeyPath
    group_path: KeyPath
    value: dict[str, Any]
    group: dict[str, Any]


def handlers(document: Document, base: KeyPath) -> Iterator[Handler]:
    """Every handler of either layout, passing over whatever has another shape."""
    events = document.get(base)
    for event, groups in events.items() if isinstance(events, dict) else ():
        for index, group in enumerate(groups if isinstance(groups, list) else ()):
            path = (*base, event, index)
            if not isinstance(group, dict):
                continue
            if not isinstance(group.get("hooks"), list):
                yield Handler(event, path, path, group, group)
                continue
            for position, handler in enumerate(group["hooks"]):
                if isinstance(handler, dict):
                    yield Handler(event, (*path, "hooks", position), path, handler, group)


def our_handlers(site: Site, document: Document) -> list[tuple[str, Handler]]:
    """The handlers that are this store's registrations, each with its trigger."""
    key = site.adapter.config.command_key
    found = ((site.launcher.trigger_of(h.value.get(key)), h) for h in handlers(document, site.base))
    return [(trigger, handler) for trigger, handler in found if trigger]


def open_config(path: Path, machine: Machine) -> Document:
    """A config file, which is empty when it is missing. One that does not parse is an error."""
    name = machine.show(path)
    return Document(decode(read_bytes(path) or b"", name), name)

"""A hook while it is being judged, and the file that it comes from."""

import os
import shlex
from pathlib import Path
from typing import Any

import msgspec

from hubbound.commands.scan.report import FoundProblem, Kind
from hubbound.errors import HubBoundError
from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Loaded
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.formats.handlers import Handler
from hubbound.provider.launcher import Launcher
from hubbound.provider.plugin_manifest import Plugin
from hubbound.store.receipt import Receipt
from hubbound.store.store import Store

NO_HANDLER = Handler("", (), (), {}, {})


class Source(msgspec.Struct, frozen=True):
    """A file or a folder that an agent takes hooks from."""

    adapter: Adapter
    loaded: Loaded
    path: Path
    machine: Machine
    #: The folder that the agent takes for the project. There is none in the home folder.
    project: Path | None
    #: The adapter whose file it is. Mostly that is the agent's own.
    owner: Adapter
    plugin: Plugin | None = None
    #: Hooks that stand in a plugin's manifest.
    inline: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        """The file, as shown to the user."""
        return self.machine.show(self.path)

    @property
    def is_borrowed(self) -> bool:
        """Whether it is another agent's file."""
        return self.owner is not self.adapter

    @property
    def is_settings(self) -> bool:
        """Whether it is one of the agent's own configs, whose rules its adapter has."""
        is_other = self.is_borrowed or self.plugin or self.loaded.loose
        return self.loaded.holds == "config" and not is_other

    @property
    def config(self) -> ConfigFile:
        """The file as the checks of an install take it. They need no store."""
        scope = self.loaded.like or self.loaded.scope
        launcher = Launcher(self.owner.name, ("",))
        config = ConfigFile(self.owner, scope, self.path, launcher, self.machine, self.path)
        return config if self.loaded.key is None else config.with_key(self.loaded.key)

    def problem(self, kind: Kind, message: str, fix: str) -> FoundProblem:
        """A problem in this file."""
        return FoundProblem(self.adapter.name, self.loaded.scope, self.name, kind, message, fix)

    def unreadable(self, error: HubBoundError | OSError) -> FoundProblem:
        """The problem of a file that cannot be read."""
        if isinstance(error, OSError):
            message = f"{self.name} cannot be read: {error.strerror}"
            return self.problem("unreadable", message, "correct its permissions, or remove it")
        message = error.cause.replace(str(self.path), self.name).rstrip(".")
        fix = error.hint.rstrip(".").replace(", then run the same command again", "")
        return self.problem("unreadable", message, fix.replace("fix it", "correct or remove it"))


class Entry(msgspec.Struct):
    """One hook in a source."""

    source: Source
    event: str
    type: str
    command: str
    matcher: str = ""
    handler: Handler = NO_HANDLER
    #: Why the agent does not run it.
    off: str = ""
    #: If HubBound installed it: its artifact, and its store unless that is a plugin's.
    receipt: Receipt | None = None
    store: Store | None = None

    def text(self, key: str) -> str:
        """A key of its handler, if that holds text."""
        return text_at(self.handler.value, key)


def typed(path: Path, machine: Machine) -> str:
    """A path as a word of a command that the user types in the working folder."""
    if machine.project and path.is_relative_to(machine.project):
        relative = Path(os.path.relpath(path, os.path.realpath(machine.cwd))).as_posix()
        return shlex.quote(f"./{relative}" if relative.startswith("-") else relative)
    if path.is_relative_to(machine.home):
        return f"~/{shlex.quote(path.relative_to(machine.home).as_posix())}"
    return shlex.quote(path.as_posix())

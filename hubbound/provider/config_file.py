"""One provider's config file in one scope."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Scope, ScopeFile
from hubbound.provider.launcher import Launcher
from hubbound.provider.registration import Registration


class ConfigFile(msgspec.Struct, frozen=True):
    """Where a store registers with a provider."""

    adapter: Adapter
    scope: Scope
    path: Path
    launcher: Launcher
    machine: Machine
    store: Path
    #: Whether the project is a package inside a larger repository.
    is_nested: bool = False
    #: In a linked worktree, the same file in the main checkout.
    in_main: Path | None = None

    @property
    def path_read(self) -> Path:
        """The copy of the file that the agent reads."""
        return self.in_main if self.in_main and self.facts.in_worktree == "main" else self.path

    @property
    def facts(self) -> ScopeFile:
        """The adapter's facts about this file."""
        return self.adapter.scopes[self.scope]

    @property
    def name(self) -> str:
        """The file, as shown to the user."""
        return self.machine.show(self.path)

    def with_key(self, key: str) -> "ConfigFile":
        """The same file, with its events under another key."""
        scopes = {**self.adapter.scopes, self.scope: replace(self.facts, key=key)}
        return replace(self, adapter=replace(self.adapter, scopes=scopes))


class Share(NamedTuple):
    """One of the files that a config is spread over, with the registrations that belong there."""

    file: ConfigFile
    wanted: list[Registration]

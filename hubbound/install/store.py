"""Where one scope keeps its artifacts, and the configs that point at them."""

import os
from pathlib import Path
from typing import Self

import msgspec

from hubbound.errors import HubBoundError, suggest
from hubbound.machine import Machine
from hubbound.provider.adapter import SCOPES, Adapter, Scope
from hubbound.provider.catalog import user_folder
from hubbound.provider.command import project_launcher, user_launcher
from hubbound.provider.site import Site

#: Holds what a command needs to finish after a crash. It is made first and removed last.
PENDING = "pending"
_PLACES = {"project": ".hubbound", "local": ".hubbound/local"}


def scopes_here(machine: Machine, scope: Scope | None) -> list[Scope]:
    """The given scope, or else all that apply here."""
    return [scope] if scope else [s for s in SCOPES if s == "user" or machine.project]


class Store(msgspec.Struct, frozen=True):
    """The managed directory of one scope."""

    machine: Machine
    scope: Scope
    path: Path
    #: The project root, or None in user scope.
    project: Path | None
    #: The top of the git repository that the project is in.
    git_top: Path | None = None

    @classmethod
    def of(cls, machine: Machine, scope: Scope) -> Self:
        """A scope's store, whether or not it exists yet."""
        if scope not in SCOPES:
            raise HubBoundError(f"there is no scope called {scope}.", suggest(scope, SCOPES))
        if scope == "user":
            return cls(machine, scope, machine.data, None)
        project = machine.project
        if project is None:
            raise HubBoundError(
                "the home folder is not a project.", "go to a project, or use --scope user."
            )
        if not project.is_dir():
            raise HubBoundError(f"the project folder {project} does not exist.", "create it.")
        for place in (".hubbound", _PLACES[scope]):
            if (project / place).is_symlink():
                hint = "a project's store must be a real folder inside it: remove the link."
                raise HubBoundError(f"{place} is a link.", hint)
        home = machine.home.resolve()
        tops = (f for f in (project, *project.parents) if f != home and os.path.exists(f / ".git"))
        return cls(machine, scope, project / _PLACES[scope], project, next(tops, None))

    @classmethod
    def every(cls, machine: Machine, scope: Scope | None = None) -> list[Self]:
        """One scope's store, or those of all the scopes that apply here."""
        return [cls.of(machine, each) for each in scopes_here(machine, scope)]

    @property
    def is_nested(self) -> bool:
        """Whether the project is a package inside a larger repository."""
        return self.git_top is not None and self.git_top != self.project

    @property
    def flag(self) -> str:
        """What a command in a hint needs, to mean this store."""
        return "" if self.scope == "project" else f" --scope {self.scope}"

    def site(self, adapter: Adapter) -> Site:
        """Where this store registers with a provider that has a file for its scope."""
        file = adapter.scopes[self.scope]
        if self.project is None:
            path = user_folder(adapter, self.machine) / file.file
            launcher = user_launcher(adapter.name, self.path, self.machine)
        else:
            path = self.project / file.file
            prefix = f"{self.project.relative_to(self.git_top)}/" if self.git_top else "./"
            launcher = project_launcher(
                adapter.name, file, _PLACES[self.scope], prefix.removeprefix("./")
            )
        return Site(adapter, self.scope, path, launcher, self.machine)

    def key_of(self, path: Path) -> str:
        """A path as the store's notes hold it: relative to the project, or else to home."""
        base = self.project or self.machine.home
        return "." if path == base else str(path).removeprefix(f"{str(base).rstrip('/')}/")

    def path_of(self, key: str) -> Path:
        """The inverse of `key_of`."""
        return (self.project or self.machine.home) / key

    def real(self, config: Path) -> Path:
        """The file behind a config's links. In a project it must be inside the project."""
        real = Path(os.path.realpath(config))
        if self.project and (
            not real.is_relative_to(self.project) or ".git" in real.relative_to(self.project).parts
        ):
            raise HubBoundError(
                f"{self.machine.show(config)} links out of the project, to {real}.",
                "replace the link with a file, or use --scope user.",
            )
        return real

"""The registries that this user knows, each behind its signers and the cache."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hubbound.errors import HubBoundError, suggest
from hubbound.machine import Machine
from hubbound.registry.folder import FolderRegistry
from hubbound.registry.index import Index, Registry, Unreachable
from hubbound.registry.locations import as_path, is_git, is_path, with_slashes
from hubbound.registry.urls import without_credentials
from hubbound.runtime.paths import is_absolute
from hubbound.settings.file import SettingsFile, own_settings
from hubbound.settings.model import DEFAULT, token_variable

if TYPE_CHECKING:
    from hubbound.registry.last_known import LastKnown


class Known:
    """A registry with the name, if any, and the signers that it was given."""

    def __init__(self, machine: Machine, name: str, location: str, signers: list[str]) -> None:
        self.machine = machine
        self.name = name
        self.signers = signers
        self.given = location
        self.location = without_credentials(location)
        self.label = name or self.location
        self.kind = _kind(location)
        self.is_remote = self.kind != "folder"
        #: The name under which the user gave it a token. A team file cannot choose it.
        self.token_name = name
        #: A release needs a signature from each of these: the team's signers and the user's.
        self.signer_sets = [signers] if signers else []

    @cached_property
    def backend(self) -> Registry:
        """Each kind is imported when needed: urllib3 is slow to load."""
        machine = self.machine
        location = self.given
        if self.kind == "oci":
            from hubbound.registry.oci import OciRegistry

            return OciRegistry(location, machine)
        if self.kind == "git":
            from hubbound.registry.checkout import parse_git
            from hubbound.registry.git import GitRegistry

            return GitRegistry(parse_git(location, machine), machine)
        if self.kind == "http":
            from hubbound.registry.http import HttpRegistry

            variable = token_variable(self.token_name) if self.token_name else ""
            token = machine.env.get(variable, "").strip()
            return HttpRegistry(location, machine.listener, token, variable)
        root = Path(location)
        is_own = self.name == DEFAULT
        return FolderRegistry(root, machine.show(root), machine.listener.notify, is_own)

    def index(self, name: str, constraints: Sequence[str]) -> Index | None:
        """As the backend's `index`. If the registry cannot be reached, the last one seen."""
        last = self.last_known(name)
        try:
            index = self.backend.index(name, constraints)
        except Unreachable as error:
            index = last.index(constraints, otherwise=error)
            self.machine.listener.notify(f"{error.message} Using its last known index.")
            return index
        if self.name != DEFAULT:
            last.keep(index)
        return index

    def last_known(self, name: str) -> "LastKnown":
        """What it last said of an artifact. A local install does not load this."""
        from hubbound.registry.last_known import LastKnown

        return LastKnown(self.machine, self.location, name)


class Directory:
    """The configured registries, then the user's own. A team file's serve only when named."""

    def __init__(self, machine: Machine, team: SettingsFile | None = None) -> None:
        self.machine = machine
        self.team = None if team is None or team.is_own else team
        self.all = [
            Known(machine, name, absolute(entry.location, machine.config, machine), entry.signers)
            for name, entry in own_settings(machine).settings.registries.items()
        ]
        self.default = Known(machine, DEFAULT, str(machine.data / "registry"), [])
        self.all.append(self.default)

    @cached_property
    def shared(self) -> dict[str, Known]:
        """The team file's registries."""
        if self.team is None:
            return {}
        shared = {}
        for name, entry in self.team.settings.registries.items():
            with self.team.blamed(f"registries.{name}.location"):
                own = self.at(absolute(with_slashes(entry.location), self.team.base, self.machine))
            known = Known(self.machine, name, own.given, entry.signers or own.signers)
            known.token_name = own.token_name
            known.signer_sets = [signers for signers in (entry.signers, own.signers) if signers]
            shared[name] = known
        return shared

    def for_team(self, known: Known) -> Known:
        """A registry as the team knows it: with their signers, and by no name that is another's."""
        if known in self.shared.values():
            return known
        for shared in self.shared.values():
            if is_same_place(shared.location, known.location):
                return shared
        if known.name not in self.shared:
            return known
        nameless = Known(self.machine, "", known.given, known.signers)
        nameless.token_name = known.token_name
        return nameless

    def named(self, name: str) -> Known | None:
        """The user's registry with a name."""
        return next((known for known in self.all if known.name == name), None)

    def at(self, location: str, name: str = "") -> Known:
        """The registry at a location. Only a configured one gets its token."""
        found = [known for known in self.all if is_same_place(known.location, location)]
        found.sort(key=lambda known: known.name != name)
        if found and location == without_credentials(location):
            return found[0]
        # Nor can a receipt shed the signers by naming another location.
        strict = found[0] if found else self.named(name)
        return Known(self.machine, "", location, strict.signers if strict else [])

    def choose(self, given: str, may_create: bool = False) -> Known:
        """The registry that the user means by a name or a location."""
        if known := self.named(given) or self.shared.get(given):
            return known
        if re.fullmatch(r"[\w-]+", given) and not self.machine.path(given).is_dir():
            close = suggest(given, [*self.shared, *(known.name for known in self.all)])
            folder = "a new folder" if may_create else "a folder"
            hint = f"{close} For {folder}, write ./{given}."
            raise HubBoundError(f"there is no registry called {given}.", hint)
        return self.at(absolute(given, self.machine.cwd, self.machine))


def absolute(location: str, base: Path, machine: Machine) -> str:
    """A location that means the same from any folder."""
    if location.startswith("git+") and is_path(location[4:]):
        return "git+" + absolute(location[4:], base, machine)
    if not (location.startswith("file://") and is_git(location)):
        location = as_path(location)
    if not is_path(location):
        return location.rstrip("/")
    if location.startswith("~"):
        return machine.path(location).as_posix()
    return machine.path(base / location).as_posix()


def is_same_place(one: str, other: str) -> bool:
    """Whether two locations are ways of writing the same one."""
    return _identity(one) == _identity(other)


def _identity(location: str) -> str:
    bare = as_path(without_credentials(location).removeprefix("git+")).rstrip("/")
    return os.path.realpath(bare) if is_absolute(bare) else bare


def _kind(location: str) -> str:
    if location.startswith("oci://"):
        return "oci"
    if is_git(location):
        return "git"
    if location.startswith(("http://", "https://")):
        return "http"
    if is_path(location):
        return "folder"
    hint = "use a folder, or an https, git or oci address."
    raise HubBoundError(f"{without_credentials(location)} is no kind of registry.", hint)

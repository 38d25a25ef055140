"""The registries that this user knows, each behind its signers and the cache."""

import os
import re
from functools import cached_property
from pathlib import Path

from hubbound.errors import HubBoundError, suggest
from hubbound.files.text import indented_json
from hubbound.machine import Machine
from hubbound.registry import index as layout
from hubbound.registry.cache import Cache
from hubbound.registry.folder import FolderRegistry
from hubbound.registry.index import Index, Registry, Unreachable
from hubbound.registry.origin import is_git, is_path
from hubbound.registry.settings import DEFAULT, read_settings, token_variable
from hubbound.registry.urls import without_credentials


class Known:
    """A registry with the name, if any, and the signers that the user gave it."""

    def __init__(self, machine: Machine, name: str, location: str, signers: list[str]) -> None:
        self.machine, self.name, self.signers = machine, name, signers
        self._given = location
        self.location = without_credentials(location)
        self.label = name or self.location
        self.kind = _kind(location)
        self.is_remote = self.kind != "folder"

    @cached_property
    def backend(self) -> Registry:
        """Each kind is imported when needed: urllib3 and oras are slow to load."""
        machine, location = self.machine, self._given
        if self.kind == "oci":
            return _oci(location, machine)
        if self.kind == "git":
            from hubbound.registry.git import GitRegistry, parse_git

            return GitRegistry(parse_git(location, machine), machine)
        if self.kind == "http":
            from hubbound.registry.http import HttpRegistry

            variable = token_variable(self.name) if self.name else ""
            token = machine.env.get(variable, "").strip()
            return HttpRegistry(location, machine.listener, token, variable)
        root, is_own = Path(location), self.name == DEFAULT
        return FolderRegistry(root, machine.show(root), machine.listener.notify, is_own)

    def index(self, name: str) -> Index | None:
        """An artifact's index. If the registry cannot be reached, the last one seen."""
        cache, question = Cache(self.machine), f"index {self.location} {name}"
        try:
            index = self.backend.index(name)
        except Unreachable as error:
            last = cache.answer(question)
            if last is None:
                raise
            self.machine.listener.notify(f"{error.message} Using its last known index.")
            return layout.decode_index(last, name, "the cached index") if last else None
        if self.name != DEFAULT:
            cache.keep_answer(question, indented_json(index) if index else b"")
        return index


class Directory:
    """The configured registries, then the user's own."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.all = [
            Known(machine, name, absolute(entry.location, machine.config, machine), entry.signers)
            for name, entry in read_settings(machine).registries.items()
        ]
        self.default = Known(machine, DEFAULT, str(machine.data / "registry"), [])
        self.all.append(self.default)

    def named(self, name: str) -> Known | None:
        """The registry with a name."""
        return next((known for known in self.all if known.name == name), None)

    def at(self, location: str, name: str = "") -> Known:
        """The registry at a location. Only a configured one gets its token."""
        found = [known for known in self.all if _identity(known.location) == _identity(location)]
        found.sort(key=lambda known: known.name != name)
        if found and location == without_credentials(location):
            return found[0]
        # Nor can a receipt shed the signers by naming another location.
        strict = found[0] if found else self.named(name)
        return Known(self.machine, "", location, strict.signers if strict else [])

    def choose(self, given: str, may_create: bool = False) -> Known:
        """The registry that the user means by a name or a location."""
        if known := self.named(given):
            return known
        if re.fullmatch(r"[\w-]+", given) and not self.machine.path(given).is_dir():
            close = suggest(given, [known.name for known in self.all])
            hint = f"{close} For a {'new ' * may_create}folder, write ./{given}."
            raise HubBoundError(f"there is no registry called {given}.", hint)
        return self.at(absolute(given, self.machine.cwd, self.machine))


def absolute(location: str, base: Path, machine: Machine) -> str:
    """A location that means the same from any folder."""
    if location.startswith("git+") and is_path(location[4:]):
        return "git+" + absolute(location[4:], base, machine)
    if location.startswith("file://") and not is_git(location):
        location = location.removeprefix("file://")
    if not is_path(location):
        return location.rstrip("/")
    return str(machine.path(location if location.startswith("~") else base / location))


def _identity(location: str) -> str:
    """The same for every way of writing one location."""
    bare = without_credentials(location).removeprefix("git+").removeprefix("file://").rstrip("/")
    return os.path.realpath(bare) if bare.startswith("/") else bare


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


def _oci(location: str, machine: Machine) -> Registry:
    try:
        from hubbound.registry.oci import OciRegistry
    except ImportError:
        hint = "install HubBound with its oci extra: pip install '.[oci]' in its checkout."
        raise HubBoundError("an oci:// registry needs the oras package.", hint) from None
    return OciRegistry(location, machine)

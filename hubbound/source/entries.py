"""Go between an artifact's table in a settings file and its origin in a receipt."""

import re
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from hubbound.artifact.requires import fits
from hubbound.errors import HubBoundError, suggest
from hubbound.registry.directory import Directory, Known, absolute, is_same_place
from hubbound.registry.locations import is_git, is_path, with_slashes
from hubbound.registry.origin import Origin
from hubbound.registry.urls import without_credentials
from hubbound.settings.file import SettingsFile
from hubbound.settings.model import BUILTIN, REGISTRY_NAME, HookEntry
from hubbound.source.builtin import builtin_names
from hubbound.source.fetch import Sources
from hubbound.source.origin import Fetched, restored
from hubbound.source.rule import fetched_rule


class Entries:
    """Where the artifacts in one file come from. `sources` are those of the store it is held to."""

    def __init__(self, file: SettingsFile, sources: Sources) -> None:
        self.file = file
        self.sources = sources
        self.machine = sources.machine

    @cached_property
    def _directory(self) -> Directory:
        return Directory(self.machine, self.file)

    def fetch(self, name: str, tied: Origin | None) -> Fetched:
        """The best version that a table allows. One that names no source stays `tied`."""
        if name in self.file.rules:
            return fetched_rule(name, self.file.rules[name])
        entry = self.file.hooks[name]
        with self.file.blamed(f"hooks.{name}"):
            found = self._fetch(name, entry, None if tied == Origin("rule") else tied)
            manifest = found.artifact.manifest
            if manifest.name != name:
                message = f"{entry.source} holds {manifest.name}, not {name}."
                raise HubBoundError(message, f"call the table [hooks.{manifest.name}].")
            if not fits(manifest.version, entry.constraint):
                message = f"{found.origin} has {name} {manifest.version}, not {entry.constraint}."
                raise HubBoundError(message, "change the version there.")
        return replace(found, constraint=entry.constraint)

    def is_from(self, name: str, origin: Origin) -> bool:
        """Whether an origin is the one that an artifact's table names."""
        entry = self.file.hooks[name]
        if origin.kind == "rule":
            return name in self.file.rules
        if _is_built_in(name, entry):
            return origin.kind == "builtin"
        if entry.source:
            return self._is_source(entry.source, origin)
        if not entry.registry:
            return True
        if origin.kind != "registry":
            return False
        wanted = self._registry(entry.registry)
        actual = self._registry_of(origin)
        if wanted and actual and is_same_place(wanted.location, actual.location):
            return True
        # A name that the file does not define stands for each user's own way to that registry.
        return entry.registry == origin.registry and entry.registry not in self._directory.shared

    def both_sources(self, name: str, origin: Origin) -> tuple[str, str]:
        """For a message: where an artifact is from, and where its table wants it from."""
        entry = self.file.hooks[name]
        actual = str(origin)
        wanted = entry.source or f"registry {entry.registry or BUILTIN}"
        if origin.kind == "registry" and (known := self._registry_of(origin)):
            actual += f" at {known.location}"
        if known := self._registry(entry.registry):
            wanted += f" at {known.location}"
        return actual, wanted

    def registry_for(self, name: str, origin: Origin) -> Known | None:
        """The registry whose signers and index an installed artifact answers to."""
        if origin.kind != "registry":
            return None
        named = self.file.hooks[name].registry
        return self._registry(named) or self._registry_of(origin)

    def _fetch(self, name: str, entry: HookEntry, tied: Origin | None) -> Fetched:
        if _is_built_in(name, entry):
            return self.sources.again(name, Origin("builtin"), entry.constraint)
        if entry.source:
            return self.sources.fetch(self._absolute(entry.source))
        if not entry.registry and tied:
            return self.sources.again(name, tied, entry.constraint)
        if not entry.registry:
            return self.sources.named(name, entry.constraint, "", None)
        known = self._registry(entry.registry)
        if known is None and tied and tied.registry == entry.registry:
            known = self._registry_of(tied)
        if known is None:
            close = suggest(entry.registry, self._directory.shared)
            hint = f"{close} A [registries.NAME] table defines one for everyone.".strip()
            raise HubBoundError(f"there is no registry called {entry.registry}.", hint)
        names = self.sources.names
        index = names.require_index(known, name, entry.constraint)
        return names.release(known, index, entry.constraint)

    def _registry(self, given: str) -> Known | None:
        directory = self._directory
        if not given or re.fullmatch(REGISTRY_NAME, given):
            return directory.shared.get(given) or directory.named(given)
        return directory.for_team(directory.at(self._absolute(given)))

    def _registry_of(self, origin: Origin) -> Known | None:
        with suppress(HubBoundError):
            return self.sources.names.registry_of(origin)
        return None

    def _is_source(self, source: str, origin: Origin) -> bool:
        wanted = self._absolute(source)
        actual = restored(origin.location, self.sources.base)
        if origin.kind == "git":
            from hubbound.registry.checkout import parse_git

            place = parse_git(wanted, self.machine)
            is_same_part = (place.ref, place.subfolder) == (origin.ref, origin.subfolder)
            return is_same_part and is_same_place(place.url, actual)
        if origin.kind == "url":
            return without_credentials(wanted).partition("#")[0] == actual.partition("#")[0]
        return origin.kind in ("folder", "zip") and is_same_place(wanted, actual)

    def _absolute(self, location: str) -> str:
        return absolute(with_slashes(location), self.file.base, self.machine)


def naming(entry: HookEntry, origin: Origin) -> HookEntry:
    """An entry with the registry or the source that leads to an origin."""
    entry = replace(entry, registry="", source="")
    if origin.kind == "builtin":
        return entry
    location = origin.location
    if is_path(location) and not location.startswith(("/", "./", "../")):
        location = f"./{location}"
    if origin.kind == "registry":
        return replace(entry, registry=origin.registry or location)
    if origin.kind == "git":
        location = str(replace(origin, location=location))
        if not is_git(location) or (is_path(location) and not origin.location.endswith(".git")):
            location = f"git+{location}"
    return replace(entry, source=location)


def _is_built_in(name: str, entry: HookEntry) -> bool:
    """A built-in's name with no source means the built-in, so that no namesake passes for it."""
    if entry.registry or entry.source:
        return entry.registry == BUILTIN
    return name in builtin_names()

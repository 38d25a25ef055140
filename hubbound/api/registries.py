"""Search the registries, and choose which ones this user has."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.registry import settings, signing
from hubbound.registry.builtin import builtin_names, read_builtin
from hubbound.registry.directory import Directory, Known, absolute
from hubbound.registry.resolver import best_release
from hubbound.registry.urls import without_credentials


class Match(msgspec.Struct, frozen=True):
    """The newest version of an artifact in one registry."""

    name: str
    version: str
    registry: str
    description: str
    triggers: list[str]


class RegistryInfo(msgspec.Struct, frozen=True):
    """A registry that this user knows."""

    name: str
    location: str
    signers: list[str]
    #: The variable that holds its token, if it is one that takes a token.
    token_variable: str


def search(query: str = "", *, registry: str = "", machine: Machine | None = None) -> list[Match]:
    """Artifacts with every word of `query` in their name, description or triggers."""
    machine = machine or Machine.current()
    directory, matches = Directory(machine), []
    if registry != settings.BUILTIN:
        for known in [directory.choose(registry)] if registry else directory.all:
            try:
                matches += _contents(known)
            except HubBoundError as error:
                if registry:
                    raise
                machine.listener.notify(f"{known.label} was not searched: {error.message}")
    if registry in ("", settings.BUILTIN):
        for manifest in (read_builtin(name).manifest for name in builtin_names()):
            triggers = sorted({hook.trigger for hook in manifest.hooks})
            matches.append(
                Match(
                    manifest.name,
                    manifest.version,
                    settings.BUILTIN,
                    manifest.description,
                    triggers,
                )
            )

    def fits(match: Match) -> bool:
        text = " ".join([match.name, match.description, *match.triggers]).casefold()
        return all(word in text for word in query.casefold().split())

    return sorted(filter(fits, matches), key=lambda match: match.name)


def _contents(known: Known) -> list[Match]:
    indexes = filter(None, map(known.backend.index, known.backend.names()))
    newest = ((index.name, best_release(index, "")) for index in indexes)
    return [
        Match(name, r.version, known.label, r.description, r.triggers) for name, r in newest if r
    ]


def list_registries(*, machine: Machine | None = None) -> list[RegistryInfo]:
    """The configured registries, then the user's own."""
    return [
        RegistryInfo(
            known.name,
            known.location,
            known.signers,
            settings.token_variable(known.name) if known.kind == "http" else "",
        )
        for known in Directory(machine or Machine.current()).all
    ]


def add_registry(
    name: str, location: str, *, signers: Sequence[str | Path] = (), machine: Machine | None = None
) -> RegistryInfo:
    """Add a registry to the user's settings. `signers` are files of SSH public keys."""
    machine = machine or Machine.current()
    if without_credentials(location) != location:
        raise HubBoundError(
            "that address holds a credential, and HubBound stores none.",
            f"leave it out, and put a token in {settings.token_variable(name)}.",
        )
    keys = [key for file in signers for key in signing.read_public_keys(machine.path(file))]
    known = Known(machine, name, absolute(location, machine.cwd, machine), keys)
    if known.kind == "folder" and not Path(known.location).is_dir():
        machine.listener.notify(f"{known.location} does not exist yet: publishing creates it")
    settings.add_registry(machine, name, settings.Entry(known.location, keys))
    return next(info for info in list_registries(machine=machine) if info.name == name)


def remove_registry(name: str, *, machine: Machine | None = None) -> list[RegistryInfo]:
    """Remove a registry from the user's settings, and return those that are left."""
    machine = machine or Machine.current()
    settings.remove_registry(machine, name)
    return list_registries(machine=machine)

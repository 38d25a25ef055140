"""`hubbound registry`: choose which registries a user or a project has."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from hubbound.machine import Machine
from hubbound.plan.registries import edit_registries, store_naming
from hubbound.provider.adapter import Scope
from hubbound.registry.adding import entry_for
from hubbound.registry.directory import Directory, Known
from hubbound.settings.model import token_variable
from hubbound.store.store import Store


class RegistryInfo(msgspec.Struct, frozen=True):
    """A registry that this user or this project knows."""

    name: str
    location: str
    signers: list[str]
    #: The variable that holds its token, if it is one that takes a token.
    token_variable: str
    #: The scope whose settings file names it.
    scope: Scope = "user"


def list_registries(
    *, scope: Scope | None = None, machine: Machine | None = None
) -> list[RegistryInfo]:
    """The user's configured registries, their own, then those of this project's files."""
    machine = machine or Machine.current()
    infos = []
    if scope in (None, "user"):
        infos += [_info(known, "user") for known in Directory(machine).all]
    for store in Store.every(machine, scope):
        shared = Directory(machine, store.rules.settings(store.place)).shared
        infos += [_info(known, store.scope) for known in shared.values()]
    return infos


def add_registry(
    name: str,
    location: str,
    *,
    signers: Sequence[str | Path] = (),
    scope: Scope = "user",
    machine: Machine | None = None,
) -> RegistryInfo:
    """Add a registry to a scope's settings. `signers` are .pub or allowed-signers files."""
    machine = machine or Machine.current()
    store = Store(machine, scope)
    entry = entry_for(machine, name, location, signers, store.checkout)
    edit_registries(store, lambda editor: editor.add_registry(name, entry))
    return next(info for info in list_registries(scope=scope, machine=machine) if info.name == name)


def remove_registry(
    name: str, *, scope: Scope | None = None, machine: Machine | None = None
) -> list[RegistryInfo]:
    """Remove a registry, and return those that are left in its scope.

    Without `scope`, it is the first of user, project and local that has the name.
    """
    machine = machine or Machine.current()
    store = Store(machine, scope) if scope else store_naming(machine, name)
    edit_registries(store, lambda editor: editor.remove_registry(name))
    return list_registries(scope=store.scope, machine=machine)


def _info(known: Known, scope: Scope) -> RegistryInfo:
    takes_token = known.kind == "http" and known.token_name
    variable = token_variable(known.token_name) if takes_token else ""
    return RegistryInfo(known.name, known.location, known.signers, variable, scope)

"""`hubbound registry`: choose which registries a user or a project has."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from hubbound.errors import HubBoundError, nothing_changed
from hubbound.files import transaction
from hubbound.files.transaction import ChangedMeanwhile, Step
from hubbound.machine import Machine
from hubbound.plan.apply import changed_file, lock_store, writing
from hubbound.plan.steps.changes import own_step_to
from hubbound.plan.steps.team_file import entries_for, step_for_settings
from hubbound.provider.adapter import Scope
from hubbound.registry.adding import entry_for
from hubbound.registry.directory import Directory, Known
from hubbound.runtime.contract import STORE_RECORD
from hubbound.settings.editing import SettingsEditor
from hubbound.settings.file import SettingsFile, own_settings
from hubbound.settings.model import token_variable
from hubbound.store.git_files import ignored
from hubbound.store.snapshot import State
from hubbound.store.store import Store

_Change = Callable[[SettingsEditor], None]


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
        shared = Directory(machine, store.read_settings()).shared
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
    _edit_settings(store, lambda editor: editor.add_registry(name, entry))
    return next(info for info in list_registries(scope=scope, machine=machine) if info.name == name)


def remove_registry(
    name: str, *, scope: Scope | None = None, machine: Machine | None = None
) -> list[RegistryInfo]:
    """Remove a registry, and return those that are left in its scope.

    Without `scope`, it is the first of user, project and local that has the name.
    """
    machine = machine or Machine.current()
    store = Store(machine, scope) if scope else _store_naming(machine, name)
    _edit_settings(store, lambda editor: editor.remove_registry(name))
    return list_registries(scope=store.scope, machine=machine)


def _info(known: Known, scope: Scope) -> RegistryInfo:
    takes_token = known.kind == "http" and known.token_name
    variable = token_variable(known.token_name) if takes_token else ""
    return RegistryInfo(known.name, known.location, known.signers, variable, scope)


def _store_naming(machine: Machine, registry: str) -> Store:
    """The user's store, unless only a file of this project has a registry of that name."""
    if registry not in own_settings(machine).settings.registries:
        for store in Store.every(machine):
            if registry in store.read_settings().settings.registries:
                return store
    return Store(machine, "user")


def _edit_settings(store: Store, change: _Change) -> None:
    """Make one change. A file with nothing left in it goes, with the folders that it needed."""
    with lock_store(store):
        with nothing_changed():
            file = store.read_settings()
            steps = _steps(store, file, change)
        _apply(store, steps)
        transaction.remove_empty(_folders_of(store, file))


def _apply(store: Store, steps: list[Step]) -> None:
    try:
        with writing(store):
            transaction.apply([steps])
    except ChangedMeanwhile as error:
        message = f"{changed_file(store, error)} was changed meanwhile."
        raise HubBoundError(message, "run the same command again.") from None


def _folders_of(store: Store, file: SettingsFile) -> list[Path]:
    if store.checkout:
        return [folder for folder in file.path.parents if store.base in folder.parents]
    return [file.path.parent]


def _steps(store: Store, file: SettingsFile, change: _Change) -> list[Step]:
    editor = SettingsEditor(file)
    change(editor)
    if file.data is None and not file.is_own:
        for name, entry in entries_for(State(store).receipts).items():
            editor.put_hook(name, entry)
    _notify_of_orphans(store, file, editor)
    new = editor.result(may_go=not file.path.is_symlink())
    steps = step_for_settings(store, file, new)
    if steps and store.rules.hides_settings:
        return _with_gitignore(State(store), steps, keeps_settings=new is not None)
    return steps


def _notify_of_orphans(store: Store, file: SettingsFile, editor: SettingsEditor) -> None:
    """Name the artifacts whose registry the change removes."""
    remaining = editor.text.values.get("registries", {})
    removed = file.settings.registries.keys() - remaining.keys()
    for name, entry in file.hooks.items():
        if entry.registry in removed:
            notice = f"{name} stays installed, and {file.name} still names {entry.registry} for it"
            store.machine.listener.notify(notice)


def _with_gitignore(state: State, steps: list[Step], keeps_settings: bool) -> list[Step]:
    """The steps, with a .gitignore that hides the settings file for as long as it is there."""
    gitignore = ignored(state.store)
    if keeps_settings and not state.file(".gitignore"):
        return own_step_to(state, ".gitignore", gitignore) + steps
    if (
        not keeps_settings
        and not state.file(STORE_RECORD)
        and state.data(".gitignore") == gitignore
    ):
        return steps + own_step_to(state, ".gitignore", None)
    return steps

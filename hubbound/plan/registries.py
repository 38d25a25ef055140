"""Add registries to a scope's settings file, and remove them."""

from collections.abc import Callable

from hubbound.errors import HubBoundError, nothing_changed
from hubbound.files import transaction
from hubbound.files.transaction import ChangedMeanwhile, Step
from hubbound.machine import Machine
from hubbound.plan.apply import holding, writing
from hubbound.plan.steps.changes import own_step_to
from hubbound.plan.steps.team_file import entries_for
from hubbound.settings.editing import SettingsEditor
from hubbound.settings.file import own_settings
from hubbound.store.runtime_files import RECORD
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def edit_registries(store: Store, change: Callable[[SettingsEditor], None]) -> None:
    """Make one change. A file with nothing left in it goes, with the folders that it needed."""
    with holding(store):
        with nothing_changed():
            steps = _steps(store, change)
        try:
            with writing(store):
                transaction.apply([steps])
        except ChangedMeanwhile as error:
            message = f"{store.machine.show(error.args[0])} was changed meanwhile."
            raise HubBoundError(message, "run the same command again.") from None
        path = store.rules.settings(store.place).path
        folders = [folder for folder in path.parents if store.base in folder.parents]
        transaction.remove_empty(folders if store.checkout else [path.parent])


def store_naming(machine: Machine, registry: str) -> Store:
    """The user's store, unless only a file of this project has a registry of that name."""
    if registry not in own_settings(machine).settings.registries:
        for store in Store.every(machine):
            if registry in store.rules.settings(store.place).settings.registries:
                return store
    return Store(machine, "user")


def _steps(store: Store, change: Callable[[SettingsEditor], None]) -> list[Step]:
    file = store.rules.settings(store.place)
    editor = SettingsEditor(file)
    change(editor)
    if file.data is None and not file.is_own:
        for name, entry in entries_for(State(store).receipts).items():
            editor.put_hook(name, entry)
    gone = file.settings.registries.keys() - editor.text.values.get("registries", {}).keys()
    for name, listed in file.hooks.items():
        if listed.registry in gone:
            notice = f"{name} stays installed, and {file.name} still names {listed.registry} for it"
            store.machine.listener.notify(notice)
    new = editor.result(may_go=not file.path.is_symlink())
    if new == file.data:
        return []
    steps = [Step(store.real(file.path), file.data, new, shared=True)]
    if not store.rules.hides_settings:
        return steps
    state = State(store)
    ignore = store.rules.gitignore.encode()
    if new is not None and not state.file(".gitignore"):
        return own_step_to(state, ".gitignore", ignore) + steps
    if new is None and not state.file(RECORD) and state.data(".gitignore") == ignore:
        return steps + own_step_to(state, ".gitignore", None)
    return steps

"""Keep a scope's settings file in step with what a command does to its store."""

from collections.abc import Mapping

from msgspec.structs import replace

from hubbound.files.transaction import Step, is_read_only
from hubbound.plan.goal import Goal
from hubbound.plan.providers import Adapters, listed_providers
from hubbound.settings.editing import SettingsEditor
from hubbound.settings.model import HookEntry
from hubbound.source.entries import Entries, naming
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State


def settings_steps(state: State, adapters: Adapters, goal: Goal, stays: bool) -> list[Step]:
    """The step, if one is needed, that makes the file say what the goal's receipts do."""
    file = state.settings
    receipts = {name: item.receipt for name, item in goal.wanted.items()}
    entries: dict[str, HookEntry | None] = {}
    if file.data is None:
        entries.update(entries_for(receipts))
    for name in goal.listed:
        entries[name] = _entry(state, adapters, goal, name)
    changed = {name: entry for name, entry in entries.items() if entry != file.hooks.get(name)}
    is_only_listing = not goal.is_tuning and file.hooks.keys().isdisjoint(changed)
    if not changed and stays:
        return []
    # A read-only file, as a dotfiles manager may make it, need not list everything.
    if is_only_listing and is_read_only(file.path, file.path.stat()):
        return []
    editor = SettingsEditor(file)
    for name, entry in changed.items():
        editor.put_hook(name, entry)
    new = editor.result(may_go=not stays and not file.path.is_symlink())
    if new == file.data:
        return []
    return [Step(state.store.real(file.path), file.data, new, shared=True)]


def entries_for(receipts: Mapping[str, Receipt]) -> dict[str, HookEntry]:
    """Tables that say just what some receipts do. A new file starts with all that is installed."""
    entries = {}
    for name, receipt in sorted(receipts.items()):
        entry = HookEntry(
            version=receipt.constraint,
            providers=receipt.providers,
            mode=receipt.mode,
            options=receipt.values,
            on_error=receipt.on_error,
        )
        entries[name] = naming(entry, receipt.source)
    return entries


def _entry(state: State, adapters: Adapters, goal: Goal, name: str) -> HookEntry | None:
    """Only the keys that the command is about change: the others may be edits yet to be synced."""
    entry = state.settings.hooks.get(name)
    if name not in goal.wanted:
        return None
    receipt = goal.wanted[name].receipt
    if entry is None:
        return None if goal.leaving else entries_for({name: receipt})[name]
    listed = listed_providers(state, adapters, name)
    if goal.leaving:
        if goal.leaving.isdisjoint(listed):
            return entry
        staying = [provider for provider in listed if provider not in goal.leaving]
        return replace(entry, providers=staying or receipt.providers)
    entry = replace(entry, mode=receipt.mode, options=receipt.values)
    if name not in goal.found:
        return entry
    if not Entries(state.settings, state.sources).is_from(name, receipt.source):
        entry = naming(entry, receipt.source)
    if entry.constraint != receipt.constraint:
        entry = replace(entry, version=receipt.constraint)
    added = [provider for provider in receipt.providers if provider not in listed]
    if added and (listed or goal.names_providers):
        entry = replace(entry, providers=entry.providers + added)
    return entry

"""Show an entry of HubBound's as the hooks behind it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hubbound.artifact.manifest import Hook
from hubbound.artifact.own_output import EXPORTED_STORE
from hubbound.artifact.vocabulary import NAME_PATTERN
from hubbound.commands.scan.entry import Entry, Source
from hubbound.commands.scan.report import FoundProblem
from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes
from hubbound.provider.editing import quirk_of
from hubbound.provider.launcher import (
    Launcher,
    is_any_launcher,
    launcher_at,
    project_launcher,
    subfolder_launcher,
)
from hubbound.runtime.contract import RECEIPT
from hubbound.store.disabled import disabled_in
from hubbound.store.receipt import Receipt, conflict_in, decode_receipt
from hubbound.store.store import Store

_EXPORTED = rf'"\$\{{\w+\}}/{EXPORTED_STORE}/run"(?= (?P<provider>[\w.-]+) )'


class _Behind(NamedTuple):
    """The store that an entry starts, and the trigger that it starts it for."""

    path: Path
    trigger: str
    #: A plugin's store belongs to no scope.
    store: Store | None = None


def with_installed(source: Source, entries: list[Entry]) -> tuple[list[Entry], list[FoundProblem]]:
    """A file's hooks, with those of a store in place of each entry that starts it.

    Only a command that is HubBound's in whole counts, so that no other can hide behind its look.
    """
    shown = []
    problems: list[FoundProblem] = []
    receipts: dict[Path, list[Receipt]] = {}
    for entry in entries:
        if not is_any_launcher(entry.command):
            shown.append(entry)
            continue
        try:
            if _stands_down(entry):
                continue
            behind = _behind(entry)
            if behind is None:
                shown.append(entry)
                continue
            if behind.path not in receipts:
                receipts[behind.path] = list(_receipts(source, behind, problems))
            shown += _hooks(entry, behind, receipts[behind.path])
        except (HubBoundError, OSError) as error:
            problems.append(replace(source.unreadable(error), kind="missing_store"))
    return shown, problems


def _stands_down(entry: Entry) -> bool:
    """Whether an entry leaves the event to another, as those for subfolders do."""
    source, owner = entry.source, entry.source.owner
    if exported := re.search(_EXPORTED, entry.command):
        launcher = launcher_at(replace(owner, name=exported["provider"]), [exported[0]])
        return exported["provider"] != owner.name and bool(launcher.trigger_of(entry.command))
    if (
        source.loaded.scope == "local"
        and owner.scopes.get("project", source.config.facts).for_subfolders
    ):
        return bool(subfolder_launcher(owner, ".hubbound", "all").trigger_of(entry.command))
    return False


def _behind(entry: Entry) -> _Behind | None:
    source = entry.source
    exported = re.search(_EXPORTED, entry.command)
    if exported and source.plugin:
        trigger = launcher_at(source.owner, [exported[0]]).trigger_of(entry.command)
        return _Behind(source.plugin.root / EXPORTED_STORE, trigger) if trigger else None
    scope = source.loaded.scope
    if scope not in source.owner.scopes:
        return None
    is_in_project = scope in ("project", "local")
    store = Store(replace(source.machine, root=source.project), scope)
    trigger = _launcher(source, store, is_in_project).trigger_of(entry.command)
    if trigger is None:
        return None
    if is_in_project and store.place.main and not os.path.exists(store.path / "run"):
        store = store.at(store.place.main)
    return _Behind(store.path, trigger, store)


def _launcher(source: Source, store: Store, is_in_project: bool) -> Launcher:
    owner = source.owner
    if not is_in_project:
        config = store.config_file(owner)
        return next(quirk_of(owner).shares(config, [])).file.launcher
    # The store's own launcher depends on the team file, which may be damaged.
    inside = store.key_of(store.path)
    from_top = store.path.relative_to(store.place.git_top or store.base).as_posix()
    return project_launcher(owner, owner.scopes[store.scope], inside, from_top, "all")


def _receipts(source: Source, behind: _Behind, problems: list[FoundProblem]) -> Iterator[Receipt]:
    """The receipts that can be read. What else is in the store is added to `problems`."""
    name = source.machine.show(behind.path)
    flag = behind.store.flag if behind.store else ""
    fix = f"run `hubbound doctor{flag}` for the repair" if behind.store else "reinstall the plugin"
    if not os.path.isfile(behind.path / "run"):
        message = f"{source.name} starts HubBound's store {name}, which is missing or damaged"
        if behind.store:
            fix = _fix_for_missing(behind.store)
        problems.append(source.problem("missing_store", message, fix))
        return
    for folder in sorted(behind.path.glob("hooks/*")):
        data = read_bytes(folder / RECEIPT) if re.fullmatch(NAME_PATTERN, folder.name) else None
        if data is None:
            continue
        try:
            yield decode_receipt(data, folder.name)
        except ValueError as error:
            if conflict := conflict_in(data, folder.name):
                yield conflict.receipt
            message = f"the receipt of {folder.name} in {name} is damaged: {error}"
            problems.append(source.problem("missing_store", message, fix))


def _fix_for_missing(store: Store) -> str:
    if any(store.path.glob(f"hooks/*/{RECEIPT}")):
        return store.run_sync
    removal = f"run `hubbound uninstall --all{store.flag}` to remove its entries"
    return f"restore it from git, or {removal}" if store.rules.committed else removal


def _hooks(entry: Entry, behind: _Behind, receipts: list[Receipt]) -> Iterator[Entry]:
    disabled = disabled_in(behind.store) if behind.store else set()
    for receipt in receipts:
        if not _is_run(entry.source, receipt):
            continue
        off = entry.off or ("it is disabled" if receipt.name in disabled else "")
        for hook in receipt.content:
            if hook.trigger == behind.trigger:
                kind = "rule" if hook.rule else "artifact"
                command = _command(entry.source, behind.path / "hooks" / receipt.name, hook)
                matcher = hook.matcher or "|".join(hook.tools)
                shown = Entry(entry.source, entry.event, kind, command, matcher)
                yield replace(shown, off=off, receipt=receipt, store=behind.store)


def _is_run(source: Source, receipt: Receipt) -> bool:
    """In another agent's file, an entry serves only a guest that lacks the hook itself."""
    if source.owner.name not in receipt.providers:
        return False
    if not source.is_borrowed:
        return True
    name = source.adapter.name
    is_guest = any(guest.provider == name for guest in source.owner.guests)
    return is_guest and name not in receipt.providers and source.loaded.scope != "local"


def _command(source: Source, folder: Path, hook: Hook) -> str:
    if hook.rule:
        return hook.rule.described.partition(", ")[2]
    return source.machine.show(folder / hook.entrypoint)

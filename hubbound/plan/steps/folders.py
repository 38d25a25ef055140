"""Keep the record of the folders that HubBound made outside a store, so that it can remove them."""

import os
from collections.abc import Iterable
from pathlib import Path

from hubbound.files.paths import missing_folders
from hubbound.files.text import read_bytes
from hubbound.store import created
from hubbound.store.created import Creations
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def account_for_configs(
    store: Store, creations: Creations, made_before: set[str], in_use: list[Path]
) -> set[str]:
    """Record the folders that HubBound made, or will make, for the configs in use.

    Return the folders that it made and that no config needs any longer.
    """
    if not store.rules.in_checkout:
        in_use = in_use + [Path(os.path.realpath(path)) for path in in_use if path.is_symlink()]
    made = set(made_before)
    needed: set[str] = set()
    for path in in_use:
        made |= _keys(store, missing_folders(path.parent))
        needed |= _keys(store, path.parents)
    creations.folders = made & needed
    return made - needed


def removable_folders(store: Store, spare: set[str], configs: list[Path]) -> list[Path]:
    """The spare folders that lie above a config. A record may come from anyone, and name any."""
    if not spare:
        return []
    above = {folder for path in configs for folder in path.parents}
    return [
        folder
        for folder in above - _outer_folders(store)
        if store.key_of(folder) in spare and store.may_write(Path(os.path.realpath(folder)))
    ]


def creations_of_sibling(store: Store) -> Creations:
    """What the project's other scope made. Both use .claude, and either may go last."""
    sibling = store.rules.sibling
    path = store.base / sibling / created.FILE
    if not sibling or not path.is_file():
        return Creations()
    return Creations.decode(read_bytes(path) or b"")


def account_for_store(state: State, creations: Creations, keeps_settings: bool) -> list[Path]:
    """Record and return the folders that HubBound made, or will make, above a store."""
    store = state.store
    if store.rules.in_checkout:
        return []
    folders = _made_above_store(state, keeps_settings)
    creations.folders |= _keys(store, folders)
    if store.is_staged:  # the tree's records must not name the folder that it was made in
        creations.folders -= _keys(store, _outer_folders(store))
    return folders


def _made_above_store(state: State, keeps_settings: bool) -> list[Path]:
    store = state.store
    settings = state.settings.path
    missing = missing_folders(store.path.parent)
    if keeps_settings:
        missing += missing_folders(settings.parent)
    made = state.created.folders | _keys(store, missing)
    above = [*store.path.parents, *settings.parents]
    return [folder for folder in above if store.key_of(folder) in made]


def _outer_folders(store: Store) -> set[Path]:
    return {store.base, *store.base.parents}


def _keys(store: Store, folders: Iterable[Path]) -> set[str]:
    return {store.key_of(folder) for folder in folders}

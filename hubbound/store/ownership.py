"""Where a registered command's walk up to the store is stopped by another user's folder.

The walk never enters one, because whoever owns it could plant a launcher there.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.store.store import Store


def barrier(store: Store, start: Path) -> Path | None:
    """The folder that keeps a walk from `start` from finding the store, if one does."""
    top = store.place.git_top or store.base
    for folder in start.parents:
        if folder.is_relative_to(top) and not _is_own(folder):
            return folder
    return None


def _is_own(folder: Path) -> bool:
    if sys.platform == "win32":
        from hubbound.files.windows import is_own

        return is_own(folder)
    return folder.stat().st_uid == os.geteuid()


def owner_findings(store: Store, file: ConfigFile) -> Iterator[Finding]:
    """Whether a config's command fails from the project root, or from every subfolder."""
    if not (store.rules.in_checkout and file.facts.search_up):
        return
    name = file.adapter.name
    if folder := barrier(store, store.base):
        message = f"{folder} is owned by another user, so the command does not find the store"
        yield Finding(name, "fault", message, "run the agent as that user, or use --scope user")
    elif barrier(store, store.base / "any"):
        message = "the project is owned by another user, so no hook runs from a subfolder"
        yield Finding(name, "waiting", message, "start the agent in the root, or as that user")

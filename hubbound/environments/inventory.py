"""The list of the files that a build was made with."""

import os
from pathlib import Path

from hubbound.files.paths import walk
from hubbound.files.text import read_bytes

INVENTORY = "inventory"
_HEADING = b"format=1"
_MAX_BYTES = 1 << 27


def take_inventory(folder: Path) -> None:
    """Write the list into a finished build."""
    paths = [path for path, entry in walk(folder, skip=("__pycache__",)) if entry.is_file()]
    (folder / INVENTORY).write_bytes(b"\0".join([_HEADING, *map(os.fsencode, paths)]))


def lost_file(folder: Path) -> str:
    """A file that a build has lost, or nothing."""
    heading, *paths = (read_bytes(folder / INVENTORY, _MAX_BYTES) or b"").split(b"\0")
    if heading != _HEADING:
        return INVENTORY
    lost = (path for path in map(os.fsdecode, paths) if not os.path.exists(folder / path))
    return next(lost, "")

"""The list of the files that a build was made with, and their sizes."""

import os
from pathlib import Path

from hubbound.files.paths import walk
from hubbound.files.text import read_bytes

INVENTORY = "inventory"
_HEADING = b"format=2"
_WITHOUT_SIZES = b"format=1"
_MAX_BYTES = 1 << 27


def take_inventory(folder: Path) -> None:
    """Write the list into a finished build."""
    found = walk(folder, skip=("__pycache__",))
    # A link's size is left out, since Python itself may get an update.
    lines = [
        f"{'' if entry.is_symlink() else entry.stat().st_size} {path}"
        for path, entry in found
        if entry.is_file()
    ]
    (folder / INVENTORY).write_bytes(b"\0".join([_HEADING, *map(os.fsencode, lines)]))


def damage_in(folder: Path) -> str:
    """What has happened to a build's files, in words that follow "its packages", or nothing."""
    heading, *lines = (read_bytes(folder / INVENTORY, _MAX_BYTES) or b"").split(b"\0")
    if heading == _WITHOUT_SIZES:
        lines = [b" " + path for path in lines]
    elif heading != _HEADING:
        return "have lost the list of their files"
    for line in lines:
        size, _, path = os.fsdecode(line).partition(" ")
        if not os.path.exists(folder / path):
            return f"have lost {path}"
        if size and size != str(os.path.getsize(folder / path)):
            return f"have a damaged {path}"
    return ""

"""Know what HubBound itself has written into a folder, so that no artifact takes it in."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files.paths import TEMPORARY_SUFFIX, walk
from hubbound.files.text import read_bytes, sha256

EXPORTED_STORE = "hubbound"
EXPORT_RECORD = f"{EXPORTED_STORE}/export.json"

# A folder with all the names of one of these is a store, or a registry.
_MARKS = (("dispatcher", "providers", "run"), ("names.json", "index", "archives"))
# In a project: an agent's settings in its hidden folder, or a file of HubBound's there.
_CONFIG = r"\.[^/]+/(?:.*/)?(?:(?:settings|hooks|config)(?:\.\w+)?\.(?:json|toml)|hubbound\b.*)"


class ExportRecord(msgspec.Struct, frozen=True):
    """What `export` put into a folder."""

    format: Literal[1]
    artifacts: list[str]
    #: The SHA-256 of each file.
    files: dict[str, str]


def export_record(folder: Path) -> ExportRecord | None:
    """None if the folder is no export, or its record cannot be read."""
    try:
        data = read_bytes(folder / EXPORT_RECORD) or b""
        return msgspec.json.decode(data.decode("utf-8-sig"), type=ExportRecord)
    except (HubBoundError, OSError, ValueError, RecursionError):
        return None


def others_files(folder: Path, skip: tuple[str, ...]) -> Iterator[str]:
    """The files and links under a folder, but for stores, registries, exports and entries.

    No folder with a name in `skip` is entered.
    """
    entries = dict(walk(folder, skip=(*skip, ".hubbound")))
    own = []
    exported: dict[str, str] = {}
    for path in entries:
        prefix, name = path[: path.rfind("/") + 1], path.rpartition("/")[2]
        for marks in _MARKS:
            if prefix and name == marks[0] and all(prefix + mark in entries for mark in marks):
                own.append(prefix)
        top = path.removesuffix(EXPORT_RECORD)
        if top != path and (record := export_record(folder / top)):
            exported |= {top + file: digest for file, digest in record.files.items()}
    is_a_project = ".git" in entries or ".hubbound" in entries
    for path, entry in entries.items():
        if entry.is_dir(follow_symlinks=False) or path.startswith(tuple(own)):
            continue
        if is_a_project and re.fullmatch(_CONFIG, path):
            continue
        if not _is_written(folder, path, entry, exported.get(path)):
            yield path


def _is_written(folder: Path, path: str, entry: os.DirEntry[str], exported: str | None) -> bool:
    if path.endswith(TEMPORARY_SUFFIX):
        return True
    if not entry.is_file(follow_symlinks=False):
        return False
    if exported:
        return sha256(read_bytes(folder / path, 1 << 40) or b"") == exported
    is_small_and_hidden = path.startswith(".") and "/" in path and entry.stat().st_size < 10_000
    return is_small_and_hidden and b"Written by HubBound" in (read_bytes(folder / path) or b"")

"""Rules for relative paths that come from outside: manifests, archives and receipts."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

TEMPORARY_SUFFIX = ".hubbound-tmp"
# What a hook or a file manager leaves behind. It is never packed, and is never drift.
LITTER = ("__pycache__", ".DS_Store")
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200c-\u200f\u202a-\u202e\ufeff]"


def why_unsafe(path: str) -> str:
    """Why a path must not be written under a folder, or nothing if it may."""
    parts = path.split("/")
    if path.startswith(("/", "~/")) or path[1:2] == ":":
        return "is an absolute path"
    if ".." in parts:
        return "leaves the folder"
    if "" in parts or "." in parts or "\\" in path:
        return "is not a plain relative path"
    if not path.isprintable() and re.search(_UNPRINTABLE, path):
        return "has a control character in it"
    if len(path) > 800 or len(parts) > 50 or any(len(part.encode()) > 200 for part in parts):
        return "is too long"
    if any(p.lower() == ".git" or p in LITTER or p.endswith(TEMPORARY_SUFFIX) for p in parts):
        return "has a reserved name in it"
    return ""


def collisions(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of paths that some file systems take for one, or that use a file as a folder."""
    seen: dict[str, tuple[str, bool, str]] = {}
    for path in paths:
        parts = path.split("/")
        for length in range(1, len(parts) + 1):
            prefix, is_file = "/".join(parts[:length]), length == len(parts)
            folded = unicodedata.normalize("NFC", prefix).casefold()
            spelling, was_file, owner = seen.setdefault(folded, (prefix, is_file, path))
            if (spelling, was_file) != (prefix, is_file):
                yield owner, path
                break


def walk(folder: Path, skip: tuple[str, ...] = ()) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Everything under a folder, by relative path, parents first. Links are not followed."""
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            with os.scandir(f"{folder}/{prefix}") as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            continue
        for entry in entries:
            yield prefix + entry.name, entry
            if entry.is_dir(follow_symlinks=False) and entry.name not in skip:
                pending.append(f"{prefix}{entry.name}/")


def missing_folders(folder: Path) -> list[Path]:
    """The folders to make so that `folder` exists, outermost first."""
    missing = []
    while not os.path.lexists(folder):
        missing.append(folder)
        folder = folder.parent
    return missing[::-1]

"""Rules for relative paths that come from outside: manifests, archives and receipts."""

import os
import re
import shutil
import stat
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from hubbound.runtime.contract import WINDOWS

TEMPORARY_SUFFIX = ".hubbound-tmp"
# What a hook or a file manager leaves behind. It is never packed, and is never drift.
LITTER = ("__pycache__", ".DS_Store")
# In a reparse tag on Windows. A file that is only kept in the cloud has a tag without this bit.
_NAMES_ANOTHER = 0x20000000
# A device, a stream or wildcard, a name that loses its end, or the short name of another file.
_NOT_ON_WINDOWS = (
    r"(?i)(?:^|/)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:[./]|$)"
    r'|[<>:"|?*]|[. ](?:/|$)|(?:^|/)[^/.]{1,6}~[0-9]+(?:\.[^/.]{1,3})?(?:/|$)'
)
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200c-\u200f\u202a-\u202e\ufeff]"


def why_unsafe(path: str) -> str:
    """Why a path must not be written under a folder, or nothing if it may."""
    if why := why_malformed(path):
        return why
    for part in path.split("/"):
        if part.lower() == ".git" or part in LITTER or part.endswith(TEMPORARY_SUFFIX):
            return "has a reserved name in it"
    return ""


def why_malformed(path: str) -> str:
    """Why a path is not a plain one that stays under a folder, or nothing."""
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
    if WINDOWS and is_barred_on_windows(path):
        return "has a name that Windows reserves"
    return ""


def is_barred_on_windows(path: str) -> bool:
    """Whether Windows would refuse a relative path, or take it for something else."""
    return bool(re.search(_NOT_ON_WINDOWS, path))


def collisions(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of paths that some file systems take for one, or that use a file as a folder."""
    seen: dict[str, tuple[str, bool, str]] = {}
    for path in paths:
        parts = path.split("/")
        for length in range(1, len(parts) + 1):
            prefix = "/".join(parts[:length])
            is_file = length == len(parts)
            folded = unicodedata.normalize("NFC", prefix).casefold()
            spelling, was_file, owner = seen.setdefault(folded, (prefix, is_file, path))
            if (spelling, was_file) != (prefix, is_file):
                yield owner, path
                break


def walk(
    folder: Path, skip: tuple[str, ...] = (), leave_out: tuple[str, ...] = ()
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Everything under a folder, by relative path, parents first. Links are not followed.

    No folder with a name in `skip` is entered. The paths in `leave_out` are not even listed.
    """
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            with os.scandir(f"{folder}/{prefix}") as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            continue
        for entry in entries:
            if prefix + entry.name in leave_out:
                continue
            yield prefix + entry.name, entry
            is_folder = entry.is_dir(follow_symlinks=False) and not (WINDOWS and is_link(entry))
            if is_folder and entry.name not in skip:
                pending.append(f"{prefix}{entry.name}/")


def is_link(path: Path | str | os.DirEntry[str]) -> bool:
    """Whether a path is a symbolic link or, on Windows, a junction."""
    try:
        return shows_link(os.lstat(path))
    except OSError:
        return False


def shows_link(status: os.stat_result) -> bool:
    """The same, by what `lstat` found."""
    if sys.platform == "win32" and status.st_reparse_tag & _NAMES_ANOTHER:
        return True
    return stat.S_ISLNK(status.st_mode)


def remove_tree(folder: Path | str) -> None:
    """Remove what can be removed of a folder. Windows keeps a read-only file, as git's are."""
    if WINDOWS:
        for _, entry in walk(Path(folder)):
            if entry.is_file(follow_symlinks=False):
                with suppress(OSError):
                    os.chmod(entry, stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)


def missing_folders(folder: Path) -> list[Path]:
    """The folders to make so that `folder` exists, outermost first."""
    missing = []
    while not os.path.lexists(folder) and folder != folder.parent:
        missing.append(folder)
        folder = folder.parent
    return missing[::-1]


def is_inside(path: Path, folders: Iterable[Path]) -> bool:
    """Whether a path lies in one of some folders, once links are followed."""
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)

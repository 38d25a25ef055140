"""Read an artifact from its folder."""

import os
import posixpath
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from hubbound.artifact.checks import INSIDE
from hubbound.artifact.globs import Glob
from hubbound.artifact.manifest import MANIFEST_NAMES
from hubbound.artifact.model import MAX_BYTES, MAX_FILES, Artifact, build
from hubbound.artifact.own_output import others_files
from hubbound.artifact.reading import listed_files, read_manifest
from hubbound.errors import HubBoundError, Problem
from hubbound.files.paths import LITTER, is_link, why_unsafe
from hubbound.files.shape import MAX_PROBLEMS
from hubbound.files.text import MB, read_bytes

_NEVER_MATCHED = (*LITTER, ".git")
_GLOB_MARKS = frozenset("*?[")


def manifest_in(folder: Path) -> Path | None:
    """A folder's manifest, if it has one."""
    found = [folder / name for name in MANIFEST_NAMES if os.path.lexists(folder / name)]
    if len(found) > 1:
        raise HubBoundError(f"{folder} has both {' and '.join(MANIFEST_NAMES)}.", "keep only one.")
    return found[0] if found else None


def read_folder(folder: Path, label: str) -> Artifact:
    """The artifact in a folder. Problems name its files under `label`."""
    manifest = manifest_in(folder)
    if manifest is None:
        subject = "this folder" if label == "." else label
        raise HubBoundError(
            f"{subject} has no hubbound.json or hubbound.toml.",
            "name an artifact's folder, or make one with `hubbound init NAME`.",
        )
    file = os.path.normpath(f"{label}/{manifest.name}")
    if manifest.is_symlink():
        raise HubBoundError(f"{file} is a link.", "replace it with the file itself.")
    values = read_manifest(read_bytes(manifest) or b"", file)
    reader = _Reader(folder, file, str(values.get("name")))
    for index, pattern in listed_files(values):
        reader.add(pattern, f"files[{index}]")
    return build(values, reader.files, file, reader.problems)


class _Reader:
    """Collects the listed files, and what is wrong with the list."""

    def __init__(self, folder: Path, file: str, name: str) -> None:
        self.folder = folder
        self.file = file
        self.files: dict[str, bytes] = {}
        self.problems: list[Problem] = []
        self._size = 0
        self._name = name
        self._matched: set[str] = set()
        self._listings: dict[str, list[str]] = {}

    def add(self, pattern: str, key: str) -> None:
        if pattern in self._matched or len(self.problems) > MAX_PROBLEMS:
            return
        if why := why_unsafe(re.sub(r"[*?]", "x", pattern)):
            self.problems.append(Problem(self.file, key, f"{pattern} {why}", INSIDE))
            return
        paths = self._expand(pattern)
        if paths:
            self._matched.add(pattern)
        else:
            fix = "create the file, or correct its name."
            self.problems.append(Problem(self.file, key, f"{pattern} matches no file", fix))
        for path in paths:
            if path not in self.files and path not in MANIFEST_NAMES:
                self._read(path, key)

    def _expand(self, pattern: str) -> list[str]:
        literal = f"{self.folder}/{pattern}"
        if os.path.lexists(literal):
            if stat.S_ISDIR(os.lstat(literal).st_mode):
                return self._files_under(pattern)
            return [pattern]
        if _GLOB_MARKS.isdisjoint(pattern):
            return []
        base = pattern
        while not _GLOB_MARKS.isdisjoint(base):
            base = os.path.dirname(base)
        wanted = Glob(pattern)
        likely = [path for path in self._files_under(base) if wanted.literal in path]
        return list(filter(wanted.matches, likely))

    def _files_under(self, base: str) -> list[str]:
        if base not in self._listings:
            self._listings[base] = list(self._walk(base))
        return self._listings[base]

    def _walk(self, base: str) -> Iterator[str]:
        if self._link_in(base):
            return
        for inside in others_files(self.folder / base, skip=_NEVER_MATCHED):
            name = posixpath.basename(inside)
            if name not in _NEVER_MATCHED and not self._is_own_archive(name):
                yield posixpath.join(base, inside)

    def _is_own_archive(self, name: str) -> bool:
        """Packing must not take in the result of the last pack."""
        return name.endswith(".zip") and name.startswith(f"{self._name}-")

    def _link_in(self, path: str) -> str:
        """The first part of a path that is a link, or nothing."""
        parts = path.split("/")
        for length in range(1, len(parts) + 1):
            prefix = "/".join(parts[:length])
            if is_link(f"{self.folder}/{prefix}"):
                return prefix
        return ""

    def _read(self, path: str, key: str) -> None:
        if link := self._link_in(path):
            fix = "replace it with a copy of what it points to."
            self.problems.append(Problem(self.file, key, f"{link} is a link", fix))
            return
        data = read_bytes(self.folder / path, MAX_BYTES) or b""
        self._size += len(data)
        self.files[path] = data
        if self._size > MAX_BYTES or len(self.files) > MAX_FILES:
            raise too_large(self.file)


def too_large(name: str) -> HubBoundError:
    """The error for an artifact that is past the limits."""
    return HubBoundError(
        f"{name} is over the limit of {MAX_BYTES // MB} MB and {MAX_FILES:,} files.",
        "list only the files that the hooks need.",
    )

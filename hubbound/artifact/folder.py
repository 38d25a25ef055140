"""Read an artifact from its folder."""

import glob
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from hubbound.artifact.checks import INSIDE
from hubbound.artifact.manifest import MANIFEST_NAMES
from hubbound.artifact.model import MAX_BYTES, MAX_FILES, Artifact, build
from hubbound.artifact.reading import read_manifest
from hubbound.errors import HubBoundError, Problem
from hubbound.files.paths import LITTER, walk, why_unsafe
from hubbound.files.text import MB, read_bytes

_NEVER_MATCHED = (*LITTER, ".git")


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
        raise HubBoundError(
            f"{'this folder' if label == '.' else label} has no hubbound.json or hubbound.toml.",
            "name an artifact's folder, or make one with `hubbound init NAME`.",
        )
    file = os.path.normpath(f"{label}/{manifest.name}")
    if manifest.is_symlink():
        raise HubBoundError(f"{file} is a link.", "replace it with the file itself.")
    values = read_manifest(read_bytes(manifest) or b"", file)
    listed = values.get("files")
    reader = _Reader(folder, file, str(values.get("name")))
    for index, pattern in enumerate(listed if isinstance(listed, list) else []):
        if isinstance(pattern, str):
            reader.add(pattern, f"files[{index}]")
    return build(values, reader.files, file, reader.problems)


class _Reader:
    """Collects the listed files, and what is wrong with the list."""

    def __init__(self, folder: Path, file: str, name: str) -> None:
        self.folder, self.file = folder, file
        self.files: dict[str, bytes] = {}
        self.problems: list[Problem] = []
        self._size = 0
        self._name = name

    def add(self, pattern: str, key: str) -> None:
        if why := why_unsafe(pattern):
            self.problems.append(Problem(self.file, key, f"{pattern} {why}", INSIDE))
            return
        paths = list(self._expand(pattern))
        if not paths:
            fix = "create the file, or correct its name."
            self.problems.append(Problem(self.file, key, f"{pattern} matches no file", fix))
        for path in paths:
            if path not in self.files and path not in MANIFEST_NAMES:
                self._read(path, key)

    def _expand(self, pattern: str) -> Iterator[str]:
        literal = f"{self.folder}/{pattern}"
        if os.path.lexists(literal):
            if not stat.S_ISDIR(os.lstat(literal).st_mode):
                yield pattern
                return
            pattern = f"{glob.escape(pattern)}/**"
        elif not glob.has_magic(pattern):
            return
        wanted = _compile(pattern)
        for path, entry in walk(self.folder, skip=_NEVER_MATCHED):
            is_file = not entry.is_dir(follow_symlinks=False) and entry.name not in _NEVER_MATCHED
            if is_file and wanted.fullmatch(path) and not self._is_own_archive(path):
                yield path

    def _is_own_archive(self, path: str) -> bool:
        """Packing must not take in the result of the last pack."""
        return path.endswith(".zip") and path.rpartition("/")[2].startswith(f"{self._name}-")

    def _read(self, path: str, key: str) -> None:
        parts = path.split("/")
        for length in range(1, len(parts) + 1):
            prefix = "/".join(parts[:length])
            if os.path.islink(f"{self.folder}/{prefix}"):
                fix = "replace it with a copy of what it points to."
                self.problems.append(Problem(self.file, key, f"{prefix} is a link", fix))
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


def _compile(pattern: str) -> re.Pattern[str]:
    """A glob in which `*` stays inside one folder and `**` crosses folders."""
    meanings = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}

    def translate(match: re.Match[str]) -> str:
        token = match[0]
        if len(token) > 2 and token[0] == "[":
            members = re.sub(r"[\\\[^&~|]", r"\\\g<0>", token[1:-1])
            return f"[^/{members[1:]}]" if members[0] == "!" else f"[{members}]"
        return meanings.get(token) or re.escape(token)

    try:
        return re.compile(re.sub(r"\*\*/?|\[[^\]/]+\]|.", translate, pattern), re.DOTALL)
    except re.error:
        return re.compile(re.escape(pattern))

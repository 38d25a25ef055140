"""List the artifacts in a repository or a folder that was named as if it were one itself."""

import os
import shlex
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hubbound.artifact.folder import manifest_in
from hubbound.artifact.reading import read_manifest
from hubbound.errors import HubBoundError, Problem
from hubbound.files.paths import is_link, why_unsafe
from hubbound.files.text import MB, read_bytes
from hubbound.provider.plugin_marks import is_plugin

_MAX_FOLDERS = 10_000
_MAX_LISTED = 100
_MAX_TEXT = 200
# One of these may be an artifact, but what lies inside it is not on offer.
_NOT_ENTERED = (".hubbound", ".venv", "node_modules", "fixtures", "test", "testdata", "tests")


class _Held(NamedTuple):
    folder: Path
    title: str
    description: str


def offers_hooks(folder: Path) -> bool:
    """Whether a folder is an artifact, or a plugin that has hooks."""
    return _held_in(folder, folder.name) is not None


def refuse_collection(lead: str, top: Path, label: str, address_of: Callable[[Path], str]) -> None:
    """Raise an error that lists the artifacts at or below a folder, if there are any."""
    search = _Search(top, label)
    held = list(islice(search, _MAX_LISTED))
    if not held:
        return
    count = f"{len(held)}"
    hint = "install one by its address."
    if search.pending:
        count = f"at least {count}"
        hint += " To see others, name a folder further down."
    problems = [
        Problem(
            each.title,
            "",
            each.description or "it has no description",
            f"hubbound install {shlex.quote(address_of(each.folder))}",
        )
        for each in sorted(held)
    ]
    raise HubBoundError(f"{lead} holds {count}.", hint, problems)


class _Search:
    """Goes through the nearest folders first, and never through a link or into an artifact."""

    def __init__(self, top: Path, label: str) -> None:
        self.top = top
        self.label = label
        self.pending = deque([top])

    def __iter__(self) -> Iterator[_Held]:
        for _ in range(_MAX_FOLDERS):
            if not self.pending:
                return
            folder = self.pending.popleft()
            is_top = folder == self.top
            if held := _held_in(folder, self.label if is_top else folder.name):
                yield held
            elif is_top or folder.name not in _NOT_ENTERED:
                self.pending += _folders_in(folder)


def _folders_in(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as listing:
            entries = [each for each in listing if each.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    names = [each.name for each in entries if not is_link(each) and not why_unsafe(each.name)]
    return [folder / name for name in sorted(names)]


def _held_in(folder: Path, label: str) -> _Held | None:
    try:
        texts = _about(folder, label)
    except (HubBoundError, OSError):
        return _Held(folder, label, "its manifest cannot be read")
    if texts is None:
        return None
    name, version, description = (" ".join(text.split())[:_MAX_TEXT] for text in texts)
    return _Held(folder, f"{name} {version}".strip(), description)


def _about(folder: Path, label: str) -> tuple[str, str, str] | None:
    """The name, version and description in a manifest that has not been checked."""
    if manifest := manifest_in(folder):
        data = None if is_link(manifest) else read_bytes(manifest, MB)
        values = read_manifest(data or b"", manifest.name)
        name, version, description = (
            str(values.get(key, "")) for key in ("name", "version", "description")
        )
        return name or label, version, description
    if is_plugin(folder):
        from hubbound.source.plugin import about_plugin

        return about_plugin(folder, label)
    return None

"""A registry in a folder."""

from collections.abc import Sequence
from pathlib import Path

from hubbound.artifact.archive import MAX_ARCHIVE
from hubbound.artifact.vocabulary import Name
from hubbound.errors import HubBoundError
from hubbound.files.lock import Notify, file_locked
from hubbound.files.text import indented_json, read_bytes
from hubbound.files.transaction import Step, apply
from hubbound.registry import index as layout
from hubbound.registry.index import Edit, Index, Names, Release, Unreachable


class FolderRegistry:
    """Archives and indexes on disk. With `optional`, a missing folder is an empty registry."""

    def __init__(self, root: Path, label: str, notify: Notify, optional: bool = False) -> None:
        self.root = root
        self.label = label
        self.notify = notify
        self.optional = optional

    def index(self, name: str, constraints: Sequence[str]) -> Index | None:
        self._require_folder()
        return self._read_index(name)

    def names(self) -> list[str]:
        self._require_folder()
        return sorted(self._indexed())

    def archive(self, name: str, release: Release) -> bytes:
        path = layout.archive_path(name, release.version)
        data = read_bytes(self.root / path, MAX_ARCHIVE)
        if data is None:
            raise HubBoundError(f"{self.label}/{path} is missing.", "publish that version again.")
        return data

    def change(self, name: str, edit: Edit, archive: bytes | None = None) -> bool:
        with file_locked(self.root / ".lock", self.label, self.notify):
            return bool(self.change_unlocked(name, edit, archive))

    def change_unlocked(self, name: str, edit: Edit, archive: bytes | None) -> dict[str, bytes]:
        """`change`, for a folder that nobody else uses. It returns the files that it wrote."""
        index = self._read_index(name) or Index(1, name, [])
        release = edit.apply(index)
        steps = {}
        for path, data in self._files_for(index, release, archive).items():
            old = read_bytes(self.root / path, MAX_ARCHIVE)
            if old != data:
                steps[path] = Step(self.root / path, old, data)
        apply([list(steps.values())])
        return {path: step.new or b"" for path, step in steps.items()}

    def _files_for(self, index: Index, release: Release, archive: bytes | None) -> dict[str, bytes]:
        """The index goes last: a reader never sees a release without its archive."""
        # The folder may be a web root, where a file of that name is someone else's.
        if (listed := read_bytes(self.root / layout.NAMES_FILE)) is not None:
            layout.decode_names(listed, f"{self.label}/{layout.NAMES_FILE}")
        files = {}
        if archive is not None:
            files[layout.archive_path(index.name, release.version)] = archive
        files[layout.NAMES_FILE] = indented_json(Names(1, sorted(self._indexed() | {index.name})))
        if release != index.release(release.version):
            text = indented_json(index.holding(release))
            if len(text) > layout.MAX_INDEX:
                message = f"the index of {index.name} would be too large for anyone to read."
                raise HubBoundError(message, "shorten the description, or use a new name.")
            files[layout.index_path(index.name)] = text
        return files

    def _indexed(self) -> set[str]:
        """A stray file must not get into the list, which nobody could then read."""
        stems = (path.stem for path in (self.root / "index").glob("*.json"))
        return {stem for stem in stems if layout.fits(stem, Name)}

    def _read_index(self, name: str) -> Index | None:
        path = layout.index_path(name)
        data = read_bytes(self.root / path, layout.MAX_INDEX)
        return None if data is None else layout.decode_index(data, name, f"{self.label}/{path}")

    def _require_folder(self) -> None:
        if not self.optional and not self.root.is_dir():
            raise Unreachable(
                f"the registry folder {self.label} does not exist.",
                "publish to it to create it, or check the name with `hubbound registry list`.",
            )

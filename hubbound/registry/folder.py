"""A registry in a folder."""

from pathlib import Path

from hubbound.artifact.archive import MAX_ARCHIVE
from hubbound.errors import HubBoundError
from hubbound.files.lock import Notify, file_locked
from hubbound.files.text import indented_json, read_bytes
from hubbound.files.transaction import Step, apply
from hubbound.registry import index as layout
from hubbound.registry.index import Edit, Index, Names, Release, Unreachable


class FolderRegistry:
    """Archives and indexes on disk. With `optional`, a missing folder is an empty registry."""

    def __init__(self, root: Path, label: str, notify: Notify, optional: bool = False) -> None:
        self.root, self.label, self.notify, self.optional = root, label, notify, optional

    def index(self, name: str) -> Index | None:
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
            return self.change_unlocked(name, edit, archive)

    def change_unlocked(self, name: str, edit: Edit, archive: bytes | None) -> bool:
        """`change`, for a folder that nobody else uses."""
        index = self._read_index(name) or Index(1, name, [])
        release = edit(index)
        files = {}
        if release:
            # The folder may be a web root, where a file of that name is someone else's.
            if (listed := read_bytes(self.root / layout.NAMES_FILE)) is not None:
                layout.decode_names(listed, f"{self.label}/{layout.NAMES_FILE}")
            names = self._indexed() | {name}
            # The index goes last: a reader never sees a release without its archive.
            if archive is not None:
                files[layout.archive_path(name, release.version)] = archive
            files[layout.NAMES_FILE] = indented_json(Names(1, sorted(names)))
            files[layout.index_path(name)] = indented_json(index.holding(release))
        steps = [
            Step(self.root / path, read_bytes(self.root / path, MAX_ARCHIVE), data)
            for path, data in files.items()
        ]
        steps = [step for step in steps if step.old != step.new]
        apply([steps])
        return bool(steps)

    def _indexed(self) -> set[str]:
        return {path.stem for path in (self.root / "index").glob("[!.]*.json")}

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

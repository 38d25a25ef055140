"""Compare an artifact's files three ways: as wanted, as last written, and as they are."""

from collections.abc import Iterator

from hubbound.files.paths import LITTER, TEMPORARY_SUFFIX, walk
from hubbound.files.text import sha256
from hubbound.plan.steps.changes import Changes, forced_removal, step_to
from hubbound.plan.steps.synced import synced_step
from hubbound.runtime.contract import PENDING, RECEIPT
from hubbound.store.added import code_in, data_beside
from hubbound.store.receipt import Receipt, encode_receipt
from hubbound.store.snapshot import Installed, State


def artifact_changes(state: State, name: str, wanted: Installed | None, force: bool) -> Changes:
    """The changes that bring one artifact's folder to `wanted`, or that empty it."""
    folder = _Folder(state, name, force)
    if wanted is None:
        folder.empty()
    else:
        folder.fill(wanted)
    return folder.changes


def owned_hashes(state: State, name: str) -> dict[str, list[str]]:
    """For each file of an artifact, the hashes that show it to be HubBound's own work."""
    in_journal = state.journal.files.get(name, {})
    hashes = {path: list(digests) for path, digests in in_journal.items()}
    for receipt in filter(None, [state.receipts.get(name), state.synced.get(name)]):
        for path, digest in receipt.files.items():
            hashes.setdefault(path, []).append(digest)
    return hashes


class _Folder:
    """Collects the changes to one artifact's folder.

    A `path` is relative to that folder, and a `place` is relative to the store.
    """

    def __init__(self, state: State, name: str, force: bool) -> None:
        self.state = state
        self.name = name
        self.force = force
        self.folder = f"hooks/{name}"
        self.owned = owned_hashes(state, name)
        self.changes = Changes()

    def fill(self, wanted: Installed) -> None:
        """Make it hold the wanted files. The receipt is written last."""
        receipt = wanted.receipt
        for path in receipt.files:
            self._write(wanted, path)
        for path in self.owned:
            if path not in receipt.files:
                self._remove_own(path)
        for place in self._added_files(receipt):
            self._remove_or_report(place, self.changes.added)
        if self._needs_stand_in(wanted):
            self._stand_in(wanted)
        if not self.changes.missing and not self.changes.edited:
            self.changes.writes += synced_step(self.state, self.name, receipt)
        if receipt != self.state.receipts.get(self.name):
            self.changes.writes += step_to(
                self.state, self._place(RECEIPT), encode_receipt(receipt)
            )

    def empty(self) -> None:
        """Remove its files. The receipt goes first."""
        self.changes.removals += step_to(self.state, self._place(RECEIPT), None)
        for path in self.owned:
            self._remove_own(path)
        for path in self._files_on_disk():
            if path not in self.owned and path != RECEIPT:
                self._remove_or_report(self._place(path), self.changes.kept)
        self.changes.removals += synced_step(self.state, self.name, None)

    def _place(self, path: str) -> str:
        return f"{self.folder}/{path}"

    def _is_ours(self, path: str, data: bytes) -> bool:
        return sha256(data) in self.owned.get(path, [])

    def _write(self, wanted: Installed, path: str) -> None:
        place = self._place(path)
        is_program = path in wanted.receipt.executable
        actual = self.state.data(place)
        if actual is not None and sha256(actual) == wanted.receipt.files[path]:
            self.changes.writes += step_to(self.state, place, actual, is_program)  # only its mode
            return
        is_edited = actual is not None and not self._is_ours(path, actual)
        if path in wanted.files and (self.force or not is_edited):
            self.changes.writes += step_to(self.state, place, wanted.files[path], is_program)
        elif is_edited:
            self.changes.edited.append(place)
        else:
            self.changes.missing.append(place)

    def _remove_own(self, path: str) -> None:
        """Remove a file that HubBound wrote, unless the user has edited it."""
        place = self._place(path)
        actual = self.state.data(place)
        if actual is None or self.force or self._is_ours(path, actual):
            self.changes.removals += step_to(self.state, place, None)
        else:
            self.changes.kept.append(place)

    def _remove_or_report(self, place: str, report: list[str]) -> None:
        """Remove a file of the user's, but only by force."""
        if self.force:
            self.changes.removals.append(forced_removal(self.state, place))
        else:
            report.append(place)

    def _added_files(self, receipt: Receipt) -> list[str]:
        """The places of the files that no receipt lists, and that may change what a hook does."""
        listed = {self._place(path) for path in (*receipt.files, *self.owned, RECEIPT)}
        places = [*code_in(self.state, self.folder), *data_beside(self.state, receipt)]
        return [place for place in dict.fromkeys(places) if place not in listed]

    def _needs_stand_in(self, wanted: Installed) -> bool:
        old = self.state.receipts.get(self.name)
        if old is None or old.digest == wanted.receipt.digest:
            return False
        return all(path in wanted.files for path in wanted.receipt.files)

    def _stand_in(self, wanted: Installed) -> None:
        changes = self.changes
        may_overwrite = self.force or self.name in self.state.journal.files
        for path, data in wanted.whole_copy().items():
            place = f"{PENDING}/{self._place(path)}"
            if self.state.file(place) and not may_overwrite:
                changes.edited.append(place)
            changes.stand_in += step_to(self.state, place, data, path in wanted.receipt.executable)
        # Nothing runs from the folder meanwhile, and a file may be giving way to a folder.
        changes.writes = changes.removals + changes.writes
        changes.removals = []

    def _files_on_disk(self) -> Iterator[str]:
        if not self.state.is_folder(self.folder):
            return
        for path, entry in walk(self.state.store.path / self.folder, skip=LITTER):
            is_litter = entry.name in LITTER or entry.name.endswith(TEMPORARY_SUFFIX)
            if not is_litter and not entry.is_dir(follow_symlinks=False):
                yield path

"""A store as it is on disk: its receipts, what was last written, and any unfinished change."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from hubbound.artifact.checks import path_problem
from hubbound.artifact.model import MAX_BYTES, Artifact
from hubbound.artifact.vocabulary import NAME_PATTERN, Name
from hubbound.errors import HubBoundError
from hubbound.files.paths import TEMPORARY_SUFFIX, shows_link
from hubbound.files.text import read_bytes, sha256
from hubbound.machine import Machine
from hubbound.registry.origin import Origin
from hubbound.runtime.contract import PENDING, RECEIPT, ROUTES, STORE_RECORD, SYNCED
from hubbound.runtime.receipts import merge_sides
from hubbound.source.fetch import Sources
from hubbound.source.origin import Fetched
from hubbound.store import created, routes, runtime_files
from hubbound.store.receipt import (
    Conflict,
    Misplaced,
    Receipt,
    conflict_in,
    decode_receipt,
    encode_receipt,
    manifest_of,
)
from hubbound.store.store import Store

JOURNAL = f"{PENDING}/journal.json"
SYNCED_RECORD = f"{SYNCED}/.{STORE_RECORD}"
MISSING = "it is missing"


class Journal(msgspec.Struct, frozen=True):
    """Artifact files that a command is about to write or remove, with the hashes they may have.

    After a crash these count as HubBound's although no receipt lists them.
    """

    format: Literal[1] = 1
    files: dict[Name, dict[str, list[str]]] = {}
    #: The notes' folders, which are removed after the notes are.
    folders: list[str] = []


class Actual(NamedTuple):
    """A file in the store."""

    data: bytes
    executable: bool


class Installed(msgspec.Struct, frozen=True):
    """An artifact's receipt, with the bytes of those files that may have to be written."""

    receipt: Receipt
    files: dict[str, bytes] = {}

    def whole_copy(self) -> dict[str, bytes]:
        """Every file of the artifact's folder, with the receipt last. All must be at hand."""
        copy = {path: self.files[path] for path in self.receipt.files}
        copy[RECEIPT] = encode_receipt(self.receipt)
        return copy


class State:
    """Reads each file and folder of a store once, never through a link.

    So what a plan was made from can still be asked for after that plan is applied.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.settings = store.read_settings()
        self.sources = Sources(store.machine, store.checkout, self.settings)
        self._files: dict[str, Actual | None] = {}
        self._folders: dict[str, bool] = {"": store.path.is_dir()}
        self._listings: dict[str, list[str]] = {}
        self.receipts: dict[str, Receipt] = {}
        #: Why each unreadable receipt cannot be read. One that is routed and gone is `MISSING`.
        self.damaged: dict[str, str] = {}
        #: Those of them that a merge left with two readable sides.
        self.conflicts: dict[str, Conflict] = {}
        #: The routes of the damaged artifacts, as the dispatcher makes them out.
        self.old_routes: dict[str, routes.Route] = {}
        #: The damaged artifacts that may be running, though no route of theirs can be read.
        self.unroutable: list[str] = []
        for name in self.names_in("hooks"):
            self._load(name)
        self._load_routes()
        self.record = runtime_files.decode_record(self.data(STORE_RECORD))
        #: With `vendor = false`, the receipts of the files that this checkout was last given.
        self.synced = dict(self._synced())
        self.created = created.Creations.decode(self.data(created.FILE) or b"")
        self.was_interrupted = self._has_pending_work()
        self.journal = self._journal()
        self.created.folders.update(self.journal.folders)

    @property
    def records(self) -> list[runtime_files.Record]:
        """All that says what HubBound last wrote: both sides of a merge, and the last sync."""
        sides = merge_sides((self.data(STORE_RECORD) or b"").decode(errors="replace"))
        texts = [*map(str.encode, sides), self.data(SYNCED_RECORD)]
        return list(filter(None, map(runtime_files.decode_record, texts)))

    def file(self, path: str) -> Actual | None:
        """The file at a path inside the store."""
        if path not in self._files:
            is_there = self.is_folder(path.rpartition("/")[0])
            self._files[path] = self._read(f"{self.store.path}/{path}") if is_there else None
        return self._files[path]

    def data(self, path: str) -> bytes | None:
        """That file's bytes."""
        found = self.file(path)
        return found.data if found else None

    def is_folder(self, path: str) -> bool:
        """Whether a folder is at a path inside the store. A link there is refused."""
        if path not in self._folders:
            mode = 0
            if self.is_folder(path.rpartition("/")[0]):
                mode = _mode(f"{self.store.path}/{path}")
            if stat.S_ISLNK(mode):
                raise self._link(f"{self.store.path}/{path}")
            self._folders[path] = stat.S_ISDIR(mode)
        return self._folders[path]

    def listing(self, folder: str) -> list[str]:
        """The names in a folder of the store."""
        if folder not in self._listings:
            names = []
            if self.is_folder(folder):
                with suppress(FileNotFoundError):  # without the lock, another command may remove it
                    names = os.listdir(self.store.path / folder)
            self._listings[folder] = sorted(names)
        return self._listings[folder]

    def names_in(self, folder: str) -> list[str]:
        """The names in a folder that could be artifacts'."""
        return [name for name in self.listing(folder) if re.fullmatch(NAME_PATTERN, name)]

    def installed(self) -> dict[str, Installed]:
        """What should be installed if nothing is asked for. A cut-off upgrade goes forward."""
        wanted = {name: Installed(receipt) for name, receipt in self.receipts.items()}
        for name in self.names_in(f"{PENDING}/hooks"):
            if name in wanted and (staged := self.staged(name)):
                wanted[name] = staged
        return wanted

    def origins(self) -> dict[str, Origin]:
        """Where each installed artifact came from."""
        return {name: receipt.source for name, receipt in self.receipts.items()}

    def resolved(self) -> dict[str, Installed]:
        """The installed artifacts, and those whose merge conflict has one clear resolution."""
        wanted = self.installed()
        for name, conflict in self.conflicts.items():
            settings_decide = conflict.is_of_settings and name in self.settings.hooks
            if conflict.is_of_providers or settings_decide:
                wanted[name] = Installed(conflict.receipt)
        return wanted

    def holds(self, fetched: Fetched) -> bool:
        """Whether this very artifact is installed. Git may have converted a folder's newlines."""
        receipt = self.receipts.get(fetched.artifact.manifest.name)
        if receipt is None:
            return False
        if receipt.is_of(fetched):
            return True
        if fetched.origin.kind != "folder":
            return False
        copy = self.artifact_of(receipt)
        if copy.manifest != fetched.artifact.manifest:
            return False
        if not receipt.has_digest_of(copy):  # it was edited, and proves nothing
            return False
        return _differ_only_in_newlines(fetched.artifact, copy)

    def staged(self, name: str) -> Installed | None:
        """The whole copy of an artifact that stands in while its files are replaced."""
        if name not in self.journal.files:
            return None
        try:
            receipt = self._receipt(f"{PENDING}/hooks", name)
        except ValueError:
            return None
        if receipt is None:
            return None
        files = {}
        for path, digest in receipt.files.items():
            files[path] = self.data(f"{PENDING}/hooks/{name}/{path}") or b""
            if sha256(files[path]) != digest:
                return None
        return Installed(receipt, files)

    def refuse_damaged(self, name: str) -> None:
        """Stop a command that needs a receipt which cannot be read."""
        if name in self.damaged:
            message = f"the receipt of {name} is damaged: {self.damaged[name]}."
            raise HubBoundError(message, "see `hubbound doctor` for the repair.")

    def refuse_incomplete(self, name: str) -> None:
        """Stop a command that needs an artifact whole."""
        self.refuse_damaged(name)
        for path in self.receipts[name].files:
            if not self.file(f"hooks/{name}/{path}"):
                hint = f"{self.store.run_sync} to restore it."
                raise HubBoundError(f"the installed {name} has lost {path}.", hint)

    def artifact(self, name: str) -> Artifact:
        """An installed artifact as it is on disk. A lost file reads as empty."""
        return self.artifact_of(self.receipts[name])

    def artifact_of(self, receipt: Receipt) -> Artifact:
        """The same, by a receipt that may be the resolution of a conflict."""
        folder = f"hooks/{receipt.name}"
        files = {path: self.data(f"{folder}/{path}") or b"" for path in receipt.files}
        return Artifact(manifest_of(receipt), dict(sorted((receipt.withheld | files).items())))

    def routed_names(self) -> list[str]:
        """The artifacts that have a route's file."""
        files = {name: self.data(routes.route_path(name)) for name in self.names_in(ROUTES)}
        return [name for name, data in files.items() if routes.is_route(data, name)]

    def _load_routes(self) -> None:
        """A route matters only for an artifact without a receipt that can be read."""
        names = self.routed_names()
        routed = {
            name: routes.decode_route(self.data(routes.route_path(name)) or b"")
            for name in names
            if name not in self.receipts
        }
        if not names:
            routed = routes.decode_all_routes(self.data(routes.ALL_ROUTES) or b"") or {}
        for name in sorted(routed.keys() - self.receipts.keys()):
            self.damaged.setdefault(name, MISSING)
        for name in self.damaged:
            if conflict := self.conflicts.get(name):
                self.old_routes[name] = routes.route_of(conflict.receipt)
            elif route := routed.get(name):
                self.old_routes[name] = route
            else:
                self.unroutable.append(name)

    def _synced(self) -> Iterator[tuple[str, Receipt]]:
        for name in self.names_in(SYNCED):
            with suppress(ValueError):
                yield name, decode_receipt(self.data(f"{SYNCED}/{name}") or b"", name)

    def _has_pending_work(self) -> bool:
        """The folder may also hold files of the user's, which are no sign of a crash."""
        if not self.is_folder(PENDING):
            return False
        names = self.listing(PENDING)
        if not names or self.file(JOURNAL):
            return True
        return any(name.endswith(TEMPORARY_SUFFIX) for name in names)

    def _load(self, name: str) -> None:
        try:
            if receipt := self._receipt("hooks", name):
                self.receipts[name] = receipt
        except Misplaced as error:
            if not self.is_folder(f"hooks/{error.name}"):  # otherwise the user's own copy
                self.damaged[name] = str(error)
        except HubBoundError as error:
            self.damaged[name] = str(error).rstrip(".")
        except ValueError as error:
            self.damaged[name] = str(error).rstrip(".")
            if conflict := conflict_in(self.data(f"hooks/{name}/{RECEIPT}") or b"", name):
                self.conflicts[name] = conflict

    def _receipt(self, folder: str, name: str) -> Receipt | None:
        data = self.data(f"{folder}/{name}/{RECEIPT}")
        return None if data is None else decode_receipt(data, name)

    def _journal(self) -> Journal:
        try:
            journal = msgspec.json.decode(self.data(JOURNAL) or b"{}", type=Journal)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return Journal()
        safe = {
            name: {path: hashes for path, hashes in files.items() if not path_problem(path)}
            for name, files in journal.files.items()
        }
        return Journal(files=safe, folders=journal.folders)

    def _read(self, path: str) -> Actual | None:
        mode = _mode(path)
        if stat.S_ISLNK(mode):
            raise self._link(path)
        data = read_bytes(Path(path), MAX_BYTES) if stat.S_ISREG(mode) else None
        return None if data is None else Actual(data, bool(mode & stat.S_IXUSR))

    def _link(self, path: str) -> HubBoundError:
        shown = self.store.machine.show(Path(path))
        return HubBoundError(
            f"{shown} is a link.", "HubBound follows no link in a store: remove it."
        )


def first_holder(name: str, machine: Machine, or_damaged: bool = False) -> State | None:
    """The first store here that has an artifact's receipt, which may be damaged if so asked."""
    if not re.fullmatch(NAME_PATTERN, name):  # a path or an address, so no store need be read
        return None
    for state in map(State, Store.every(machine)):
        if name in state.receipts or (or_damaged and name in state.damaged):
            return state
    return None


def _differ_only_in_newlines(source: Artifact, copy: Artifact) -> bool:
    return all(
        data.replace(b"\r\n", b"\n") == copy.files[path].replace(b"\r\n", b"\n")
        for path, data in source.files.items()
    )


def _mode(path: str) -> int:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return 0
    return stat.S_IFLNK if shows_link(status) else status.st_mode

"""Replace many files, each in one step and in a given order, or leave them all as they were."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files.failure import write_failure
from hubbound.files.paths import TEMPORARY_SUFFIX, missing_folders
from hubbound.files.temporary import remove_abandoned
from hubbound.files.text import read_bytes
from hubbound.runtime.files import patiently

_serial = count()
# Seconds to wait on Windows for an agent, an editor or a virus scanner to close a file.
_WHILE_OPEN = 5
_OWNER_LOST = "its owner or group could not be kept"


class Step(msgspec.Struct, frozen=True):
    """One file going from `old` to `new`. None means that it is not there."""

    path: Path
    old: bytes | None
    new: bytes | None
    executable: bool = False
    #: Other programs write this file: keep its mode and owner, and notice if they got there first.
    shared: bool = False
    #: Bookkeeping that a preview need not show.
    quiet: bool = False


class ChangedMeanwhile(Exception):
    """A shared file is no longer what the plan was made from."""


def apply(batches: Iterable[Sequence[Step]]) -> None:
    """Take every step, or on an error undo those taken.

    A batch writes all its temporary files before it renames the first, so a full disk stops
    it before anything has changed.
    """
    transaction = _Transaction()
    try:
        for batch in batches:
            transaction.run(batch)
    except BaseException as error:
        stuck = transaction.undo()
        if not isinstance(error, OSError):
            raise
        raise write_failure(transaction.current, error, stuck) from error


def rehearse(steps: Sequence[Step]) -> None:
    """Fail as `apply` would, as far as that can be known without writing."""
    removed = {step.path for step in steps if step.new is None}
    for step in steps:
        try:
            _rehearse(step, removed)
        except OSError as error:
            raise write_failure(step.path, error, stuck=False) from error


def _rehearse(step: Step, removed: set[Path]) -> None:
    before = _status(step.path) if step.old is not None else None
    if step.shared and before:
        _refuse_read_only(step.path, before)
        if step.new is not None and not _can_keep_owner(before):
            raise PermissionError(0, _OWNER_LOST)
    folder = next(filter(os.path.lexists, step.path.parents))
    if folder in removed:
        return
    if not folder.is_dir():
        raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
    if step.path.is_dir() and any(
        path.is_file() and path not in removed for path in step.path.rglob("*")
    ):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not os.access(folder, os.W_OK | os.X_OK):
        raise PermissionError(0, "its folder is read-only")
    if shutil.disk_usage(folder).free < len(step.new or b""):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _can_keep_owner(status: os.stat_result) -> bool:
    if sys.platform == "win32":
        return True
    return os.geteuid() in (0, status.st_uid)


def write_file(path: Path, data: bytes) -> None:
    """Replace one file in one step, keeping its mode, and any link that leads to it."""
    real = Path(os.path.realpath(path))
    apply([[Step(real, read_bytes(real, limit=1 << 40), data, shared=True)]])


def remove_empty(folders: Iterable[Path]) -> None:
    """Remove those of the folders that are empty, innermost first."""
    for folder in sorted(set(folders), reverse=True):
        with suppress(OSError):
            os.rmdir(folder)


class _Transaction:
    def __init__(self) -> None:
        self.current = Path()
        self._made: list[Path] = []
        self._swept: set[Path] = set()
        self._temporaries: set[str] = set()
        self._taken: list[tuple[Step, os.stat_result | None]] = []

    def run(self, batch: Sequence[Step]) -> None:
        prepared = []
        for step in batch:
            before = _status(step.path) if step.old is not None else None
            try:
                prepared.append((step, before, self._prepare(step, before)))
            except (NotADirectoryError, FileNotFoundError):
                # An earlier step may yet remove the file in the way.
                prepared.append((step, before, ""))
        for step, before, temporary in prepared:
            self._commit(step, temporary or self._prepare(step, before))
            self._taken.append((step, before))

    def undo(self) -> bool:
        """Put everything back, and say whether any of it could not be."""
        self._drop_temporaries()
        stuck = False
        failed_at = self.current
        for step, before in reversed(self._taken):
            was_executable = bool(before and before.st_mode & 0o100)
            inverse = Step(step.path, step.new, step.old, was_executable, step.shared)
            try:
                self._commit(inverse, self._prepare(inverse, before, restore=True))
            except (OSError, ChangedMeanwhile, HubBoundError):
                stuck = True  # go no further: any prefix of the steps is safe, a gap is not
                break
        self._drop_temporaries()
        remove_empty(self._made)
        self.current = failed_at
        return stuck

    def _drop_temporaries(self) -> None:
        while self._temporaries:
            with suppress(OSError):
                os.unlink(self._temporaries.pop())

    def _prepare(self, step: Step, before: os.stat_result | None, restore: bool = False) -> str:
        self.current = step.path
        if step.shared and before and not restore:
            _refuse_read_only(step.path, before)
        folder = step.path.parent
        if folder not in self._swept:
            self._swept.add(folder)
            remove_abandoned(folder)
        if step.new is None:
            return ""
        for missing in missing_folders(folder):
            with suppress(FileExistsError):
                os.mkdir(missing)
                self._made.append(missing)
        temporary = f"{folder}/.{os.getpid()}-{next(_serial)}{TEMPORARY_SUFFIX}"
        model = before if before and (step.shared or restore) else None
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        self._temporaries.add(temporary)
        with open(os.open(temporary, flags, 0o600 if model else 0o666), "wb", buffering=0) as file:
            if model:
                _imitate(file.fileno(), temporary, step.path, model)
            elif step.executable and sys.platform != "win32":
                os.fchmod(file.fileno(), 0o755)
            rest = memoryview(step.new)
            while rest:
                rest = rest[file.write(rest) :]
            if step.shared and before:
                os.fsync(file.fileno())  # a power cut must not leave someone's settings empty
        return temporary

    def _commit(self, step: Step, temporary: str) -> None:
        self.current = step.path
        if temporary:
            try:
                _replace(temporary, step)
            except (IsADirectoryError, PermissionError):
                if step.path.is_dir():  # earlier steps may have emptied it
                    remove_empty([step.path, *step.path.rglob("*")])
                patiently(_WHILE_OPEN, _replace, temporary, step)
            self._temporaries.discard(temporary)
        else:
            with suppress(FileNotFoundError):
                patiently(_WHILE_OPEN, _replace, "", step)


def _replace(temporary: str, step: Step) -> None:
    """Whoever had the file open may have been writing it, so each try looks again."""
    _refuse_changed(step)
    if not temporary:
        os.unlink(step.path)
    elif step.shared and step.old is not None and os.stat(step.path).st_nlink > 1:
        _overwrite(step.path, step.old, step.new or b"")
        os.unlink(temporary)
    else:
        os.replace(temporary, step.path)


def _overwrite(path: Path, old: bytes, new: bytes) -> None:
    """A rename would part a file from its hard links. Until it is cut, it ends in empty lines."""
    with open(path, "r+b", buffering=0) as file:
        if file.write(new.ljust(len(old), b"\n")) < len(new):
            file.seek(0)
            file.write(old)
            file.truncate(len(old))
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        file.truncate(len(new))


def _refuse_changed(step: Step) -> None:
    if step.shared and read_bytes(step.path, limit=1 << 40) != step.old:
        raise ChangedMeanwhile(step.path)


def _status(path: Path) -> os.stat_result | None:
    try:
        found = os.lstat(path)
    except FileNotFoundError:
        return None
    return found if stat.S_ISREG(found.st_mode) else None


def _refuse_read_only(path: Path, status: os.stat_result) -> None:
    if is_read_only(path, status):
        raise PermissionError(0, "it is read-only")


def is_read_only(path: Path, status: os.stat_result) -> bool:
    """A rename would succeed anyway, and root may write anything: respect the user's intent."""
    return not (status.st_mode & 0o222 and os.access(path, os.W_OK))


def _imitate(descriptor: int, temporary: str, original: Path, model: os.stat_result) -> None:
    """Give a new file the owner, attributes and mode of the one that it replaces."""
    if sys.platform == "win32":
        from hubbound.files.windows import copy_access

        copy_access(original, temporary)
        return
    own = os.fstat(descriptor)
    if (own.st_uid, own.st_gid) != (model.st_uid, model.st_gid):
        try:
            os.fchown(descriptor, model.st_uid, model.st_gid)
        except PermissionError:
            raise PermissionError(0, _OWNER_LOST) from None
    if hasattr(os, "listxattr"):
        with suppress(OSError):
            for name in os.listxattr(original):
                os.setxattr(descriptor, name, os.getxattr(original, name))
    os.fchmod(descriptor, stat.S_IMODE(model.st_mode))

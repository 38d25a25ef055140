"""One HubBound command at a time in a folder."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hubbound.errors import HubBoundError
from hubbound.files.failure import write_failure
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.files import NEVER_WAIT, patiently

if TYPE_CHECKING:
    from filelock import BaseFileLock

#: It lies in the folder itself, which is all that two users or a container are sure to share.
LOCK_FILE = ".hubbound.lock"
PATIENCE = 300
Notify = Callable[[str], None]


def lock_for(file: Path | str, mode: int = -1, thread_local: bool = True) -> "BaseFileLock":
    """A lock that is not yet taken. A `mode` is that of its file, whatever the umask."""
    import filelock  # it is a tenth of a short command, and those that only look take no lock

    return filelock.FileLock(file, mode=mode, thread_local=thread_local)


@contextmanager
def locked(folder: Path, notify: Notify) -> Iterator[None]:
    """Hold the lock of a folder, saying so when there is a wait. Its file is gone afterwards.

    The lock ends with the process, so the file of a killed command holds nobody up.
    """
    file = folder / LOCK_FILE
    _refuse_content(file)
    # Any user who may change the folder must be able to open the file, which stays empty.
    lock = lock_for(file, mode=0o666)
    try:
        _wait(lambda: _take(lock), folder, notify)
        yield
    finally:
        if lock.is_locked:
            release_and_remove(lock)
        else:
            _remove_unless_held(file)


def _refuse_content(file: Path) -> None:
    """Taking the lock would empty a file of the user's, and then remove it."""
    with suppress(OSError):
        if file.is_file() and file.stat().st_size:
            message = f"{file} is not empty, and HubBound needs that name for its lock."
            raise HubBoundError(message, "move that file, then run the same command again.")


def _remove_unless_held(file: Path) -> None:
    """Remove a lock file that was made, though the lock could then not be taken."""
    with suppress(OSError):  # as the timeout is
        lock = lock_for(file)
        lock.acquire(blocking=False)
        release_and_remove(lock)


def wait_until_unlocked(folder: Path, notify: Notify) -> None:
    """Let a command that holds the lock of a folder finish. This writes nothing."""
    _wait(lambda: _is_free(folder / LOCK_FILE), folder, notify)


@contextmanager
def file_locked(file: Path, subject: Path | str, notify: Notify) -> Iterator[None]:
    """Hold a lock file that stands for `subject`."""
    lock = lock_for(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    _wait(lambda: _take(lock), subject, notify)
    try:
        yield
    finally:
        lock.release()


def release_and_remove(lock: "BaseFileLock") -> None:
    """Release a lock and remove its file, so that no other process is left holding that file."""
    if WINDOWS:  # there the file can go only while nobody has it open
        lock.release()
    with suppress(OSError):
        patiently(0.1, os.unlink, lock.lock_file)
    lock.release()


def _take(lock: "BaseFileLock") -> bool:
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        return False
    except OSError as error:
        raise write_failure(Path(lock.lock_file), error) from error
    return True


def _is_free(file: Path) -> bool:
    """Whether nobody holds a lock file. A `FileLock` would create one that is missing."""
    try:
        with open(os.open(file, os.O_RDONLY | NEVER_WAIT), "rb") as opened:
            import filelock

            is_free = filelock.lock_descriptor(opened.fileno(), blocking=False)
            if is_free:
                filelock.unlock_descriptor(opened.fileno())
            return is_free
    except OSError:
        return True


def _wait(take: Callable[[], bool], subject: Path | str, notify: Notify) -> None:
    if take():
        return
    notify(f"waiting for another hubbound command, which holds the lock on {subject}")
    deadline = time.monotonic() + PATIENCE
    while not take():
        if time.monotonic() > deadline:
            raise HubBoundError(
                f"{subject} has been locked for {PATIENCE} s.",
                "let the other command finish, or end it, then try again.",
            )
        time.sleep(0.02)

"""One HubBound command at a time in a folder."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.runtime.host import host

PATIENCE = 300
Notify = Callable[[str], None]


@contextmanager
def locked(folder: Path, spare: Path, notify: Notify) -> Iterator[None]:
    """Hold the lock of a folder, saying so when there is a wait.

    The folder itself is locked, which leaves no file behind and ends with the process. NFS and
    Windows cannot lock a folder, so there a file under `spare` is used.
    """
    with ExitStack() as held:
        try:
            descriptor = os.open(folder, os.O_RDONLY)
            held.callback(os.close, descriptor)
            _wait(lambda: host.try_lock(descriptor), folder, notify)
        except OSError:
            file = spare / f"{sha256(os.fsencode(os.path.normcase(folder)))}.lock"
            held.enter_context(file_locked(file, folder, notify))
        yield


@contextmanager
def file_locked(file: Path, subject: Path | str, notify: Notify) -> Iterator[None]:
    """Hold a lock file that stands for `subject`."""
    import filelock

    lock = filelock.FileLock(file)

    def take() -> bool:
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            return False
        return True

    file.parent.mkdir(parents=True, exist_ok=True)
    _wait(take, subject, notify)
    try:
        yield
    finally:
        lock.release()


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

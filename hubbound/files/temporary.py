"""Temporary files and folders, which the next command removes if their own was killed."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hubbound.files.lock import lock_for, release_and_remove
from hubbound.files.paths import TEMPORARY_SUFFIX, remove_tree

_IN_USE = ".hubbound-lock"
_KEPT = ".hubbound-kept"


def remove_abandoned(folder: Path) -> None:
    """Remove a folder's temporary files whose process has ended. Each is `.PID-N` and a suffix."""
    with suppress(OSError):
        for name in os.listdir(folder):
            pid = name.removeprefix(".").partition("-")[0]
            if name.endswith(TEMPORARY_SUFFIX) and pid.isdecimal() and _has_ended(int(pid)):
                os.unlink(folder / name)


def _has_ended(pid: int) -> bool:
    if pid == os.getpid():
        return False
    import psutil

    return pid >= 1 << 31 or not psutil.pid_exists(pid)


class TemporaryFolder:
    """A private folder. The lock file beside it is held for as long as its process uses it."""

    def __init__(self, prefix: str, parent: Path | None = None) -> None:
        parent = Path(parent or tempfile.gettempdir()).resolve()
        _remove_unused(parent)
        self.path = parent / f"{prefix}{os.urandom(6).hex()}"
        self._lock = lock_for(f"{self.path}{_IN_USE}", mode=0o600, thread_local=False)
        self._lock.acquire()
        try:
            self.path.mkdir(0o700)
        except OSError:
            release_and_remove(self._lock)
            raise

    def keep(self) -> None:
        """Let the folder stay for good."""
        # Another command may have seen the lock file already, and take it once it is free.
        (self.path / _KEPT).touch()
        release_and_remove(self._lock)

    def remove(self) -> None:
        """Remove the folder, unless it was kept."""
        if self._lock.is_locked:
            remove_tree(self.path)
            release_and_remove(self._lock)


@contextmanager
def temporary_folder(prefix: str) -> Iterator[Path]:
    """A private folder in the system's temporary one."""
    folder = TemporaryFolder(prefix)
    try:
        yield folder.path
    finally:
        folder.remove()


def _remove_unused(parent: Path) -> None:
    # An event that outlived its `test` may have made a removed folder again.
    for path in [*parent.glob(f"*{_IN_USE}"), *parent.glob("hubbound-test-" + "[0-9a-f]" * 12)]:
        folder = path.with_name(path.name.removesuffix(_IN_USE))
        lock = lock_for(f"{folder}{_IN_USE}", mode=0o600)
        with suppress(OSError):  # filelock's Timeout is one
            is_own = sys.platform == "win32" or path.lstat().st_uid == os.geteuid()
            if is_own and not os.path.islink(lock.lock_file):
                lock.acquire(blocking=False)
                if not os.path.exists(folder / _KEPT):
                    remove_tree(folder)
                release_and_remove(lock)

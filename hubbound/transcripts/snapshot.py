"""Copy a database that its agent may be writing.

SQLite never opens the original: even a read-only connection takes locks, and makes files beside a
database in WAL mode.
"""

import os
import shutil
import time
from pathlib import Path

from hubbound.transcripts.files import Unreadable, opened, status_of

# The main file goes first. Whatever a checkpoint writes into it meanwhile is then in the log too.
_SUFFIXES = ("", "-wal", "-journal")
_TRIES = 20
# The log's has numbers that change when it starts again, and the main file's counts the commits.
_HEADER = 32


def last_change(path: Path) -> float:
    """When a database or its log was last written. Raises OSError."""
    return max(status_of(part).st_mtime for part in _parts(path) if os.path.lexists(part))


def copy_database(path: Path, folder: Path) -> Path:
    """Copy a database as it was at one moment, with its log. Raises OSError."""
    copies = [folder / f"copy.db{suffix}" for suffix in _SUFFIXES]
    for attempt in range(_TRIES):
        time.sleep(attempt / 100)
        try:
            before = _state(path)
            for part, copy in zip(_parts(path), copies, strict=True):
                copy.unlink(missing_ok=True)
                if part.exists():
                    _copy(part, copy)
            if _state(path) == before:
                return copies[0]
        except FileNotFoundError:  # the agent has just removed its log
            continue
    raise Unreadable("it kept changing while it was copied")


def _parts(path: Path) -> list[Path]:
    return [Path(os.path.realpath(path) + suffix) for suffix in _SUFFIXES]


def _copy(part: Path, copy: Path) -> None:
    status_of(part)
    try:
        shutil.copyfile(part, copy)
    except FileNotFoundError:
        raise
    except OSError as error:
        cause = (error.strerror or "").lower()
        raise Unreadable(f"it cannot be copied to a temporary folder: {cause}") from None


def _state(path: Path) -> object:
    """What stays the same for as long as a copy is sound. A log may grow."""
    main, log, journal = _parts(path)
    if header := _header(log):
        return header
    status = status_of(main)
    return status.st_mtime_ns, status.st_size, _header(main), _header(journal)


def _header(part: Path) -> bytes:
    if not part.exists():
        return b""
    with opened(part) as file:
        return file.read(_HEADER)

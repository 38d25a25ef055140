"""Find and open the files of transcripts, and say why one cannot be read."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from io import BufferedIOBase
from pathlib import Path

from hubbound.machine import Machine
from hubbound.transcripts.call import Unread


class Unreadable(OSError):
    """A file that is not what a transcript must be. Its text is the cause."""


def unread(path: Path, error: OSError) -> Unread:
    """The cause never has any of the file's content."""
    if isinstance(error, Unreadable):
        return Unread(path, str(error))
    return Unread(path, (error.strerror or "it cannot be read").lower())


def data_home(machine: Machine) -> Path:
    """Where the agents that follow XDG on every system keep their data."""
    return machine.path(machine.env.get("XDG_DATA_HOME") or "~/.local/share")


def files_in(folder: Path, globs: Sequence[str]) -> Iterator[Path | Unread]:
    """What matches any of some globs. Unlike `Path.glob`, it names a folder that it cannot list."""
    try:
        names = sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        yield unread(folder, error)
        return
    steps = [glob.partition("/") for glob in globs]
    for name in names:
        rests = [rest for first, _, rest in steps if fnmatch(name, first)]
        if "" in rests:
            yield folder / name
        elif rests:
            yield from files_in(folder / name, rests)


def status_of(path: Path) -> os.stat_result:
    """A regular file's status. Raises OSError for anything else, since a pipe would never open."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("it is not a regular file")
    return status


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    """A file's bytes, decompressed if its name says so. Raises OSError."""
    status_of(path)
    if path.suffix != ".zst":
        with open(path, "rb") as file:
            yield file
        return
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    try:
        with zstd.ZstdFile(path) as compressed:
            yield compressed
    except (zstd.ZstdError, EOFError):
        raise Unreadable("it cannot be decompressed") from None

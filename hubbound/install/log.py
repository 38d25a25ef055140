"""Read the dispatcher's log."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec

from hubbound.runtime.log import CURRENT, PREVIOUS


class LogEntry(msgspec.Struct, frozen=True):
    """One run of one hook."""

    format: Literal[1]
    #: Seconds since 1970.
    time: float
    store: str
    provider: str
    trigger: str
    hook: str
    #: pass, context, rewrite, block, ask, approve or error.
    answer: str
    ms: float
    notes: list[str] = []
    error: str = ""


_DECODER = msgspec.json.Decoder(LogEntry)


def read_entries(state: Path) -> list[LogEntry]:
    """Every entry, oldest first."""
    entries = []
    for name in (PREVIOUS, CURRENT):
        with suppress(OSError):
            entries += _decode((state / name).read_bytes())
    return entries


def follow_entries(state: Path) -> Iterator[list[LogEntry]]:
    """What is there, then for ever each batch of new entries, across rotations."""
    files: dict[int, BinaryIO] = {}  # by inode, which is not reused while the file is open
    rest = b""
    try:
        while True:
            for name in (PREVIOUS, CURRENT):
                with suppress(OSError):
                    file = (state / name).open("rb")
                    if files.setdefault(os.fstat(file.fileno()).st_ino, file) is not file:
                        file.close()
            whole, _, rest = b"".join([rest, *(f.read() for f in files.values())]).rpartition(b"\n")
            for inode in list(files)[:-2]:
                files.pop(inode).close()
            yield _decode(whole)
            time.sleep(0.2)
    finally:
        for each in files.values():
            each.close()


def _decode(data: bytes) -> list[LogEntry]:
    entries = []
    for line in data.splitlines():
        with suppress(msgspec.DecodeError, ValueError):  # a full disk may have cut a line
            entries.append(_DECODER.decode(line))
    return entries

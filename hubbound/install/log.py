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
    file: BinaryIO | None = None
    rest = b""
    with suppress(OSError):
        rest = (state / PREVIOUS).read_bytes()
    try:
        while True:
            with suppress(OSError):
                file = file or open(state / CURRENT, "rb")  # noqa: SIM115
            is_rotated = file is not None and not _is_same(file, state / CURRENT)
            whole, _, rest = (rest + (file.read() if file else b"")).rpartition(b"\n")
            yield _decode(whole)
            if file and is_rotated:
                file.close()
                file = None
            else:
                time.sleep(0.2)
    finally:
        if file:
            file.close()


def _is_same(file: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except OSError:
        return False


def _decode(data: bytes) -> list[LogEntry]:
    entries = []
    for line in data.splitlines():
        with suppress(msgspec.DecodeError, ValueError):  # a full disk may have cut a line
            entries.append(_DECODER.decode(line))
    return entries

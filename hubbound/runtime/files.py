"""Read the store's records, and open private files."""

from __future__ import annotations

import os

from . import fastjson
from .contract import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")

#: Without this flag a named pipe would hang whoever opens it. Windows has neither.
NEVER_WAIT: int = getattr(os, "O_NONBLOCK", 0)
_READ: int = os.O_RDONLY | NEVER_WAIT | getattr(os, "O_BINARY", 0)
_PIECE = 8192


def patiently(seconds: float, action: Callable[..., T], *arguments: object) -> T:
    """On Windows a file that is open elsewhere cannot be replaced, nor one being replaced read."""
    pause = 0.005
    while True:
        try:
            return action(*arguments)
        except PermissionError:
            if not WINDOWS or seconds <= 0:
                raise
        import time

        time.sleep(pause)
        seconds -= pause
        pause = min(2 * pause, 0.1)


def read_bytes(path: str) -> bytes:
    """A file's bytes. A file object would double the cost of reading a receipt."""
    descriptor = patiently(0.5, os.open, path, _READ) if WINDOWS else os.open(path, _READ)
    try:
        data = piece = os.read(descriptor, _PIECE)
        while len(piece) >= _PIECE:  # a regular file gives less only at its end
            piece = os.read(descriptor, 4 * len(data))
            data += piece
        return data
    finally:
        os.close(descriptor)


def names_in(folder: str) -> list[str]:
    """What a folder holds, or nothing."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def read_text(path: str) -> str:
    """A file's text."""
    # The codec utf-8-sig would be one more import.
    return read_bytes(path).decode().lstrip("\ufeff")


def read_json(path: str) -> Any:
    """A file's value. Raises OSError or ValueError."""
    return fastjson.loads(read_text(path))


def open_private(path: str, flags: int) -> int:
    """Open a file for writing that only this user can read, making its folders."""
    flags |= os.O_WRONLY | os.O_CREAT | NEVER_WAIT
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        return os.open(path, flags, 0o600)

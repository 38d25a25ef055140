"""Read the store's records, and write private files."""

from __future__ import annotations

import os
from time import time

from . import fastjson
from .contract import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")

#: Without this flag a named pipe would hang whoever opens it. Windows has neither.
NEVER_WAIT: int = getattr(os, "O_NONBLOCK", 0)
_BINARY: int = getattr(os, "O_BINARY", 0)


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
    descriptor = patiently(0.5, os.open, path, os.O_RDONLY | NEVER_WAIT | _BINARY)
    try:
        data = b""
        while piece := os.read(descriptor, 65536 + len(data)):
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


def replace_file(path: str, data: bytes) -> None:
    """Write a private file in one step."""
    temporary = f"{path}.{os.getpid()}"
    try:
        while not patiently(0.5, _put_in_place, temporary, path, data):
            pass
    except OSError:
        _remove([temporary])
        raise
    # An event that was killed has left its temporary file. One that lives writes its own again.
    folder, own = os.path.split(path)
    names = [name for name in os.listdir(folder) if name.startswith(f"{own}.")]
    _remove([f"{folder}/{name}" for name in names if name[len(own) + 1 :].isdigit()])


def _put_in_place(temporary: str, path: str, data: bytes) -> bool:
    """False if another event took the temporary file for one that was left behind."""
    with open(open_private(temporary, os.O_TRUNC), "wb") as file:
        file.write(data)
    try:
        os.replace(temporary, path)
    except FileNotFoundError:
        if os.path.exists(temporary):
            raise
        return False
    return True


def _remove(paths: list[str]) -> None:
    for path in paths:
        try:
            os.unlink(path)
        except OSError:
            pass


def forget_old(folder: str, days: int) -> None:
    """Remove a folder's files that were last written more than some days ago."""
    try:
        for name in os.listdir(folder):
            if os.stat(f"{folder}/{name}").st_mtime < time() - days * 24 * 60 * 60:
                os.unlink(f"{folder}/{name}")
    except OSError:
        pass

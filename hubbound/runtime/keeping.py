"""Keep a small private file from one event to the next."""

from __future__ import annotations

import os
from time import time

from .files import open_private, patiently


def replace_file(path: str, data: bytes) -> None:
    """Write a private file in one step."""
    temporary = f"{path}.{os.getpid()}"
    try:
        while not patiently(0.5, _put_in_place, temporary, path, data):
            pass
    except OSError:
        remove_files([temporary])
        raise
    # An event that was killed has left its temporary file. One that lives writes its own again.
    folder, own = os.path.split(path)
    names = [name for name in os.listdir(folder) if name.startswith(f"{own}.")]
    remove_files([f"{folder}/{name}" for name in names if name[len(own) + 1 :].isdigit()])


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


def remove_files(paths: list[str]) -> None:
    """Remove those that can be removed."""
    for path in paths:
        try:
            os.unlink(path)
        except OSError:
            pass


def forget_old(folder: str, days: int) -> None:
    """Remove what was last written to a folder more than some days ago."""
    try:
        for entry in os.scandir(folder):
            if entry.stat().st_mtime < time() - days * 24 * 60 * 60:
                from shutil import rmtree

                rmtree(entry.path, ignore_errors=True)
                remove_files([entry.path])
    except OSError:
        pass

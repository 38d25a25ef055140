"""Keep hooks from loading bytecode out of the store."""

from __future__ import annotations

import os


def remove_bytecode(folder: str) -> bool:
    """No hash covers bytecode, and Python would prefer it to the source. False if some stays."""
    try:
        with os.scandir(folder) as entries:
            inner = [entry for entry in entries if entry.is_dir()]
        is_clean = True
        for entry in inner:
            if entry.name == "__pycache__":
                _empty_cache(entry)
            elif not entry.is_symlink() and not remove_bytecode(entry.path):
                is_clean = False
    except OSError:
        return False
    return is_clean


def _empty_cache(cache: os.DirEntry[str]) -> None:
    paths = [cache.path]
    if not cache.is_symlink():
        paths = [entry.path for entry in os.scandir(cache.path) if entry.name.endswith(".pyc")]
    for path in paths:
        try:
            os.unlink(path)
        except FileNotFoundError:  # another event was quicker
            pass

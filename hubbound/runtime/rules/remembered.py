"""Spare a store with many rules the reading of each receipt, for as long as none changes."""

from __future__ import annotations

import os
import sys
from time import time

from .. import loader
from ..contract import RECEIPT
from ..state import short_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..fastjson import Json

# Some disks keep a file's time only to two seconds, and could hide a second edit within them.
_SETTLED = 2


def remembered_routes(
    store: str, names: list[str], read: Callable[[str], Json | None]
) -> list[Json] | None:
    """The route of each name, kept beside the bytecode. None if a receipt cannot be read."""
    core = sys.meta_path[0]
    assert isinstance(core, loader.Core)
    path = f"{core.cache}.routes-{short_key(store)}"
    try:
        found = [os.stat(f"{store}/hooks/{name}/{RECEIPT}") for name in names]
    except OSError:
        return None
    stamps = [(each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in found]
    kept = loader.kept_at(path) if core.may_keep else None
    if kept and kept[:3] == (store, names, stamps):
        return list(kept[3])
    routes = list(filter(None, map(read, names)))
    if len(routes) < len(names):
        return None
    newest = max(max(each.st_mtime, each.st_ctime) for each in found)
    if core.may_keep and newest < time() - _SETTLED:
        loader.keep((store, names, stamps, _interned(routes)), path)
    return routes


def _interned(value: Any) -> Any:
    """Marshal loads an object once, however often it is used."""
    if isinstance(value, dict):
        return {sys.intern(key): _interned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_interned(item) for item in value]
    return sys.intern(value) if isinstance(value, str) and len(value) < 16 else value

"""Where git carries no code, run only the code that the receipts ask for."""

from __future__ import annotations

from .contract import PENDING, RECEIPT, STORE_RECORD, SYNCED
from .files import read_bytes
from .routes import lacks_code
from .worktrees import worktrees_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fastjson import Json

#: HubBound fills this in when it writes the file.
VERSION = "0.0.0"


def find_code(store: str, hooks: list[Json]) -> None:
    """Point each hook to its files, here or in another checkout, or else mark it as unsynced."""
    for after in read_bytes(f"{store}/{STORE_RECORD}").split(b'"runtime"')[1:]:
        if _numbers(after.split(b'"')[1].decode()) > _numbers(VERSION):
            raise ImportError("the dispatcher is older than its store")
    for hook in hooks:
        name, digest = hook["name"], hook["digest"]
        is_whole = "rule" in hook or hook["folder"].startswith(f"{store}/{PENDING}/")
        if is_whole or has_code(store, name, digest):
            continue
        holders = [other for other in worktrees_of(store) if has_code(other, name, digest)]
        if holders:
            hook["folder"] = f"{holders[0]}/hooks/{name}"
        else:
            hook["is_unsynced"] = True


def has_code(store: str, name: str, digest: str) -> bool:
    """Whether a store has the files of one version of an artifact."""
    witness = f"{SYNCED}/{name}" if lacks_code(store) else f"hooks/{name}/{RECEIPT}"
    try:
        return f'"{digest}"'.encode() in read_bytes(f"{store}/{witness}")
    except OSError:
        return False


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]

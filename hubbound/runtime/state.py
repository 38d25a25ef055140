"""What the dispatcher keeps between events, in the user's state folder.

None of it is essential: a failure here never changes an answer for the worse.
"""

from __future__ import annotations

import posix
import sys
from time import time

from . import fastjson
from .system import exists, make_folders, read_file, replace_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Json

MAX_STOP_BLOCKS = 3
_DAY = 24 * 60 * 60


def switch_folder(state: str, store: str) -> str:
    """Where `NAME.off` disables an artifact. `store` has no links in it."""
    return f"{state}/disabled{store}"


def disabled_names(state: str, store: str) -> set[str]:
    """The artifacts that this user has switched off in one store."""
    try:
        entries = posix.listdir(switch_folder(state, store))
    except OSError:
        return set()
    return {entry[:-4] for entry in entries if entry.endswith(".off")}


def data_folder(state: str, name: str) -> str:
    """An artifact's writable folder."""
    folder = f"{state}/data/{name}"
    try:
        make_folders(folder)
    except OSError:
        import tempfile

        try:
            return tempfile.mkdtemp(prefix=f"hubbound-{name}-")
        except OSError:
            pass
    return folder


def remember_python(state: str, launched: str) -> None:
    """If the launcher went through a wrapper, tell it where that led."""
    if sys.executable and sys.executable != launched:
        note = f"format=1\n{launched}\n{sys.executable}\n"
        try:
            replace_file(f"{state}/python", note.encode("utf-8", "surrogateescape"))
        except OSError:
            pass


def may_keep_working(state: str, store: str, event: Json) -> bool:
    """Count a block on a stop trigger, and say whether it is one of the first three in a row."""
    path, active = _stop_file(state, store, event), event["stop_hook_active"]
    try:
        last = fastjson.loads(read_file(path).decode())
        # Not every agent sets stop_hook_active, so its absence alone does not start a new turn.
        new_turn = not active and (last["active"] or last["count"] > MAX_STOP_BLOCKS)
        count: int = 1 if new_turn else last["count"] + 1
    except (OSError, ValueError, LookupError, TypeError):
        count = 1
    try:
        replace_file(path, fastjson.dumps({"format": 1, "count": count, "active": active}).encode())
    except OSError:
        return not active
    _forget_old_sessions(f"{state}/stops")
    return count <= MAX_STOP_BLOCKS


def end_stop_run(state: str, store: str, event: Json) -> None:
    """Forget the count: the hooks let the agent stop."""
    path = _stop_file(state, store, event)
    try:
        if exists(path):
            posix.unlink(path)
    except OSError:
        pass


def _stop_file(state: str, store: str, event: Json) -> str:
    from binascii import crc32

    agent = event["native"].get("agent_id") or event["native"].get("agentId")
    key = fastjson.dumps([store, event["provider"], event["trigger"], event["session_id"], agent])
    return f"{state}/stops/{crc32(key.encode()):08x}"


def _forget_old_sessions(folder: str) -> None:
    try:
        for name in posix.listdir(folder):
            if posix.stat(f"{folder}/{name}").st_mtime < time() - _DAY:
                posix.unlink(f"{folder}/{name}")
    except OSError:
        pass

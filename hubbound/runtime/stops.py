"""Keep a stop hook from looping, and its reason from passing for the user's next prompt."""

from __future__ import annotations

import posix
from binascii import crc32
from time import time

from . import fastjson
from .system import read_file, replace_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Json

MAX_BLOCKS = 3
_DAY = 24 * 60 * 60


def may_keep_working(state: str, store: str, event: Json, reason: str) -> bool:
    """Count a block on a stop trigger, and say whether it is one of the first three in a row."""
    path, active = _count_file(state, store, event), event["stop_hook_active"]
    last = {"count": 0, "active": False, **_read(path)}
    # Not every agent sets stop_hook_active, so its absence alone does not start a new turn.
    is_new_turn = not active and (last["active"] or last["count"] > MAX_BLOCKS)
    count: int = 1 if is_new_turn else last["count"] + 1
    try:
        _write(path, count=count, active=active)
        _write(_reason_file(state, event), reason=_digest(reason.strip()))
    except OSError:
        return not active
    _forget_old_sessions(f"{state}/stops")
    return count <= MAX_BLOCKS


def end_run(state: str, store: str, event: Json) -> None:
    """Forget the count: the hooks let the agent stop."""
    try:
        posix.unlink(_count_file(state, store, event))
    except OSError:
        pass


def is_echo(state: str, event: Json) -> bool:
    """Whether a prompt is the reason with which some store's stop hook sent the agent back."""
    reason = _read(_reason_file(state, event)).get("reason")
    return reason is not None and bool(reason == _digest(event["prompt"].strip()))


def _count_file(state: str, store: str, event: Json) -> str:
    agent = event["native"].get("agent_id") or event["native"].get("agentId")
    key = [store, event["provider"], event["trigger"], event["session_id"], agent]
    return f"{state}/stops/{_digest(key)}"


def _reason_file(state: str, event: Json) -> str:
    return f"{state}/stops/{_digest([event['provider'], event['session_id']])}"


def _digest(value: object) -> str:
    data = fastjson.dumps(value).encode()
    return f"{crc32(data):08x}-{len(data)}"


def _read(path: str) -> Json:
    try:
        return dict(fastjson.loads(read_file(path).decode()))
    except (OSError, ValueError, TypeError):
        return {}


def _write(path: str, **fields: object) -> None:
    replace_file(path, fastjson.dumps({"format": 1, **fields}).encode())


def _forget_old_sessions(folder: str) -> None:
    try:
        for name in posix.listdir(folder):
            if posix.stat(f"{folder}/{name}").st_mtime < time() - _DAY:
                posix.unlink(f"{folder}/{name}")
    except OSError:
        pass

"""Keep blocks, questions, errors and switches where passes cannot push them out.

Each day has its own files. None is ever renamed, so a collector reads each line once.
"""

from __future__ import annotations

import os
from time import gmtime, strftime, time

from ..contract import RECEIPT, RECORD
from ..files import read_json
from ..host import host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

DAYS = 90
MAX_BYTES = 50 * 1024 * 1024
MAX_FILE_BYTES = MAX_BYTES // 10
_MAX_SESSION = 200


def origin_of(event: Json, folder: str) -> Json:
    """What an entry of the record has beyond those of the log. `folder` is the artifact's."""
    try:
        version = str(read_json(f"{folder}/{RECEIPT}")["version"])
    except (OSError, ValueError, LookupError, TypeError):
        version = ""
    return {
        "session": event.get("session_id", "")[:_MAX_SESSION],
        "project": event.get("project_dir", ""),
        "version": version,
    }


def keep(state: str, data: bytes) -> None:
    """Append whole lines to today's file."""
    today = strftime("%Y-%m-%d", gmtime())
    names = files_in(state)
    part = max((int(name[11:-6]) for name in names if name.startswith(today)), default=1)
    if _size(state, _name(today, part)) >= MAX_FILE_BYTES:
        part += 1
    if _name(today, part) not in names:
        _make_room(state, names)
    descriptor = host.open_log(f"{state}/{RECORD}/{_name(today, part)}")
    try:
        os.write(descriptor, data)
    finally:
        os.close(descriptor)


def files_in(state: str) -> list[str]:
    """The names of the record's files, oldest first."""
    try:
        names = os.listdir(f"{state}/{RECORD}")
    except OSError:
        return []
    return sorted(name for name in names if _is_ours(name))


def _name(day: str, part: int) -> str:
    return f"{day}.{part:04}.jsonl"


def _is_ours(name: str) -> bool:
    shape = "".join("0" if "0" <= char <= "9" else char for char in name)
    return shape == _name("0000-00-00", 0)


def _size(state: str, name: str) -> int:
    try:
        return os.stat(f"{state}/{RECORD}/{name}").st_size
    except OSError:
        return 0


def _make_room(state: str, names: list[str]) -> None:
    """Before a new file is begun, remove those that are too old, and then the oldest."""
    first_day = strftime("%Y-%m-%d", gmtime(time() - DAYS * 86400))
    room = MAX_BYTES - MAX_FILE_BYTES
    for name in reversed(names):
        room -= _size(state, name)
        if room < 0 or name < first_day:
            try:
                os.unlink(f"{state}/{RECORD}/{name}")
            except OSError:  # another event was quicker
                pass

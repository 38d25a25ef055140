"""Follow a tool that moves the agent's folder, where no later payload says where that is."""

from __future__ import annotations

import os

from .. import fastjson
from ..contract import WINDOWS
from ..files import read_json
from ..keeping import replace_file
from ..paths import absolute
from .fields import first
from .tools import native_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json


class Folder:
    """Where a session is, by its last move. Like the agent, this keeps that across restarts.

    Several stores see one move, before and after it. Each is a `witness`, so that a relative
    move counts once, and not at all if any of them blocks it.
    """

    def __init__(self, state: str, witness: str, table: Json, native: Json, start: str) -> None:
        session = f"{table['name']} {first(native, table['payload']['session_id'])}"
        name = ascii(session).replace("/", "%")[-200:]
        if WINDOWS:
            name = "".join("%" if char in '\\:*?"<>|' else char for char in name[-120:])
        self._file = f"{state}/folders/{name}"
        self._move = _read(self._file, start)
        self.path = _after(self._move, start)
        target = native_input(table, native).get("path")
        is_cd = first(native, table["payload"]["tool_name"]) == table["cd_tool"]
        self._is_move = is_cd and isinstance(target, str)
        if not self._is_move:
            return
        if self._move["to"] != target or witness in self._move["witnesses"]:
            self._move = _new_move(self.path, str(target))
        self._move["witnesses"].append(witness)
        self.path = self._move["from"]

    def keep(self, is_stopped: bool) -> None:
        """If the event is a move, remember it for the calls that follow."""
        if not self._is_move:
            return
        if is_stopped or not os.path.isdir(absolute(self._move["to"], self._move["from"])):
            self._move["failed"] = True
        try:
            replace_file(self._file, fastjson.dumps(self._move).encode())
        except OSError:
            pass


def _new_move(source: str, target: str) -> Json:
    return {"format": 1, "from": source, "to": target, "witnesses": [], "failed": False}


def _read(file: str, start: str) -> Json:
    try:
        return {**_new_move(start, ""), **read_json(file)}
    except (OSError, ValueError, TypeError):
        return _new_move(start, "")


def _after(move: Json, start: str) -> str:
    folder: str = move["from"]
    if not move["failed"]:
        folder = absolute(move["to"], folder)
    # The agent goes back to where it was started if its folder is deleted.
    return folder if os.path.isdir(folder) else start

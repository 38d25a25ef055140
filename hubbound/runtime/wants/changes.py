"""The files that changed since the user's last prompt.

At a prompt this notes the commit, and the state of each file that differs from it. At a stop, only
those files, the ones that differ now and the ones in later commits can have changed.
"""

from __future__ import annotations

import os
import stat
from binascii import crc32

from .. import fastjson
from ..files import read_bytes, read_json
from ..keeping import replace_file
from ..state import session_folder, short_key
from .listing import committed_since, differing_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

# Past this many bytes or files, a file counts as changed when its time has.
_MAX_READ = 64 * 1024 * 1024
_LEAST_COST = _MAX_READ // 2000


def note_prompt(event: Json, state: str) -> None:
    """Remember the project as it is. After a failure, no earlier note stands."""
    try:
        note = _state_of(event["project_dir"])
    except (OSError, OverflowError):
        note = {}
    try:
        replace_file(_note_file(event, state), fastjson.dumps({"format": 1, **note}).encode())
    except OSError:
        pass


def changed_paths(event: Json, state: str) -> list[str] | None:
    """The absolute paths, or None if git is too slow or the project is too large to tell."""
    project = event["project_dir"]
    try:
        note = read_json(_note_file(event, state))
        earlier_commit, earlier = note["commit"], dict(note["files"])
    except (OSError, ValueError, LookupError, TypeError):
        earlier_commit, earlier = None, {}
    try:
        commit, names = differing_files(project)
        if earlier_commit is not None and commit and commit != earlier_commit:
            names += committed_since(project, earlier_commit)
        changed = {name for name in names if name not in earlier}
        changed.update(name for name in earlier if _differs(f"{project}/{name}", earlier[name]))
    except (OSError, OverflowError):
        return None
    return [f"{project.rstrip('/')}/{name}" for name in sorted(changed)]


def _note_file(event: Json, state: str) -> str:
    # No artifact's name starts like this.
    return f"{session_folder(state, event, '_prompt')}/{short_key(event['project_dir'])}"


def _state_of(project: str) -> Json:
    commit, names = differing_files(project)
    room = _MAX_READ
    files = {}
    for name in names:
        files[name] = _stamp(f"{project}/{name}")
        room -= max(files[name]["size"], _LEAST_COST)
        if room > 0 or files[name]["kind"] == "folder":
            files[name]["sum"] = _checksum(f"{project}/{name}", files[name]["kind"])
    return {"commit": commit, "files": files}


def _differs(path: str, earlier: Json) -> bool:
    now = _stamp(path)
    if (now["kind"], now["size"]) != (earlier["kind"], earlier["size"]):
        return True
    if "sum" not in earlier:
        return bool(now["time"] != earlier["time"])
    return bool(_checksum(path, now["kind"]) != earlier["sum"])


def _stamp(path: str) -> Json:
    try:
        found = os.lstat(path)
    except OSError:
        return {"kind": "gone", "size": 0, "time": 0}
    if stat.S_ISDIR(found.st_mode):  # a submodule, or a repository inside this one
        return {"kind": "folder", "size": 0, "time": 0}
    return {"kind": stat.filemode(found.st_mode)[:4], "size": found.st_size, "time": found.st_mtime}


def _checksum(path: str, kind: str) -> int:
    try:
        if kind == "folder" and os.path.exists(f"{path}/.git"):
            return crc32(fastjson.dumps(_state_of(path)).encode())
        if kind.startswith("l"):
            return crc32(os.fsencode(os.readlink(path)))
        return crc32(read_bytes(path)) if kind.startswith("-") else 0
    except OSError:
        return 0

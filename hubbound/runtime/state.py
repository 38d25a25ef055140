"""What the dispatcher keeps between events, in the user's state folder.

None of it is essential: a failure here never changes an answer for the worse.
"""

from __future__ import annotations

import os
import stat
import sys

from .contract import WINDOWS
from .files import names_in, read_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fastjson import Json


def switch_folder(state: str, store: str) -> str:
    """Where `NAME.off` or `NAME.until` disables an artifact. `store` has no links in it."""
    if WINDOWS:
        store = "/" + store.replace(":", "")
    return f"{state}/disabled{store}"


def disabled_names(states: list[str], store: str) -> set[str]:
    """The artifacts that this user has switched off in one store, in any of the state folders."""
    names: set[str] = set()
    for state in states:
        entries = names_in(switch_folder(state, store))
        names.update(entry[:-4] for entry in entries if entry.endswith(".off"))
        for entry in entries:
            if entry.endswith(".until") and paused_until(state, store, entry[:-6]):
                names.add(entry[:-6])
    return names


def paused_until(state: str, store: str, name: str) -> float:
    """When an artifact that is disabled for a time comes back, or 0 if it has."""
    from time import time

    try:
        until = float(read_json(f"{switch_folder(state, store)}/{name}.until")["until"])
    except (OSError, ValueError, LookupError, TypeError):
        return 0
    return until if until > time() else 0


def data_folder(state: str, name: str) -> str:
    """An artifact's writable folder."""
    folder = f"{state}/data/{name}"
    return folder if os.path.isdir(folder) else _made(folder)


def session_folder(state: str, event: Json, name: str) -> str:
    """An artifact's folder for an event's session. It goes a week after its last use."""
    session = short_key(event["provider"], event["session_id"] or event["project_dir"])
    folder = f"{state}/sessions/{session}-{name}"
    try:
        os.utime(folder)
    except OSError:
        from .keeping import forget_old

        forget_old(f"{state}/sessions", 7)
        return _made(folder)
    return folder


def short_key(*texts: str) -> str:
    """A file's name for some texts. Importing hashlib would add a tenth to an event."""
    return f"{int.from_bytes(ascii(texts).encode(), 'big') % (10**30 + 57):025x}"


def _made(folder: str) -> str:
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
    except OSError:
        return _temporary_folder(os.path.basename(folder)) or folder
    return folder


def _temporary_folder(name: str) -> str:
    """The same folder for every event, unless someone else has taken its place."""
    import tempfile

    if sys.platform == "win32":  # there each user has a temporary folder to themselves
        return tempfile.gettempdir()
    try:
        parent = os.path.realpath(tempfile.gettempdir())
        if f"{parent}/".startswith(f"{os.getcwd()}/"):  # the project has set TMPDIR too
            parent = "/tmp"
        own = f"{parent}/hubbound-{os.geteuid()}"
        os.makedirs(own, 0o700, exist_ok=True)
        found = os.lstat(own)
        if found.st_uid != os.geteuid() or found.st_mode & 0o077 or stat.S_ISLNK(found.st_mode):
            return ""
        os.makedirs(f"{own}/{name}", 0o700, exist_ok=True)
    except OSError:
        return ""
    return f"{own}/{name}"


def remember_python(note: str, launched: str) -> None:
    """If the launcher went through a wrapper, leave it a note of where that led."""
    if sys.executable and sys.executable != launched:
        from .keeping import replace_file

        try:
            replace_file(note, os.fsencode(f"format=1\n{launched}\n{sys.executable}\n"))
        except OSError:
            pass

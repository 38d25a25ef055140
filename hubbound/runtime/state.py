"""What the dispatcher keeps between events, in the user's state folder.

None of it is essential: a failure here never changes an answer for the worse.
"""

from __future__ import annotations

import posix
import sys

from .system import make_folders, replace_file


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

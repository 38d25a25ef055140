"""The many spellings of a path on Windows, brought to one: `C:/folder/file`."""

from __future__ import annotations

import ntpath

_OWN_MACHINE = ("localhost", "127.0.0.1")


def is_absolute(path: str) -> bool:
    """Whether a path starts at a drive, a share or the top of a drive."""
    return path.startswith(("/", "\\")) or path[1:3] in (":/", ":\\")


def absolute(path: str, base: str) -> str:
    """`path` from `base`, with `~`, `.` and `..` resolved."""
    path = path.replace("\\", "/")
    if path == "~" or path.startswith("~/"):
        path = ntpath.expanduser(path)
    path = ntpath.normpath(ntpath.join(base, _with_its_drive(path))).replace("\\", "/")
    if path[1:2] == ":":
        return f"{path[0].upper()}:/{path[2:].lstrip('/')}"
    return path


def _with_its_drive(path: str) -> str:
    """`C:/x` for an editor's `/c:/x`, Git Bash's `/c/x`, `//?/C:/x` and `//localhost/c$/x`."""
    if path[:8].upper() in ("//?/UNC/", "//./UNC/"):
        path = "//" + path[8:]
    elif path.startswith(("//?/", "//./", "/??/")) and path[5:6] == ":":
        return path[4:]
    parts = path.split("/")
    marks: tuple[str, ...]
    if path.startswith("//") and parts[2].lower() in _OWN_MACHINE and len(parts) > 3:
        marks = ("$",)
        parts = parts[3:]
    elif path.startswith("/"):
        marks = ("", ":", "%3A", "%3a")
        parts = parts[1:]
    else:
        return path
    letter = parts[0][:1]
    if letter.isascii() and letter.isalpha() and parts[0][1:] in marks:
        return f"{letter}:/" + "/".join(parts[1:])
    return path


def resolved(path: str) -> str:
    """The file that a name opens: without links, short names, streams and final dots."""
    drive, rest = ntpath.splitdrive(path.replace("\\", "/"))
    names = [name.partition(":")[0] for name in rest.split("/")]
    path = drive + "/".join(name.rstrip(". ") or name for name in names)
    # Asking about a share would send the user's credentials to whatever server a call names.
    if not drive.startswith("//"):
        path = ntpath.realpath(path)
    return absolute(path, "/")

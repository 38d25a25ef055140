"""Paths as an agent means them. On Windows too they are written with `/`."""

from __future__ import annotations

import os

from .contract import WINDOWS

if WINDOWS:
    from .windows import paths as windows_paths


def is_absolute(path: str) -> bool:
    """Whether a path needs no folder to start from."""
    if WINDOWS:
        return windows_paths.is_absolute(path)
    return path.startswith("/")


def absolute(path: str, base: str) -> str:
    """`path` from `base`, with `~`, `.` and `..` resolved. Links are not followed."""
    if WINDOWS:
        return windows_paths.absolute(path, base)
    if path == "~" or path.startswith("~/"):
        path = os.path.expanduser(path)
    # normpath keeps two leading slashes.
    return os.path.normpath("/" + os.path.join(base, path).lstrip("/"))


def resolved(path: str) -> str:
    """An absolute path without links."""
    if WINDOWS:
        return windows_paths.resolved(path)
    return os.path.realpath(path)


def project_root(start: str, home: str) -> str:
    """The nearest folder with `.hubbound` or `.git`, else `start`. Home is never found."""
    folder = start
    while os.path.normcase(folder) != os.path.normcase(home):
        if os.path.exists(f"{folder}/.hubbound") or os.path.exists(f"{folder}/.git"):
            return folder
        parent = os.path.dirname(folder)
        if parent == folder:
            break
        folder = parent
    return start


def may_have_worktrees(project: str) -> bool:
    """Whether git's records are worth reading, which most events can do without."""
    if os.path.isdir(f"{project}/.git"):
        return os.path.isdir(f"{project}/.git/worktrees")
    return os.path.exists(f"{project}/.git") or os.path.exists(f"{project}/.hubbound")

"""Find the other checkouts of a git repository, from git's own files."""

from __future__ import annotations

import os

from .files import names_in, read_bytes


def worktrees_of(folder: str) -> list[str]:
    """A folder as each checkout has it, the main one first. Nothing if there is only one."""
    top = folder
    while not os.path.exists(f"{top}/.git"):
        if top == os.path.dirname(top):
            return []
        top = os.path.dirname(top)
    tops = _checkouts_of(top)
    return [each + folder[len(top) :] for each in tops]


def in_main_checkout(folder: str) -> str:
    """A folder as the main checkout has it."""
    return [*worktrees_of(os.path.realpath(folder).replace(os.sep, "/")), folder][0]


def worktree_at(path: str, worktrees: list[str]) -> str:
    """The innermost of them that a path is in, or nothing."""
    spelt = os.path.normcase(f"{path}/")
    around = [tree for tree in worktrees if spelt.startswith(os.path.normcase(f"{tree}/"))]
    return max(around, key=len, default="")


def _checkouts_of(top: str) -> list[str]:
    """The tops of a repository's checkouts, in the same way. One of them is spelt as `top` is."""
    common = common_folder(top)
    tops = []
    for name in sorted(names_in(f"{common}/worktrees")):
        record = f"{common}/worktrees/{name}"
        linked = os.path.dirname(_named_in(f"{record}/gitdir"))
        # Both ends must agree, or writing one file would make any folder part of the project.
        if linked and _is_same(_named_in(f"{linked}/.git"), record):
            tops.append(linked)
    if tops and common.endswith("/.git"):  # otherwise the repository is bare
        tops.insert(0, os.path.dirname(common))
    tops = [top if _is_same(each, top) else each for each in tops]
    return tops if top in tops and len(tops) > 1 else []


def own_folder(top: str) -> str:
    """The folder of git's that is one checkout's own."""
    return f"{top}/.git" if os.path.isdir(f"{top}/.git") else _named_in(f"{top}/.git")


def common_folder(top: str) -> str:
    """The folder of git's that all the checkouts share."""
    own = own_folder(top)
    return _named_in(f"{own}/commondir") or own


def _named_in(file: str) -> str:
    """The path that a file of git's holds, or nothing."""
    try:
        text = os.fsdecode(read_bytes(file)).rstrip("\r\n")
    except (OSError, ValueError):
        return ""
    text = text[len("gitdir: ") :] if text.startswith("gitdir: ") else text
    path = os.path.normpath(os.path.join(os.path.dirname(file), text)).replace(os.sep, "/")
    # Asking about a share would log in to its server.
    return "" if path.startswith("//") and not file.startswith("//") else path


def _is_same(path: str, other: str) -> bool:
    try:
        return os.path.samefile(path, other)
    except (OSError, ValueError):
        return False

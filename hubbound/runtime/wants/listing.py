"""List the files of a project that differ from a commit. Without git, that is all of them."""

from __future__ import annotations

import os

from .git import git

_MAX_FILES = 20_000
# What git would usually be told to ignore.
_NOT_THE_USERS = """
    .git .hg .svn .jj .hubbound node_modules .venv venv __pycache__ .pytest_cache .mypy_cache
    .ruff_cache .tox .cache
"""


def differing_files(project: str) -> tuple[str, list[str]]:
    """The commit, if there is one, and what `git status` lists. Raises OSError or OverflowError."""
    status, output = git(project, "rev-parse", "--show-prefix", "--verify", "--quiet", "HEAD")
    if status not in (0, 1):
        return "", _all_files(project)
    prefix, _, commit = output.partition("\n")
    options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames")
    status, output = git(project, "status", *options, "--", ".")
    if status != 0:
        raise OSError("git status failed")
    names = [entry[3 + len(prefix) :].rstrip("/") for entry in output.split("\0")[:-1]]
    return commit.strip(), list(filter(None, names))


def committed_since(project: str, commit: str) -> list[str]:
    """The files that differ between an earlier commit, or none, and the present one."""
    if commit:
        options = ("-r", "-z", "--name-only", "--no-renames", "--relative")
        status, output = git(project, "diff-tree", *options, commit, "HEAD")
    else:
        status, output = git(project, "ls-tree", "-r", "-z", "--name-only", "HEAD")
    if status != 0:
        raise OSError("git cannot compare the commits")
    return output.split("\0")[:-1]


def _all_files(project: str) -> list[str]:
    passed_over = _NOT_THE_USERS.split()
    names: list[str] = []
    for count, (folder, folders, files) in enumerate(os.walk(project)):
        folders[:] = [name for name in folders if name not in passed_over]
        inside = f"{folder.replace(os.sep, '/')}/"[len(project.rstrip("/")) + 1 :]
        names += [inside + name for name in files]
        if count + len(names) > _MAX_FILES:
            raise OverflowError("the project is too large to compare without git")
    return names

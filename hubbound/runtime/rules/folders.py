"""The files that a folder in a call stands for."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

#: A wildcard or a folder stands for at most this many files.
MAX_FILES = 10_000


def is_folder(path: str) -> bool:
    """Whether a path is a folder itself, and no link to one."""
    return os.path.isdir(path) and not os.path.islink(path)


def files_within(folder: str, globs: list[str], project: str, from_above: bool) -> Iterator[str]:
    """Those files of a folder that lie where a glob starts.

    So removing `node_modules` is no change to `package.json`, though it holds such files. Only with
    `from_above` may the folder lie above that start, since most searches are of the whole project.
    """
    count = 0
    for start in {_start_of(glob, project) for glob in globs} - {""}:
        outer, inner = sorted((start, folder), key=len)
        if not f"{inner}/".startswith(f"{outer.rstrip('/')}/"):
            continue
        if not (from_above or inner == folder):
            continue
        if os.path.isfile(inner):
            yield inner
        for each, _, names in os.walk(inner):
            yield from (f"{each}/{name}".replace(os.sep, "/") for name in names)
            count += len(names) + 1
            if count > MAX_FILES:
                break


def _start_of(glob: str, project: str) -> str:
    """The path that a glob has before its first wildcard, or nothing."""
    names = glob.split("/")
    fixed = next((at for at, name in enumerate(names) if {*"*?["} & {*name}), len(names))
    start = "/".join(names[:fixed])
    return start and os.path.join(project, start).replace(os.sep, "/")

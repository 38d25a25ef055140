"""Ask git about the files of a folder."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.machine import Machine


def git_output(
    folder: Path, env: Mapping[str, str], *arguments: str, stdin: bytes = b""
) -> bytes | None:
    """What git prints, or None if it cannot say."""
    # Without core.fsmonitor, no program named in the repository's config is started.
    argv = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        result = programs.run(argv, cwd=folder, stdin=stdin, env=env)
    except (HubBoundError, OSError):
        return None
    return result.stdout if result.returncode in (0, 1) else None


def ask_git(
    folder: Path, env: Mapping[str, str], *arguments: str, paths: Iterable[str] = ()
) -> list[str] | None:
    """The NUL-separated words that git prints, or None if it cannot say."""
    stdin = os.fsencode("".join(f"./{path}\0" for path in paths))
    output = git_output(folder, env, *arguments, stdin=stdin)
    if output is None:
        return None
    return os.fsdecode(output).split("\0")[:-1]


def ignored_in(folder: Path, env: Mapping[str, str], paths: Iterable[str]) -> list[str] | None:
    """Those of some paths under a folder that git ignores. None outside a repository."""
    found = ask_git(folder, env, "check-ignore", "--stdin", "-z", paths=paths)
    if found is None:
        return None
    return [path.removeprefix("./") for path in found]


def would_commit(path: Path, machine: Machine) -> bool:
    """Whether `git add` would take a path, which need not exist yet."""
    real = Path(os.path.realpath(path))
    folder = next(filter(os.path.isdir, (real, *real.parents)))
    return ignored_in(folder, machine.env, [real.relative_to(folder).as_posix()]) == []


def merge_stage(
    path: Path, env: Mapping[str, str], side: Literal["base", "ours", "theirs"]
) -> bytes | None:
    """One version of a file whose merge is under way, if git has it."""
    stage = ("base", "ours", "theirs").index(side) + 1
    return git_output(path.parent, env, "cat-file", "blob", f":{stage}:./{path.name}")


def versions_of(path: Path, env: Mapping[str, str]) -> Iterator[bytes]:
    """A file as the index has it, and then as each commit that changed it did."""

    def at(commit: str) -> bytes:
        return git_output(path.parent, env, "cat-file", "blob", f"{commit}:./{path.name}") or b""

    yield at("")
    yield from map(at, ask_git(path.parent, env, "log", "-z", "--format=%H", "--", path.name) or [])


def is_on_another_branch(path: str, top: Path, env: Mapping[str, str]) -> bool:
    """Whether a local branch that is not checked out here has a path, from the top."""
    names = "--format=%(if)%(HEAD)%(then)%(else)%(refname)%(end)"
    branches = (git_output(top, env, "for-each-ref", names, "refs/heads") or b"").split()
    asked = b"".join(b"%s:%s\n" % (branch, os.fsencode(path)) for branch in branches)
    kinds = git_output(top, env, "cat-file", "--batch-check=%(objecttype)", stdin=asked)
    return b"blob" in (kinds or b"").splitlines()

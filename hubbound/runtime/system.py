"""The few file and path helpers that the dispatcher needs, without importing `os`."""

from __future__ import annotations

import posix


def getenv(name: str) -> str:
    """A variable's value, empty when it is unset."""
    return posix.environ.get(name.encode(), b"").decode("utf-8", "surrogateescape")


def exists(path: str) -> bool:
    """Whether something is at `path`."""
    try:
        return posix.access(path, posix.F_OK)
    except ValueError:  # a NUL or a lone surrogate, from a payload
        return False


def read_file(path: str) -> bytes:
    """A file's bytes."""
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def write_all(descriptor: int, data: bytes) -> None:
    """Write all of `data`, waiting for a slow reader."""
    rest = memoryview(data)
    while rest:
        rest = rest[posix.write(descriptor, rest) :]


def open_private(path: str, flags: int) -> int:
    """Open a file for writing that only this user can read, making its folders."""
    flags |= posix.O_WRONLY | posix.O_CREAT | posix.O_NONBLOCK
    try:
        return posix.open(path, flags, 0o600)
    except FileNotFoundError:
        make_folders(parent(path))
        return posix.open(path, flags, 0o600)


def replace_file(path: str, data: bytes) -> None:
    """Write a private file in one step."""
    temporary = f"{path}.{posix.getpid()}"
    descriptor = open_private(temporary, posix.O_TRUNC)
    try:
        write_all(descriptor, data)
    finally:
        posix.close(descriptor)
    posix.rename(temporary, path)


def make_folders(path: str) -> None:
    """Make a private folder and its parents, if they are missing."""
    try:
        posix.mkdir(path, 0o700)
    except FileExistsError:
        pass
    except FileNotFoundError:
        if exists(parent(path)):
            raise
        make_folders(parent(path))
        make_folders(path)


def parent(path: str) -> str:
    """The folder that holds an absolute path."""
    return path.rpartition("/")[0] or "/"


def absolute(path: str, base: str) -> str:
    """`path` from `base`, with `~`, `.` and `..` resolved. Links are not followed."""
    if path == "~" or path.startswith("~/"):
        path = getenv("HOME") + path[1:]
    parts: list[str] = []
    for part in (path if path.startswith("/") else f"{base}/{path}").split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return "/" + "/".join(parts)


def project_root(start: str, home: str) -> str:
    """The nearest folder with `.hubbound` or `.git`, else `start`. Home is never found."""
    folder = start
    while folder != home:
        if exists(f"{folder}/.hubbound") or exists(f"{folder}/.git"):
            return folder
        if folder == "/":
            break
        folder = parent(folder)
    return start


def interpreter(first_line: bytes) -> list[str]:
    """The program that a `#!` line names and its one argument, as the kernel splits them."""
    if not first_line.startswith(b"#!"):
        return []
    return first_line[2:].decode("utf-8", "surrogateescape").strip().split(None, 1)


def language(first_line: bytes) -> str:
    """The name of the program that runs a script, looking through `env`."""
    words = " ".join(interpreter(first_line)).split()
    names = [word.rpartition("/")[2] for word in words if word[0] != "-" and "=" not in word]
    return next((name for name in names if name not in ("env", "busybox")), "")


SHELLS = ("sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "fish")

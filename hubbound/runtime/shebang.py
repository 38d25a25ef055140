"""Read a script's `#!` line."""

from __future__ import annotations

SHELLS = ("sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "fish")
POWERSHELLS = ("pwsh", "powershell")


def first_line(path: str) -> bytes:
    """A script's first line, or nothing when the file cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.readline(512)
    except OSError:
        return b""


def interpreter(line: bytes) -> list[str]:
    """The program that a `#!` line names and its one argument, as the kernel splits them."""
    if not line.startswith(b"#!"):
        return []
    return line[2:].decode("utf-8", "surrogateescape").strip().split(None, 1)


def language(line: bytes) -> str:
    """The name of the program that runs a script, looking through `env`."""
    for word in " ".join(interpreter(line)).split():
        name = word.rpartition("/")[2]
        if not word.startswith("-") and "=" not in word and name not in ("env", "busybox"):
            return name
    return ""

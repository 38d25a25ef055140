"""Read files as people save them: bounded in size, with a BOM, in the wrong encoding."""

import codecs
import hashlib
import os
import re
import stat
from pathlib import Path
from typing import Any

import msgspec
import tomli

from hubbound.errors import HubBoundError

MB = 1024 * 1024
MAX_TEXT = 20 * MB
MAX_DEPTH = 200
RETRY = "fix it, then run the same command again."
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)


def read_bytes(path: Path, limit: int = MAX_TEXT) -> bytes | None:
    """A regular file's bytes, or None if it is not there."""
    try:
        # Without O_NONBLOCK a named pipe would hang the command.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise HubBoundError(f"{path} cannot be read: {error.strerror}.", RETRY) from error
    try:
        found = os.fstat(descriptor)
        if not stat.S_ISREG(found.st_mode):
            raise HubBoundError(f"{path} is not a regular file.", "move it out of the way.")
        if found.st_size > limit:
            raise HubBoundError(
                f"{path} is over the limit of {limit // MB} MB.", "make it smaller."
            )
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall()
    finally:
        os.close(descriptor)


def decode(data: bytes, name: str) -> str:
    """UTF-8 text that `encode` turns back into the same bytes, even the invalid ones."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:2]:
        wide = "UTF-32" if b"\0\0" in data[:4] else "UTF-16"
        raise HubBoundError(f"{name} is saved as {wide}.", "save it as UTF-8.")
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    """The inverse of `decode`."""
    return text.encode("utf-8", "surrogateescape")


def decode_strictly(data: bytes, name: str) -> str:
    """The text of a file whose every word HubBound must understand, without its BOM."""
    text = decode(data, name).removeprefix("\ufeff")
    if bad := re.search("[\udc80-\udcff]", text):
        line = line_of(text, bad.start())
        raise HubBoundError(f"{name}, line {line}: this is not UTF-8.", "save the file as UTF-8.")
    return text


def first_line(data: bytes) -> bytes:
    """As much of a script's first line as can be its `#!` line."""
    return data[:512].partition(b"\n")[0]


def line_of(text: str, position: int) -> int:
    """The line, counted from 1, that holds a position."""
    return text.count("\n", 0, position) + 1


def conflict_line(text: str) -> int:
    """The line of git's first conflict marker, or 0."""
    marker = _CONFLICT.search(text)
    return line_of(text, marker.start()) if marker else 0


def parse_toml(data: bytes, name: str) -> dict[str, Any]:
    """The values in a TOML file."""
    try:
        values = tomli.loads(decode_strictly(data, name))
    except (ValueError, RecursionError) as error:
        raise HubBoundError(f"{name} is not valid TOML: {error}.", RETRY) from None
    level: list[Any] = [values]
    for _ in range(MAX_DEPTH):
        inside = (item for one in level for item in (one.values() if type(one) is dict else one))
        level = [item for item in inside if type(item) in (dict, list)]
        if not level:
            return values
    raise too_deep(name)


def too_deep(name: str) -> HubBoundError:
    """The error for a file that is nested past the limit."""
    return HubBoundError(f"{name} is nested more than {MAX_DEPTH} levels deep.", RETRY)


def indented_json(value: object) -> bytes:
    """A value as a file that diffs and merges well. Archives' digests depend on this layout."""
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"


def sha256(data: bytes) -> str:
    """The hex digest by which files and archives are known."""
    return hashlib.sha256(data).hexdigest()

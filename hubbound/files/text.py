"""Read files as people save them: bounded in size, with a BOM, in the wrong encoding."""

import hashlib
import json
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import tomli

from hubbound.errors import HubBoundError
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.files import NEVER_WAIT, patiently

MB = 1024 * 1024
MAX_TEXT = 20 * MB
MAX_DEPTH = 200
RETRY = "fix it, then run the same command again."
RESOLVE = (
    "resolve what you wrote yourself, then run `hubbound sync`. That resolves HubBound's own "
    "entries, and different tables of the team file."
)
_CONFLICT = r"(?m)^(?:<{7,9}|>{7,9})(?: |\r?$)"


def read_bytes(path: Path, limit: int = MAX_TEXT) -> bytes | None:
    """A regular file's bytes, or None if it is not there."""
    try:
        if WINDOWS and os.path.isdir(path):
            raise _irregular(path)
        descriptor = patiently(1, os.open, path, os.O_RDONLY | NEVER_WAIT)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise HubBoundError(f"{path} cannot be read: {error.strerror}.", RETRY) from error
    except ValueError:
        raise HubBoundError(f"{str(path)!a} cannot be the name of a file.", RETRY) from None
    try:
        found = os.fstat(descriptor)
        if not stat.S_ISREG(found.st_mode):
            raise _irregular(path)
        if found.st_size > limit:
            raise HubBoundError(
                f"{path} is over the limit of {limit // MB} MB.", "make it smaller."
            )
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall()
    finally:
        os.close(descriptor)


def _irregular(path: Path) -> HubBoundError:
    return HubBoundError(f"{path} is not a regular file.", "move it out of the way.")


def decode(data: bytes, name: str) -> str:
    """UTF-8 text that `encode` turns back into the same bytes, even the invalid ones."""
    _refuse_wide(data, name)
    return data.decode("utf-8", "surrogateescape")


def _refuse_wide(data: bytes, name: str) -> None:
    encoding = json.detect_encoding(data)
    if not encoding.startswith("utf-8"):
        raise HubBoundError(f"{name} is saved as {encoding.upper()}.", "save it as UTF-8.")


def encode(text: str) -> bytes:
    """The inverse of `decode`."""
    return text.encode("utf-8", "surrogateescape")


def decode_strictly(data: bytes, name: str) -> str:
    """The text of a file whose every word HubBound must understand, without its BOM."""
    _refuse_wide(data, name)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"{name}, line {line}: this is not UTF-8."
        raise HubBoundError(message, "save the file as UTF-8.") from None


def first_line(data: bytes) -> bytes:
    """As much of a script's first line as can be its `#!` line."""
    return data[:512].partition(b"\n")[0]


def line_of(text: str, position: int) -> int:
    """The line, counted from 1, that holds a position."""
    return text.count("\n", 0, position) + 1


def newline_of(text: str) -> str:
    """The line ending of the first line, which added lines get too."""
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def conflict_line(text: str) -> int:
    """The line of git's first conflict marker, or 0."""
    marker = re.search(_CONFLICT, text)
    return line_of(text, marker.start()) if marker else 0


def parse_toml(data: bytes, name: str) -> dict[str, Any]:
    """The values in a TOML file."""
    text = decode_strictly(data, name)
    try:
        values = tomli.loads(text)
    except (ValueError, RecursionError) as error:
        if line := conflict_line(text):
            message = f"{name}, line {line}: this is an unresolved merge conflict."
            raise HubBoundError(message, RESOLVE) from None
        last = line_of(text, len(text.rstrip()))
        cause = str(error).replace("at end of document", f"at its end, line {last}")
        raise HubBoundError(f"{name} is not valid TOML: {cause}.", RETRY) from None
    _refuse_extremes(values, name)
    return values


def _refuse_extremes(container: dict[str, Any] | list[Any], name: str, depth: int = 1) -> None:
    """Refuse what Python can parse, but not print."""
    if depth > MAX_DEPTH:
        raise too_deep(name)
    items = container.values() if isinstance(container, dict) else container
    for item in items:
        if isinstance(item, (dict, list)):
            _refuse_extremes(item, name, depth + 1)
        elif isinstance(item, int) and item.bit_length() > 1000:
            raise HubBoundError(f"{name} has a number of over 300 digits.", RETRY)


def too_deep(name: str) -> HubBoundError:
    """The error for a file that is nested past the limit."""
    return HubBoundError(f"{name} is nested more than {MAX_DEPTH} levels deep.", RETRY)


def indented_json(value: object) -> bytes:
    """A value as a file that diffs and merges well. Archives' digests depend on this layout."""
    return _formatted(value, indent=2) + b"\n"


def json_line(value: object) -> str:
    """A value on one line."""
    return _formatted(value, indent=0).decode()


def _formatted(value: object, indent: int) -> bytes:
    try:
        return msgspec.json.format(msgspec.json.encode(value), indent=indent)
    except UnicodeEncodeError as error:
        raise not_utf8(error.object) from None


def not_utf8(text: str) -> HubBoundError:
    """The error for a name or a path that cannot go into a record."""
    return HubBoundError(f"{text} is not UTF-8, so it cannot be recorded.", "rename or move it.")


def sha256(data: bytes) -> str:
    """The hex digest by which files and archives are known."""
    return hashlib.sha256(data).hexdigest()


def fingerprint(path: str, data: bytes) -> str:
    """A file's digest. For JSON it is that of the value, so that reformatting keeps it."""
    if path.endswith(".json"):
        with suppress(ValueError, RecursionError):
            value = msgspec.json.decode(data.decode("utf-8-sig"))
            data = msgspec.json.encode(value, order="sorted")
    return sha256(data)

"""The files of a store that do not depend on what is installed, and the record of their version."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from hubbound import __version__, runtime
from hubbound.artifact.manifest import Sha256, Version, version_key
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.install.notes import FILE as NOTES
from hubbound.provider.adapter import Scope

RECORD = "store.json"
LAUNCHER = "run"
_ATTRIBUTES = f"""\
# Scripts must keep their line endings, and receipts hold each file's hash.
* -text
/{NOTES} merge=union
/fail-closed merge=union
"""
_IGNORED = "__pycache__/\n/local/\n/pending/\n"
# Node looks upward for "type": "module". This file stops it from finding the project's.
_PACKAGE = '{"private": true}\n'
_SUPPORT_PATH = re.compile(r"run|package\.json|\.gitignore|\.gitattributes|runtime/\w+\.py")


class Record(msgspec.Struct, frozen=True):
    """Which HubBound wrote the support files, and their hashes."""

    format: Literal[1]
    runtime: Version
    files: dict[str, Sha256]

    @property
    def is_older(self) -> bool:
        """Whether an earlier HubBound wrote them."""
        return version_key(self.runtime) < version_key(__version__)


@cache
def support_files(scope: Scope) -> dict[str, bytes]:
    """Their content, in a safe order for writing: the launcher goes last."""
    source = Path(runtime.__file__).parent
    files = {"package.json": _PACKAGE.encode()}
    if scope != "user":
        files[".gitignore"] = b"*\n" if scope == "local" else _IGNORED.encode()
    if scope == "project":
        files[".gitattributes"] = _ATTRIBUTES.encode()
    files |= {f"runtime/{path.name}": path.read_bytes() for path in sorted(source.glob("*.py"))}
    return {**files, LAUNCHER: (source / LAUNCHER).read_bytes()}


def current_record(scope: Scope) -> Record:
    """The record of what this HubBound writes."""
    hashes = {path: sha256(data) for path, data in support_files(scope).items()}
    return Record(1, __version__, hashes)


def decode_record(data: bytes | None) -> Record | None:
    """A store's record, or None if it is missing or unreadable."""
    try:
        record = msgspec.json.decode(data or b"", type=Record)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    files = {path: digest for path, digest in record.files.items() if _SUPPORT_PATH.fullmatch(path)}
    return Record(1, record.runtime, files)


def refuse_newer(data: bytes | None, store: str) -> None:
    """Refuse a store that a later HubBound wrote, even in a later format or in mid-merge."""
    found = re.findall(rb'"runtime":\s*"(\d{1,9}\.\d{1,9}\.\d{1,9})"', data or b"")
    needed = max((version.decode() for version in found), key=version_key, default=__version__)
    if version_key(needed) > version_key(__version__):
        raise HubBoundError(
            f"{store} was written by HubBound {needed}, and this is {__version__}.",
            f"upgrade HubBound to {needed} or newer. The installed hooks keep working meanwhile.",
        )

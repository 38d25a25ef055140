"""The launcher, the dispatcher, the settings beside them, and the record of their version."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Literal

import msgspec

from hubbound import __version__
from hubbound.artifact.manifest import Sha256, Version, version_key
from hubbound.errors import HubBoundError
from hubbound.files.text import fingerprint
from hubbound.provider import windows
from hubbound.runtime.contract import DISPATCHER, FAIL_CLOSED, MANAGED
from hubbound.store import created, other_tools
from hubbound.store.dispatcher import core, source
from hubbound.store.receipt import Receipt
from hubbound.store.scopes import ScopeRules

RECORD = "store.json"
LAUNCHER = "run"
_ATTRIBUTES = f"""\
# Git must convert nothing here: scripts need their line endings, and receipts hold their hashes.
* -text -filter -ident !working-tree-encoding
/{created.FILE} merge=union
/{FAIL_CLOSED} merge=union
"""
_EXPORT_ATTRIBUTES = b"""\
# Git must convert nothing here: scripts need their line endings.
* -text
"""


class Record(msgspec.Struct, frozen=True):
    """Which HubBound wrote these files, and their fingerprints."""

    format: Literal[1]
    runtime: Version
    files: dict[str, Sha256]


def needed_files(rules: ScopeRules | None, receipts: Iterable[Receipt]) -> dict[str, bytes]:
    """The runtime's files that a store needs for some artifacts, in a safe order for writing.

    `rules` are those of the store's scope, or None for the store inside an exported plugin.
    """
    files = known_files(rules)
    if not any(other_tools.has_javascript(receipt.files) for receipt in receipts):
        files.pop(other_tools.ESLINT_FILE, None)
    return files


def known_files(rules: ScopeRules | None) -> dict[str, bytes]:
    """Every file that `needed_files` can ask for. In a scope's store the launcher goes last."""
    package = other_tools.PACKAGE.encode()
    if rules is None:
        return {**code(), "package.json": package, ".gitattributes": _EXPORT_ATTRIBUTES}
    files = {"package.json": package}
    if rules.in_checkout:
        files[".gitignore"] = rules.gitignore.encode()
        files["ruff.toml"] = other_tools.RUFF.encode()
        files[other_tools.ESLINT_FILE] = other_tools.ESLINT.encode()
    if rules.managed_path:
        files[MANAGED] = f"format=1\n{rules.managed_path}\n".encode()
    if rules.committed:
        files[".gitattributes"] = _ATTRIBUTES.encode()
    return files | code()


@cache
def code() -> dict[str, bytes]:
    """The core of the dispatcher, and its launchers."""
    return {
        DISPATCHER: core(),
        # Cmd loses its place among the labels of a file without CRLF.
        windows.LAUNCHER: source(windows.LAUNCHER).replace(b"\n", b"\r\n"),
        LAUNCHER: source(LAUNCHER),
    }


def record_of(files: Mapping[str, bytes]) -> Record:
    """The record of files that this HubBound writes."""
    return Record(1, __version__, {path: fingerprint(path, data) for path, data in files.items()})


def decode_record(data: bytes | None) -> Record | None:
    """A store's record, or None if it is missing or unreadable."""
    try:
        return msgspec.json.decode((data or b"").decode("utf-8-sig"), type=Record)
    except (ValueError, RecursionError):
        return None


def refuse_newer(data: bytes | None, store: str) -> None:
    """Refuse a store that a later HubBound wrote, even in a later format or in mid-merge."""
    found = re.findall(rb'"runtime":\s*"(\d{1,9}\.\d{1,9}\.\d{1,9})"', data or b"")
    needed = max((version.decode() for version in found), key=version_key, default=__version__)
    if version_key(needed) > version_key(__version__):
        raise HubBoundError(
            f"{store} was written by HubBound {needed}, and this is {__version__}.",
            f"upgrade HubBound to {needed} or newer. The installed hooks keep working meanwhile.",
        )

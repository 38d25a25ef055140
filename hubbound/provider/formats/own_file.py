"""Files that HubBound writes whole, in an agent's folder. A stamp tells them from the user's."""

import os
import re
from pathlib import Path
from typing import Literal

from hubbound.errors import HubBoundError
from hubbound.files.text import encode, sha256
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.formats.protocol import Mark, Rewritten
from hubbound.provider.registration import Registration

#: Where a text has this, `stamped` puts the stamp.
STAMP = "HUBBOUND-STAMP"
_STAMP = r"Written by HubBound for ([\w.-]+)\. Do not edit\. format=1 sum=(\w+)"


def stamped(file: ConfigFile, text: str) -> bytes:
    """A file's bytes. Its sum shows an edit, whichever release wrote the file."""
    stamp = f"Written by HubBound for {file.adapter.name}. Do not edit. format=1 sum={_sum(text)}"
    return encode(text.replace(STAMP, stamp, 1))


def text_of(data: bytes) -> str:
    """A file's text, without what git, an editor or a formatter changes by itself."""
    text = data.decode("utf-8-sig", "surrogateescape")
    return _plain(text.replace("\r\n", "\n"))


def owner_of(file: ConfigFile, data: bytes) -> Literal["hubbound", "edited", "user"]:
    """Whose work a file is."""
    text = text_of(data)
    stamp = re.search(_STAMP, text)
    if stamp is None or stamp[1] != file.adapter.name:
        return "user"
    if _sum(text.replace(stamp[0], STAMP, 1)) != stamp[2]:
        return "edited"
    return "hubbound"


def replaced(
    file: ConfigFile, data: bytes | None, new: bytes | None, previous: list[Registration]
) -> Rewritten:
    """Give a file its content, or with None remove it. A file of the user's stays as it is."""
    owner = "hubbound" if data is None else owner_of(file, data)
    if owner == "user" and new:
        raise HubBoundError(
            f"{file.name} is not HubBound's file for {file.adapter.title}, "
            "and would be overwritten.",
            "give it another name, then run the same command again.",
        )
    if owner == "user" or (data and new and text_of(data) == text_of(new)):
        new = data
    return Rewritten(new, previous, [Mark(())], loses_edits=owner == "edited")


def way_from(file: ConfigFile, goal: Path) -> str:
    """A path, from the folder that a file really is in."""
    folder = os.path.dirname(os.path.realpath(file.path))
    return os.path.relpath(goal, folder).replace(os.sep, "/")


def _sum(text: str) -> str:
    return sha256(encode(_plain(text)))[:16]


def _plain(text: str) -> str:
    """Prettier may drop the semicolon even of a statement that it is told to ignore."""
    return re.sub(r"(?m);$", "", text).rstrip()

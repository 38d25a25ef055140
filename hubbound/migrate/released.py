"""What earlier releases wrote into stores and configs.

A store's own record cannot vouch for its files, since whoever alters them can alter it too.
`make generate` writes released.json from the stores that are pinned under tests/released/.
"""

import re
from functools import cache
from pathlib import Path

import msgspec

from hubbound.artifact.vocabulary import ToolKind
from hubbound.files.text import encode, sha256
from hubbound.provider.adapter import Scope

FILE = Path(__file__).with_name("released.json")
SCRIPT_SETTINGS = r"(?m)^const settings = .*$"


class ReleasedProvider(msgspec.Struct, frozen=True):
    """A built-in adapter, as far as its table and its entries depended on it."""

    #: The fingerprint of its table.
    table: str
    triggers: list[str]
    tools: dict[str, ToolKind]


class ReleasedVersion(msgspec.Struct, frozen=True):
    """One version of HubBound."""

    #: For each scope, the fingerprints of the launcher, the dispatcher and the files beside them.
    files: dict[Scope, dict[str, str]]
    providers: dict[str, ReleasedProvider]
    #: The digests of its built-in artifacts.
    artifacts: dict[str, str]
    #: The fingerprints of its scripts for the agents that load plugins.
    scripts: list[str]


def script_fingerprint(text: str) -> str:
    """That of a plugin's script, without its stamp and the line that names its store."""
    return sha256(encode(re.sub(SCRIPT_SETTINGS, "", text.partition("\n")[2])))


@cache
def releases() -> dict[str, ReleasedVersion]:
    """Every earlier release, by its version."""
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, ReleasedVersion])

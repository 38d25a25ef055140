"""What the rest of HubBound needs of a config's format."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Protocol

import msgspec

from hubbound.files.jsontext import Document
from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.finding import Finding
from hubbound.provider.registration import Registration

# Marks arrive by git pull, so they can put back nothing but an empty value.
_Emptiness = Annotated[
    str, msgspec.Meta(pattern=r"\A(?:|null|false|\[[ \t\r\n]*\]|\{[ \t\r\n]*\})\Z")
]
_Spelling = Annotated[
    str, msgspec.Meta(pattern=r"\A(?:[ \t]+(?:~|null|Null|NULL|\[ *\]|\{ *\}))?\Z")
]


class Mark(msgspec.Struct, frozen=True, omit_defaults=True):
    """A place in a config that was empty before HubBound filled it."""

    path: tuple[str, ...]
    #: Its text then. None if the key, or for the root the file, was not there.
    was: _Emptiness | None = None
    #: For a required key: the other commands at the time, which did without it.
    others: tuple[str, ...] = ()
    #: In YAML: what stood after the key's colon.
    spelling: _Spelling = ""


class Rewritten(msgspec.Struct, frozen=True):
    """A config that holds the wanted registrations."""

    #: None means that the file is removed.
    data: bytes | None
    #: HubBound's entries as they were before.
    previous: list[Registration]
    marks: list[Mark]
    #: Other people's dormant commands that the change switches on.
    woken: list[str] = []
    #: The file is HubBound's own, but the user has edited it.
    loses_edits: bool = False
    executable: bool = False
    #: A JSON config before and after, so that the checks need not parse it again.
    documents: tuple[Document, Document] | None = None
    #: What the checks say of the result. A format leaves this to `editing.py`.
    findings: list[Finding] = []


class ConfigFormat(Protocol):
    """Reads and edits one format. `data` is None for a file that does not exist."""

    def shares(self, file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        """Each file that may hold entries of a config. The other methods get one of these."""

    def origin(self, file: ConfigFile, share: Path) -> Path:
        """The path of the config that a share belongs to, in whichever folder that is."""

    def may_hold_ours(self, data: bytes) -> bool:
        """Whether a file is worth parsing. It must answer for one that does not parse, too."""

    def registered(self, file: ConfigFile, data: bytes | None) -> list[Registration]:
        """HubBound's entries in a file."""

    def rewrite(
        self,
        file: ConfigFile,
        data: bytes | None,
        wanted: Sequence[Registration],
        marks: Sequence[Mark],
        guess: bool,
    ) -> Rewritten:
        """Make the entries `wanted`. With `guess`, the marks of earlier edits are lost."""

"""A registry's interface, and the index that it keeps for each artifact."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

import msgspec

from hubbound.artifact.manifest import version_key
from hubbound.artifact.vocabulary import Name, Sha256, Version
from hubbound.errors import HubBoundError
from hubbound.files.text import MB

MAX_INDEX = 10 * MB
MAX_REASON = 300
NAMES_FILE = "names.json"


class Release(msgspec.Struct, frozen=True):
    """One published version. Only its signatures and whether it is yanked ever change."""

    version: Version
    sha256: Sha256
    description: str = ""
    triggers: list[str] = []
    categories: list[str] = []
    yanked: bool = False
    signatures: list[str] = []
    yank_reason: str = ""

    @property
    def yank_note(self) -> str:
        """That it is yanked and why, to follow "is"."""
        if self.yank_reason:
            return f"yanked ({self.yank_reason[:MAX_REASON]})"
        return "yanked"


class Index(msgspec.Struct, frozen=True):
    """Every release of one artifact."""

    format: Literal[1]
    name: Name
    releases: list[Release]

    @property
    def versions(self) -> list[str]:
        """Every version, from the oldest."""
        return sorted((release.version for release in self.releases), key=version_key)

    def release(self, version: str) -> Release | None:
        """The release of exactly this version."""
        return next((release for release in self.releases if release.version == version), None)

    def holding(self, release: Release) -> "Index":
        """This index with a release added or replaced."""
        others = [other for other in self.releases if other.version != release.version]
        releases = sorted([*others, release], key=lambda each: version_key(each.version))
        return Index(1, self.name, releases)


class Excerpt(Index, frozen=True):
    """The part of an index that was needed, from a registry where each release costs a request."""

    #: The other versions that it lists.
    unread: list[Version] = []

    @property
    def versions(self) -> list[str]:
        return sorted([*super().versions, *self.unread], key=version_key)


class Names(msgspec.Struct, frozen=True):
    """The artifacts in a registry. A static server cannot list a folder."""

    format: Literal[1]
    names: list[Name]


class _AnyFormat(msgspec.Struct):
    format: int


class Edit(NamedTuple):
    """A change to one release."""

    #: Those whose best releases it must see.
    constraints: Sequence[str]
    #: Given the artifact's index as it is now, the release to put in it.
    apply: Callable[[Index], Release]


class Registry(Protocol):
    """A place that holds archives and their indexes."""

    def index(self, name: str, constraints: Sequence[str]) -> Index | None:
        """An artifact's index, or None if the registry does not hold it.

        It may be an excerpt, with only what decides the best release for each constraint.
        """

    def names(self) -> list[str]:
        """Every artifact that it holds."""

    def archive(self, name: str, release: Release) -> bytes:
        """A release's bytes, which the caller must check."""

    def change(self, name: str, edit: Edit, archive: bytes | None = None) -> bool:
        """Apply an edit with no other publisher in between, and say if anything changed."""


class Unreachable(HubBoundError):
    """No answer came at all, so what is cached may stand in."""


class Concealed(HubBoundError):
    """A refusal that this kind of registry also gives for a name that it does not hold."""


def index_path(name: str) -> str:
    """Where an index is, in the layout that folders, servers and git repositories share."""
    return f"index/{name}.json"


def archive_path(name: str, version: str) -> str:
    """Where an archive is, in the same layout."""
    return f"archives/{name}/{name}-{version}.zip"


def fits(text: str, model: object) -> bool:
    """Whether a file's name or a tag is a `Name`, or a `Version`."""
    try:
        msgspec.convert(text, model)
    except msgspec.ValidationError:
        return False
    return True


def decode_index(data: bytes, name: str, where: str) -> Index:
    """The index of `name`, read from `where`."""
    try:
        index = msgspec.json.decode(data, type=Index)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise _not_an_index(data, where, error) from None
    if index.name != name:
        raise HubBoundError(f"{where} is the index of {index.name}.", "tell the registry's owner.")
    return index


def decode_names(data: bytes, where: str) -> list[str]:
    """The names in a registry's list."""
    try:
        return msgspec.json.decode(data, type=Names).names
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise _not_an_index(data, where, error) from None


def _not_an_index(data: bytes, where: str, error: Exception) -> HubBoundError:
    if data.lstrip().startswith(b"<"):
        return HubBoundError(
            f"{where} is an HTML page, not a registry index.",
            "check the address, and whether a proxy or a login page is in the way.",
        )
    if _is_newer(data):
        return HubBoundError(f"{where} is in a newer format.", "upgrade HubBound.")
    return HubBoundError(
        f"{where} is not a registry index ({error}).", "tell the registry's owner."
    )


def _is_newer(data: bytes) -> bool:
    try:
        return msgspec.json.decode(data, type=_AnyFormat).format > 1
    except (msgspec.DecodeError, ValueError, RecursionError):
        return False

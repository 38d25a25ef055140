"""Where an artifact came from, in a form that may be committed."""

import os
import re
from typing import Literal

import msgspec

from hubbound.artifact.model import Artifact

Kind = Literal["builtin", "folder", "zip", "url", "git", "registry"]


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    """A source without credentials. In a project, a path is relative to the project root."""

    kind: Kind
    location: str = ""
    registry: str = ""
    ref: str = ""
    subfolder: str = ""
    commit: str = ""

    def __str__(self) -> str:
        place = f"{self.location}#{self.ref}:{self.subfolder}".rstrip(":#")
        return f"registry {self.registry}" if self.registry else place or "built in"


class Fetched(msgspec.Struct, frozen=True):
    """An artifact that has been read and checked, and what is known of its source."""

    artifact: Artifact
    #: The SHA-256 of the artifact as `pack` writes it.
    digest: str
    origin: Origin
    constraint: str = ""
    signers: list[str] = []
    #: The signers are ones that the user named for this registry.
    is_vouched: bool = False
    is_remote: bool = False
    warnings: list[str] = []
    #: Why its hooks would fail: helpers that they load and it lacks.
    lacking: list[str] = []

    @property
    def signer(self) -> str:
        """The first signer's fingerprint, or nothing."""
        return self.signers[0] if self.signers else ""


def is_git(location: str) -> bool:
    """Whether a location names a git repository."""
    address, _, fragment = location.partition("#")
    if address.startswith(("git+", "git://", "ssh://")):
        return True
    if re.search(r"^[\w.-]+@[\w.-]+:|\.git/?(?:@[^@]*)?$", address):
        return True
    if address.startswith(("http://", "https://")):
        is_forge = re.fullmatch(
            r"https://(?:[^/@]*@)?(?:github|gitlab)\.com/[^/]+/[^/]+/?", address
        )
        return bool(is_forge or (fragment and not fragment.startswith("sha256=")))
    # On this disk: a bare repository, or any repository that is given as a URL or with a ref.
    folder = re.sub(r"^file://|@[^@/]*$", "", address)
    signs = ("objects/info", ".git") if fragment or folder != address else ("objects/info",)
    return any(os.path.exists(f"{folder}/{sign}") for sign in signs)


def is_path(location: str) -> bool:
    """Whether a location is on this machine's disk."""
    return not re.match(r"[\w+]+://|[\w.-]+@[\w.-]+:|git\+", location)

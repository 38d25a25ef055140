"""Something that the user should know about a store or a provider, and what to do about it."""

from pathlib import Path
from typing import Literal

import msgspec

DriftKind = Literal[
    "missing",
    "altered",
    "mode",
    "stale",
    "registration",
    "damaged",
    "unfinished",
    "added",
    "policy",
    "source",
    "git",
]


class Finding(msgspec.Struct, frozen=True):
    """A message and its fix. A command turns it into the shape that its result has.

    A `fault` keeps hooks from running, and `waiting` does until the user takes a step: both make
    an install limited. A `note` does not.
    """

    #: It is empty if the finding is about no one provider.
    provider: str
    level: Literal["fault", "waiting", "note"]
    message: str
    fix: str = ""
    #: The one trigger that it concerns, if not all.
    trigger: str = ""
    #: The settings file that causes it, if one does.
    file: Path | None = None
    #: It is a note here, and a fault on another system.
    stops_teammates: bool = False
    #: It is about a trust or an approval that HubBound has no way to look up.
    unconfirmed: bool = False

    #: For drift: the file or folder that has drifted, as shown to the user, and how it has.
    place: str = ""
    kind: DriftKind | None = None

    #: For a breach of a settings file: the artifact whose table it is about.
    artifact: str = ""
    #: The message once `sync` has mended the breach. It is empty if `sync` cannot.
    repair: str = ""
    #: To mend the breach, `sync` must fetch what the table names.
    needs_fetch: bool = False

    def __str__(self) -> str:
        if self.fix:
            return f"{self.message}: {self.fix}"
        return self.message


def fault(message: str, fix: str, provider: str = "") -> Finding:
    """A finding that keeps hooks from running."""
    return Finding(provider, "fault", message, fix)


def note(message: str, fix: str, provider: str = "") -> Finding:
    """A finding that is worth knowing, though the hooks run."""
    return Finding(provider, "note", message, fix)


def drifted(place: str, kind: DriftKind, message: str, fix: str) -> Finding:
    """A finding about a file or a folder that is not as it should be."""
    return Finding("", "fault", message, fix, place=place, kind=kind)

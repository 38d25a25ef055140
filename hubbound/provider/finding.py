"""What keeps a provider from running hooks, or is worth knowing about it."""

from pathlib import Path
from typing import Literal

import msgspec


class Finding(msgspec.Struct, frozen=True):
    """Something about a provider's set-up that the user should know.

    A `fault` keeps hooks from running, and `waiting` does until the user takes a step: both make
    an install limited. A `note` does not.
    """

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

    def __str__(self) -> str:
        if self.fix:
            return f"{self.message}: {self.fix}"
        return self.message

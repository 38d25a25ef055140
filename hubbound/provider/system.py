"""Where an agent reads its administrator's settings, and what a user can do about them."""

import sys
from typing import Annotated

from msgspec import Meta

from hubbound.artifact.vocabulary import Model


class Folders(Model, frozen=True):
    """One machine-wide folder, on each system on which it is known."""

    linux: str = ""
    macos: str = ""
    windows: str = ""

    @property
    def here(self) -> str:
        """The folder on this system, or nothing."""
        return {"darwin": self.macos, "win32": self.windows}.get(sys.platform, self.linux)


class Pin(Model, frozen=True):
    """A managed setting that outranks a user's off switch."""

    key: Annotated[list[str], Meta(min_length=1, max_length=2)]
    value: bool
    toml: Annotated[str, Meta(description="Its TOML file, if it is not among the entries.")] = ""


class System(Model, frozen=True):
    """The agent's managed place. The file of system scope is relative to its folder."""

    folders: Folders
    pin: Pin | None = None
    escape: Annotated[str, Meta(description="How a user can still switch its hooks off.")] = ""
    gap: Annotated[
        str, Meta(description="How a user can tamper with the shell that runs them.")
    ] = ""
    note: str = ""

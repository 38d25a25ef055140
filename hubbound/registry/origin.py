"""Where an artifact came from, in a form that may be committed."""

from typing import Literal

import msgspec

Kind = Literal["builtin", "folder", "zip", "url", "git", "registry", "rule"]


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    """A source without credentials. In a project, a path is relative to the project root."""

    kind: Kind
    location: str = ""
    registry: str = ""
    ref: str = ""
    subfolder: str = ""
    commit: str = ""

    def __str__(self) -> str:
        if self.kind == "rule":
            return "a rule in config.toml"
        if self.registry:
            return f"registry {self.registry}"
        place = f"{self.location}#{self.ref}:{self.subfolder}".rstrip(":#")
        return place or "built in"

"""The flags that the changing commands share."""

import msgspec


class Flags(msgspec.Struct, frozen=True):
    """How a changing command was asked to go about it."""

    dry_run: bool = False
    strict: bool = False
    force: bool = False
    yes: bool = False

    @property
    def asks(self) -> bool:
        """Whether the user is asked before anything doubtful."""
        return not (self.yes or self.dry_run)

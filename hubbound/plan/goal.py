"""What a command wants a store to hold. Each command makes its own, and writes nothing for it."""

from collections.abc import Collection, Mapping

import msgspec

from hubbound.source.origin import Fetched
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import Installed


class Goal(msgspec.Struct, frozen=True):
    """The artifacts that a store should hold, and how much of the store a command is about."""

    wanted: dict[str, Installed]
    #: The artifacts whose files the command is about. Others' files are left unread.
    touched: Collection[str]
    force: bool = False
    #: The providers whose configs the command is about, if not all. Others' are left as they are.
    providers: Collection[str] | None = None
    #: The command is about the whole store, so code that was added anywhere in it counts.
    is_about_all: bool = False
    #: The artifacts that the command has fetched, and the providers that each is asked for.
    fetched: Mapping[str, Fetched] = {}
    asked_providers: Mapping[str, list[str]] = {}
    #: The artifacts whose tables in the settings file follow their receipts.
    listed: Collection[str] = ()
    #: The command sets options or a mode, so it makes that file if there is none.
    sets_options: bool = False
    #: The user has named providers to add.
    names_providers: bool = False
    #: The user has named providers for the artifacts to leave.
    leaving: frozenset[str] = frozenset()
    #: The command is `uninstall`, so what only the clone's other branches need goes too.
    uninstalls: bool = False

    @property
    def receipts(self) -> dict[str, Receipt]:
        """The receipts of the wanted artifacts."""
        return {name: item.receipt for name, item in self.wanted.items()}

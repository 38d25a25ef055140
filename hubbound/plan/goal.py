"""What each command wants a store to hold. Nothing is fetched, asked or written here."""

from collections.abc import Collection, Mapping

import msgspec

from hubbound.source.origin import Fetched
from hubbound.store.snapshot import Installed, State


class Goal(msgspec.Struct, frozen=True):
    """What a command wants the store to hold."""

    wanted: dict[str, Installed]
    #: The artifacts whose files the command is about. Others' files are left unread.
    touched: Collection[str]
    force: bool = False
    #: The providers whose configs the command is about, if not all. Others' are left as they are.
    providers: Collection[str] | None = None
    #: The command is about the whole store, so code that was added anywhere in it counts.
    is_about_all: bool = False
    #: The command only looks, so what an earlier release wrote is as good as today's.
    is_check: bool = False
    #: The artifacts that the command has fetched, each with the providers that it is asked for.
    found: Mapping[str, Fetched] = {}
    asked: Mapping[str, list[str]] = {}
    #: The artifacts whose tables in the settings file follow their receipts.
    listed: Collection[str] = ()
    #: The command sets options or a mode, so it makes that file if there is none.
    is_tuning: bool = False
    #: The command names providers to add, or providers that the artifacts leave.
    names_providers: bool = False
    leaving: frozenset[str] = frozenset()


def settled(state: State) -> dict[str, Installed]:
    """The installed artifacts, with those whose merge conflict has one clear resolution."""
    wanted = state.installed()
    for name, conflict in state.conflicts.items():
        if conflict.is_settled or (conflict.is_of_settings and name in state.settings.hooks):
            wanted[name] = Installed(conflict.receipt)
    return wanted

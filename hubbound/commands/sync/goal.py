"""What `sync` wants a store to hold."""

import msgspec
from msgspec.structs import replace

from hubbound.commands.install.goal import Request, install_goal
from hubbound.plan.goal import Goal
from hubbound.plan.options import as_listed
from hubbound.plan.providers import Adapters
from hubbound.plan.rules import deleted_rules
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import Installed, State


class Supplies(msgspec.Struct, frozen=True):
    """What was fetched for a sync."""

    #: The artifacts to install, and the providers for those that have none yet.
    fetched: dict[str, Fetched]
    detected: list[str]
    #: Installed artifacts, with the bytes of their lost files.
    restored: dict[str, Installed]


def sync_goal(state: State, adapters: Adapters, supplies: Supplies, force: bool) -> Goal:
    """What the receipts and the settings file say, with the bytes that were fetched for that."""
    wanted = {}
    deleted = deleted_rules(state)
    for name, item in state.resolved().items():
        if name in deleted:
            continue
        item = _with_restored_files(item, supplies)
        if name in state.settings.hooks and name not in supplies.fetched:
            item = replace(item, receipt=as_listed(state, adapters, item.receipt, state.settings))
        wanted[name] = item

    request = Request(detected=supplies.detected)
    install = install_goal(state, adapters, supplies.fetched, request, force)
    for name in install.touched:
        wanted[name] = install.wanted[name]
    return Goal(
        wanted,
        touched=[*wanted, *deleted],
        force=force,
        is_about_all=True,
        fetched=supplies.fetched,
        asked_providers=install.asked_providers,
    )


def _with_restored_files(item: Installed, supplies: Supplies) -> Installed:
    """The artifact with its lost files, unless its receipt has changed since they were fetched."""
    restored = supplies.restored.get(item.receipt.name)
    if restored and restored.receipt == item.receipt:
        return restored
    return item

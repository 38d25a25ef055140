"""`hubbound disable` and `enable`: switch an artifact off for this user, and on again."""

from hubbound.commands.list_installed import Listed, list_installed
from hubbound.machine import Machine
from hubbound.plan.switching import switch
from hubbound.provider.adapter import Scope
from hubbound.store.store import Store


def disable(
    name: str,
    *,
    scope: Scope | None = None,
    seconds: float | None = None,
    machine: Machine | None = None,
) -> list[Listed]:
    """Stop an artifact's hooks for this user, for good or for some `seconds`.

    No committed file changes, and upgrades keep it off.
    """
    stores = Store.every(machine or Machine.current(), scope)
    return _rows(switch(stores, name, False, seconds), name)


def enable(
    name: str, *, scope: Scope | None = None, machine: Machine | None = None
) -> list[Listed]:
    """Undo `disable`."""
    stores = Store.every(machine or Machine.current(), scope)
    return _rows(switch(stores, name, True, None), name)


def _rows(stores: list[Store], name: str) -> list[Listed]:
    listed = [list_installed(scope=store.scope, machine=store.machine) for store in stores]
    return [row for rows in listed for row in rows if row.name == name]

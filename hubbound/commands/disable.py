"""`hubbound disable` and `enable`: switch an artifact off for this user, and on again."""

import time

from hubbound.commands.list_installed import Listed, list_installed
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.plan.steps.runtime import intact_release
from hubbound.provider.adapter import Scope
from hubbound.store.changes_log import record_change
from hubbound.store.disabled import disabled_in, set_enabled
from hubbound.store.elsewhere import not_installed
from hubbound.store.snapshot import State
from hubbound.store.store import Store

_LONGEST = 3650 * 86400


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


def switch(stores: list[Store], name: str, enabled: bool, seconds: float | None) -> list[Store]:
    """Do it in each of some stores that holds the artifact, and return those."""
    states = [State(store) for store in stores]
    holders = [state for state in states if name in state.receipts or name in state.damaged]
    if not holders:
        raise not_installed(name, stores, [known for state in states for known in state.receipts])
    managed = [state for state in holders if state.store.is_managed]
    holders = [state for state in holders if not state.store.is_managed]
    if not holders:
        message = f"{name} is in system scope, where a user cannot switch a hook off or on."
        command = f"hubbound config {name} --mode observe{managed[0].store.flag}"
        raise HubBoundError(message, f"an administrator can run `{command}`.")
    if managed and not enabled:
        stores[0].machine.listener.notify(f"{name} is in system scope too, and keeps running there")
    details = {}
    if seconds is not None:
        _refuse_timing(holders, seconds)
        details["until"] = round(time.time() + seconds, 3)
    for state in holders:
        was_enabled = name not in disabled_in(state.store)
        set_enabled(state.store, name, enabled, **details)
        if not (enabled and was_enabled):
            version = state.receipts[name].version if name in state.receipts else ""
            record_change(state.store, name, version, "enable" if enabled else "disable", **details)
    return [state.store for state in holders]


def _refuse_timing(holders: list[State], seconds: float) -> None:
    if not 0 < seconds <= _LONGEST:
        raise HubBoundError("that is no time to disable a hook for.", "give one such as 30m or 2d.")
    for state in holders:
        if intact_release(state) == "0.1.0":
            message = f"the dispatcher in {state.store.show()} is 0.1.0, which cannot time this."
            raise HubBoundError(message, f"run `hubbound sync{state.store.flag}` first.")

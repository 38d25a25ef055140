"""`hubbound disable` and `enable`: switch an artifact off for this user, and on again."""

import time

from hubbound.commands.list_installed import Listed, listed_artifact
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.migrate.limits import refuse_timed_disable
from hubbound.provider.adapter import Scope
from hubbound.store.changes_log import record_change
from hubbound.store.disabled import disabled_in, set_enabled
from hubbound.store.elsewhere import not_installed
from hubbound.store.snapshot import State
from hubbound.store.store import Store

_LONGEST_SECONDS = 3650 * 86400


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
    machine = machine or Machine.current()
    holding = _states_holding(machine, scope, name)
    states = _switchable(holding, name)
    if any(state.store.is_managed for state in holding):
        machine.listener.notify(f"{name} is in system scope too, and keeps running there")
    timing = {}
    if seconds is not None:
        timing["until"] = _end_of(seconds, states)
    for state in states:
        set_enabled(state.store, name, enabled=False, **timing)
        record_change(state.store, name, _version(state, name), "disable", **timing)
    return _rows(states, name)


def enable(
    name: str, *, scope: Scope | None = None, machine: Machine | None = None
) -> list[Listed]:
    """Undo `disable`."""
    holding = _states_holding(machine or Machine.current(), scope, name)
    states = _switchable(holding, name)
    for state in states:
        was_disabled = name in disabled_in(state.store)
        set_enabled(state.store, name, enabled=True)
        if was_disabled:
            record_change(state.store, name, _version(state, name), "enable")
    return _rows(states, name)


def _states_holding(machine: Machine, scope: Scope | None, name: str) -> list[State]:
    stores = Store.every(machine, scope)
    states = [State(store) for store in stores]
    holding = [state for state in states if name in state.receipts or name in state.damaged]
    if not holding:
        installed = [known for state in states for known in state.receipts]
        raise not_installed(name, stores, installed)
    return holding


def _switchable(holding: list[State], name: str) -> list[State]:
    """Those of the stores in which a user may switch an artifact. There must be one."""
    if own := [state for state in holding if not state.store.is_managed]:
        return own
    (system,) = holding
    message = f"{name} is in system scope, where a user cannot switch a hook off or on."
    command = f"hubbound config {name} --mode observe{system.store.flag}"
    raise HubBoundError(message, f"an administrator can run `{command}`.")


def _end_of(seconds: float, states: list[State]) -> float:
    """When a disable of some seconds ends, in seconds since 1970."""
    if not 0 < seconds <= _LONGEST_SECONDS:
        raise HubBoundError("that is no time to disable a hook for.", "give one such as 30m or 2d.")
    for state in states:
        refuse_timed_disable(state)
    return round(time.time() + seconds, 3)


def _rows(states: list[State], name: str) -> list[Listed]:
    return [listed_artifact(state, name, name in disabled_in(state.store)) for state in states]


def _version(state: State, name: str) -> str:
    receipt = state.receipts.get(name)
    return receipt.version if receipt else ""

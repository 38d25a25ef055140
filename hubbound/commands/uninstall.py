"""Uninstall artifacts."""

from collections.abc import Sequence

from hubbound.machine import Machine
from hubbound.plan.flags import Flags
from hubbound.plan.outcome import Outcome
from hubbound.plan.uninstalling import uninstall_from
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, load_adapters
from hubbound.store.store import Store


def uninstall(
    names: str | Sequence[str] = (),
    *,
    everything: bool = False,
    providers: Sequence[str] = (),
    scope: Scope = "project",
    dry_run: bool = False,
    force: bool = False,
    machine: Machine | None = None,
) -> Outcome:
    """Remove artifacts from the named providers, or else from all that hold them.

    Files that the user edited or added are kept, unless `force` is set.
    """
    machine = machine or Machine.current()
    store, adapters = Store(machine, scope), load_adapters(machine, scope)
    leaving = {adapter.name for adapter in choose(adapters, providers)}
    if isinstance(names, str):
        names = [names]
    flags = Flags(dry_run=dry_run, force=force)
    return uninstall_from(store, adapters, names, everything, leaving, flags)

"""Make the disk agree with the receipts and the settings file."""

from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.plan.checking import check_store
from hubbound.plan.flags import Flags
from hubbound.plan.outcome import Outcome
from hubbound.plan.syncing import sync_store
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.settings.file import named_settings
from hubbound.store.store import Store


def sync(
    *,
    scope: Scope = "project",
    check: bool = False,
    dry_run: bool = False,
    force: bool = False,
    yes: bool = False,
    config: str | Path | None = None,
    machine: Machine | None = None,
) -> Outcome:
    """Apply the scope's config.toml, and restore files, modes, registrations and packages.

    An edited file is drift that stays, unless `force` is set. With `check`, only report:
    against the file `config`, if one is given.
    """
    machine = machine or Machine.current()
    store, adapters = Store(machine, scope), load_adapters(machine, scope)
    if config is not None and not check:
        raise HubBoundError("another config file can only be checked against.", "add --check.")
    if check:
        other = None if config is None else named_settings(machine, config, store.base)
        return check_store(store, adapters, other)
    return sync_store(store, adapters, Flags(dry_run=dry_run, force=force, yes=yes))

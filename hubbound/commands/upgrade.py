"""Find and install newer versions, each from the source that its receipt names."""

from collections.abc import Sequence

from hubbound.machine import Machine
from hubbound.plan.flags import Flags
from hubbound.plan.outcome import Outcome
from hubbound.plan.upgrading import Outdated, outdated_in, upgrade_in
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.store.store import Store


def outdated(*, scope: Scope | None = None, machine: Machine | None = None) -> list[Outdated]:
    """Check every installed artifact against its source."""
    stores = Store.every(machine or Machine.current(), scope, only_own=True)
    return [row for store in stores for row in outdated_in(store)]


def upgrade(
    names: str | Sequence[str] = (),
    *,
    scope: Scope | None = None,
    dry_run: bool = False,
    force: bool = False,
    yes: bool = False,
    machine: Machine | None = None,
) -> list[Outcome]:
    """Upgrade the named artifacts, or all, within their constraints. One outcome for each store."""
    machine = machine or Machine.current()
    if isinstance(names, str):
        names = [names]
    flags = Flags(dry_run=dry_run, force=force, yes=yes)
    stores = Store.every(machine, scope, only_own=True)
    return list(upgrade_in(stores, load_adapters(machine, scope), names, flags))

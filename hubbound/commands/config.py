"""Show and change the options and mode of an installed artifact."""

from collections.abc import Sequence

from hubbound.artifact.manifest import Mode
from hubbound.machine import Machine
from hubbound.plan.configuring import Configured, configuration, configure, holder_of
from hubbound.plan.options import Options, adjustment_for
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.store.store import Store


def config(
    name: str,
    options: Options = (),
    *,
    unset: Sequence[str] = (),
    mode: Mode | None = None,
    scope: Scope | None = None,
    dry_run: bool = False,
    machine: Machine | None = None,
) -> Configured:
    """Make any changes that are given, and return what is then in force.

    `options` are values by key, or words such as `deny+=infra/**`. Without `scope`, it is the
    first of project, local, user and system that holds the artifact.
    """
    machine = machine or Machine.current()
    adjustment = adjustment_for(options, unset, mode)
    state = holder_of(Store.every(machine, scope), name)
    if not adjustment:
        return configuration(state, name)
    adapters = load_adapters(machine, state.store.scope)
    return configure(state.store, adapters, name, adjustment, dry_run)

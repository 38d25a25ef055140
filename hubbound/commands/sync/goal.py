"""What `sync` wants a store to hold."""

from collections.abc import Mapping

from hubbound.commands.install.goal import Request, install_goal
from hubbound.plan.goal import Goal, settled
from hubbound.plan.options import as_listed
from hubbound.plan.providers import Adapters
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import Installed, State


def sync_goal(
    state: State,
    adapters: Adapters,
    restored: Mapping[str, Installed],
    found: Mapping[str, Fetched],
    request: Request,
    force: bool,
) -> Goal:
    """What the receipts and the settings file say, with the bytes that were fetched for that."""
    wanted = settled(state)
    for name, item in restored.items():
        if name in wanted and wanted[name].receipt == item.receipt:
            wanted[name] = item
    for name in wanted.keys() & state.settings.hooks.keys() - found.keys():
        receipt = as_listed(state, adapters, wanted[name].receipt, state.settings)
        wanted[name] = Installed(receipt, wanted[name].files)
    installing = install_goal(state, adapters, found, request, force)
    for name in installing.touched:
        wanted[name] = installing.wanted[name]
    return Goal(wanted, list(wanted), force, is_about_all=True, found=found, asked=installing.asked)

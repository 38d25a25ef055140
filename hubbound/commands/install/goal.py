"""What an install wants a store to hold."""

from collections.abc import Collection, Mapping

import msgspec

from hubbound.plan.goal import Goal
from hubbound.plan.options import Adjustment, tuned
from hubbound.plan.providers import Adapters, able_providers, holders_of, listed_providers
from hubbound.source.origin import Fetched
from hubbound.store.receipt import receipt_for
from hubbound.store.snapshot import Installed, State


class Request(msgspec.Struct, frozen=True):
    """What is asked for some fetched artifacts."""

    #: The providers that the user named, and those to take where nothing names any.
    named: Collection[str] = ()
    detected: Collection[str] = ()
    adjustment: Adjustment = Adjustment()
    #: The settings file follows the request. An upgrade and a sync follow the file instead.
    is_listed: bool = False


def install_goal(
    state: State,
    adapters: Adapters,
    found: Mapping[str, Fetched],
    request: Request,
    force: bool,
) -> Goal:
    """Put artifacts in, for the providers that are asked for and those that already hold them."""
    wanted = state.installed()
    asked = {}
    touched = []
    for name, item in found.items():
        asked[name] = sorted(_asked(state, adapters, name, request))
        holders = able_providers(state, adapters, asked[name], item.artifact.manifest.hooks)
        receipt = tuned(
            state, receipt_for(item, holders), _part_for(name, found, request.adjustment)
        )
        if holders:
            wanted[name] = Installed(receipt, item.artifact.files)
            touched.append(name)
    concerned = holders_of(state, found).union(*asked.values())
    return Goal(
        wanted,
        touched,
        force,
        concerned,
        found=found,
        asked=asked,
        listed=touched if request.is_listed else (),
        is_tuning=bool(request.adjustment),
        names_providers=bool(request.named),
    )


def _asked(state: State, adapters: Adapters, name: str, request: Request) -> set[str]:
    """A settings file's providers come before the holders, and keep out those merely detected."""
    if listed := listed_providers(state, adapters, name):
        return {*listed, *request.named}
    holders = holders_of(state, [name])
    if holders and not request.is_listed:
        return holders.union(request.named)
    return holders.union(request.named or request.detected)


def _part_for(name: str, found: Mapping[str, Fetched], adjustment: Adjustment) -> Adjustment:
    """With several artifacts, a key is for those that declare it."""
    declared = {key for item in found.values() for key in item.artifact.manifest.options}
    return adjustment.without(declared - found[name].artifact.manifest.options.keys())

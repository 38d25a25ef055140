"""What an install wants a store to hold."""

from collections.abc import Collection, Mapping

import msgspec

from hubbound.plan.goal import Goal
from hubbound.plan.options import Adjustment, with_options
from hubbound.plan.providers import (
    Adapters,
    able_providers,
    listed_providers,
    providers_holding,
    served_providers,
)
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
    updates_settings: bool = False
    #: The artifacts that an upgrade moves to another tag, and whose tables must name it.
    retagged: Collection[str] = ()


def install_goal(
    state: State,
    adapters: Adapters,
    fetched: Mapping[str, Fetched],
    request: Request,
    force: bool,
) -> Goal:
    """Put artifacts in, for the providers that are asked for and those that already hold them.

    An artifact that none of those can run is skipped.
    """
    wanted = state.installed()
    asked = {}
    touched = []
    for name, item in fetched.items():
        asked[name] = sorted(_asked_providers(state, adapters, name, request))
        hooks = item.artifact.manifest.hooks
        providers = able_providers(adapters, state.store.scope, asked[name], hooks)
        adjustment = request.adjustment.part_for(item, among=fetched.values())
        receipt = with_options(state, receipt_for(item, providers), adjustment)
        if providers:
            wanted[name] = Installed(receipt, item.artifact.files)
            touched.append(name)
    return Goal(
        wanted,
        touched,
        force=force,
        providers=providers_holding(state, fetched).union(*asked.values()),
        fetched=fetched,
        asked_providers=asked,
        listed=[name for name in touched if request.updates_settings or name in request.retagged],
        sets_options=bool(request.adjustment),
        names_providers=bool(request.named),
    )


def _asked_providers(state: State, adapters: Adapters, name: str, request: Request) -> set[str]:
    """The providers to put an artifact in. Where the settings file lists some, none is detected."""
    if listed := listed_providers(state, adapters, name):
        return {*listed, *request.named}
    holding = providers_holding(state, [name])
    if holding and not request.updates_settings:
        return holding.union(request.named)
    if name in state.settings.rules:
        return served_providers(state, adapters) or set(request.detected)
    return holding.union(request.named or request.detected)

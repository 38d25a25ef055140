"""Find an artifact in the scopes that a command was not about."""

import os
from pathlib import Path

from hubbound.errors import HubBoundError, suggest
from hubbound.provider.adapter import Scope
from hubbound.runtime.contract import RECEIPT
from hubbound.store.store import Store


def other_scopes(name: str, stores: list[Store]) -> list[Scope]:
    """The scopes besides these stores' that hold a name."""
    own = {store.scope for store in stores}
    try:
        others = [other for other in Store.every(stores[0].machine) if other.scope not in own]
    except HubBoundError:  # a project that is refused has no say in the user's scope
        return []
    receipt = f"hooks/{name}/{RECEIPT}"
    return [other.scope for other in others if os.path.exists(other.path / receipt)]


def not_installed(name: str, stores: list[Store], known: list[str]) -> HubBoundError:
    """The error for a name that none of some stores holds."""
    hint = suggest(name, known) or "see `hubbound list`."
    if elsewhere := other_scopes(name, stores):
        hint = f"it is in {elsewhere[0]} scope: add --scope {elsewhere[0]}."
    elif main := _main_checkout_with(name, stores):
        hint = f"it is installed in the main checkout: run this in {main}."
    if len(stores) == 1:
        return HubBoundError(f"{name} is not installed in {stores[0].scope} scope.", hint)
    return HubBoundError(f"{name} is not installed.", hint)


def _main_checkout_with(name: str, stores: list[Store]) -> Path | None:
    for store in stores:
        main = store.place.main
        if main and os.path.exists(main / store.key_of(store.path) / "hooks" / name / RECEIPT):
            return main
    return None

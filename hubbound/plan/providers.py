"""The providers that hold an artifact, that are listed for it, or that can run it."""

from collections.abc import Iterable, Mapping

from hubbound.artifact.manifest import Hook
from hubbound.provider.adapter import Adapter, Scope
from hubbound.provider.catalog import choose
from hubbound.provider.status import why_skipped
from hubbound.settings.file import SettingsFile
from hubbound.store.snapshot import State

Adapters = Mapping[str, Adapter]


def providers_holding(state: State, names: Iterable[str]) -> set[str]:
    """The providers that hold any of some artifacts. For a damaged one, its route says which."""
    providers: set[str] = set()
    for name in names:
        if name in state.receipts:
            providers.update(state.receipts[name].providers)
        elif name in state.damaged and name in state.old_routes:
            providers.update(state.old_routes[name].providers)
    return providers


def listed_providers(
    state: State, adapters: Adapters, name: str, file: SettingsFile | None = None
) -> list[str]:
    """The providers that a settings file gives an artifact, if any."""
    file = file or state.settings
    if name not in file.hooks:
        return []
    given = file.hooks[name].providers
    # A provider that this HubBound does not know keeps what a teammate gave it.
    unknown = providers_holding(state, [name]).intersection(given) - adapters.keys()
    others = [provider for provider in given if provider not in unknown]
    with file.blamed(f"{file.table_of(name)}.providers"):
        known = {adapter.name for adapter in choose(adapters, others)}
    return sorted(known | unknown)


def served_providers(state: State, adapters: Adapters) -> set[str]:
    """The providers that a store has hooks in, or whose artifacts its settings file lists."""
    artifacts = state.settings.hooks.keys() - state.settings.rules.keys()
    listed = [listed_providers(state, adapters, name) for name in artifacts]
    return providers_holding(state, state.receipts).union(*listed)


def able_providers(
    adapters: Adapters, scope: Scope, providers: list[str], hooks: list[Hook]
) -> list[str]:
    """Those of the providers that can run at least one of the hooks."""
    return [name for name in providers if _can_run_any(adapters.get(name), scope, hooks)]


def _can_run_any(adapter: Adapter | None, scope: Scope, hooks: list[Hook]) -> bool:
    if adapter is None:  # only a teammate's HubBound can tell
        return True
    return not all(why_skipped(adapter, scope, hook) for hook in hooks)

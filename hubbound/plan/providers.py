"""Which providers hold an artifact, are listed for it, or can take it."""

from collections.abc import Iterable, Mapping

from hubbound.artifact.manifest import Hook
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import choose
from hubbound.provider.status import why_skipped
from hubbound.settings.file import SettingsFile
from hubbound.store.snapshot import State

Adapters = Mapping[str, Adapter]


def holders_of(state: State, names: Iterable[str]) -> set[str]:
    """The providers that hold some artifacts. For a damaged one, its route says."""
    holders: set[str] = set()
    for name in names:
        if name in state.receipts:
            holders.update(state.receipts[name].providers)
        elif name in state.damaged and name in state.old_routes:
            holders.update(state.old_routes[name].providers)
    return holders


def listed_providers(
    state: State, adapters: Adapters, name: str, file: SettingsFile | None = None
) -> list[str]:
    """The providers that a settings file gives an artifact, if any."""
    file = file or state.settings
    if name not in file.hooks:
        return []
    given = file.hooks[name].providers
    # A provider that this HubBound does not know keeps what a teammate gave it.
    foreign = holders_of(state, [name]).intersection(given) - adapters.keys()
    with file.blamed(f"hooks.{name}.providers"):
        known = choose(adapters, [each for each in given if each not in foreign])
    return sorted(foreign.union(adapter.name for adapter in known))


def able_providers(
    state: State, adapters: Adapters, asked: list[str], hooks: list[Hook]
) -> list[str]:
    """Those of some providers that can run any of some hooks."""
    able = []
    for provider in asked:
        adapter = adapters.get(provider)
        if not adapter or not all(why_skipped(adapter, state.store.scope, h) for h in hooks):
            able.append(provider)
    return able

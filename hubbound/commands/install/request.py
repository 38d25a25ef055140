"""Turn what an install names into artifacts and providers."""

from collections.abc import Collection, Iterable, Sequence

from hubbound.errors import HubBoundError
from hubbound.plan.options import Adjustment
from hubbound.plan.providers import Adapters, listed_providers
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, is_in_use
from hubbound.source.origin import Fetched
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State


def fetch_sources(
    state: State,
    given: Iterable[str],
    registry: str,
    providers: Collection[str],
    adjustment: Adjustment,
) -> dict[str, Fetched]:
    """The artifacts at some sources, by name. `providers` are those that the user named."""
    tied = {name: receipt.source for name, receipt in state.receipts.items()}
    found: dict[str, Fetched] = {}
    for source in given:
        item = state.sources.fetch(source, registry, tied)
        name = item.artifact.manifest.name
        if found.setdefault(name, item).digest != item.digest:
            message = f"two of the sources are both called {name}."
            raise HubBoundError(message, "install one of them.")
    for name, item in found.items():
        old = state.receipts.get(name)
        if not item.constraint and _is_held_by_its_table(state, name, item):
            from hubbound.source.entries import Entries

            found[name] = Entries(state.settings, state.sources).fetch(name, item.origin)
        elif old and _only_adjusts(item, old, providers, adjustment):
            found[name] = state.sources.again(name, old.source, old.constraint)
    return found


def named_providers(adapters: Adapters, given: Sequence[str], scope: Scope | None) -> list[str]:
    """The providers that the user named. `all` passes over those that lack `scope`."""
    words = [given] if isinstance(given, str) else given
    names = [name.strip().lower() for word in words for name in word.split(",")]
    chosen = choose(adapters, names)
    return [each.name for each in chosen if each.name in names or not scope or scope in each.scopes]


def detected(
    state: State, adapters: Adapters, names: Collection[str], scope: Scope | None = None
) -> list[str]:
    """The agents in use, passing over those that lack `scope`.

    There may be none only if every artifact has its providers already.
    """
    machine = state.store.machine
    found = [name for name, adapter in adapters.items() if is_in_use(adapter, machine)]
    if scope:
        found = [name for name in found if scope in adapters[name].scopes] or found
    new = [name for name in names if name not in state.receipts]
    if not found and not all(listed_providers(state, adapters, name) for name in new):
        raise HubBoundError(
            "no agent was found on this machine or in this project.",
            "name one with --provider, or as providers under [hooks.NAME] in "
            f"{state.settings.name}: {', '.join(adapters)}.",
        )
    return found


def _is_held_by_its_table(state: State, name: str, item: Fetched) -> bool:
    """A constraint in a settings file outlasts an install that gives none.

    In the user's own file, one that only repeats the receipt's does not: an install put it there.
    """
    entry = state.settings.hooks.get(name)
    if entry is None or not entry.constraint:
        return False
    old = state.receipts.get(name)
    if state.settings.is_own and old and old.constraint == entry.constraint:
        return False
    from hubbound.source.entries import Entries

    return Entries(state.settings, state.sources).is_from(name, item.origin)


def _only_adjusts(
    item: Fetched, old: Receipt, providers: Collection[str], adjustment: Adjustment
) -> bool:
    """Adding a provider or an option by the bare name must not lift the constraint."""
    is_bare_name = item.origin.kind == "registry" and not item.constraint
    if not is_bare_name or item.origin != old.source or not old.constraint:
        return False
    return bool(adjustment) or not set(providers) <= set(old.providers)

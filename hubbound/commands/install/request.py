"""Turn what an install names into artifacts and providers."""

from collections.abc import Collection, Iterable, Sequence

from hubbound.errors import HubBoundError
from hubbound.plan.options import Adjustment
from hubbound.plan.providers import Adapters, listed_providers, served_providers
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, is_in_use
from hubbound.source.origin import Fetched
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State


def fetch_sources(
    state: State,
    sources: Collection[str],
    registry: str,
    providers: Collection[str],
    adjustment: Adjustment,
) -> dict[str, Fetched]:
    """The artifacts at some sources, by name. `providers` are those that the user named."""
    origins = state.origins()
    _refuse_rules(state, sources)
    items = (state.sources.fetch(source, registry, origins) for source in sources)
    fetched = by_name(items, hint="install one of them.")
    _refuse_rules(state, fetched)
    for name, item in fetched.items():
        old = state.receipts.get(name)
        if constrained := _within_listed_constraint(state, name, item):
            fetched[name] = constrained
        elif old and _only_adjusts(item, old, providers, adjustment):
            fetched[name] = state.sources.again(name, old.source, old.constraint)
    return fetched


def _refuse_rules(state: State, names: Iterable[str]) -> None:
    for name in state.settings.rules.keys() & names:
        raise HubBoundError(
            f"{state.settings.place(f'rules.{name}')}: {name} is the name of a rule.",
            f"to change the rule, edit it and {state.store.run_sync}. "
            "To install an artifact of that name, rename the rule first.",
        )


def by_name(items: Iterable[Fetched], hint: str) -> dict[str, Fetched]:
    """Some artifacts by their names. Two different ones with one name are refused."""
    named: dict[str, Fetched] = {}
    for item in items:
        name = item.artifact.manifest.name
        first = named.setdefault(name, item)
        if first.digest != item.digest:
            raise HubBoundError(f"two of the sources are both called {name}.", hint)
    return named


def _within_listed_constraint(state: State, name: str, item: Fetched) -> Fetched | None:
    """The version that the settings file allows, if the install itself gives no constraint."""
    if item.constraint or not _has_lasting_constraint(state, name):
        return None
    from hubbound.source.entries import Entries

    entries = Entries(state.settings, state.sources)
    if not entries.is_from(name, item.origin):
        return None
    return entries.fetch(name, item.origin)


def _has_lasting_constraint(state: State, name: str) -> bool:
    """Whether the settings file has a constraint that outlasts an install without one.

    In the user's own file, one that only repeats the receipt's does not: an install put it there.
    """
    entry = state.settings.hooks.get(name)
    if entry is None or not entry.constraint:
        return False
    old = state.receipts.get(name)
    repeats_receipt = old is not None and old.constraint == entry.constraint
    return not (state.settings.is_own and repeats_receipt)


def _only_adjusts(
    item: Fetched, old: Receipt, providers: Collection[str], adjustment: Adjustment
) -> bool:
    """Whether a bare name only adds a provider or an option. That must not lift a constraint."""
    is_bare_name = item.origin.kind == "registry" and not item.constraint
    if not is_bare_name or item.origin != old.source or not old.constraint:
        return False
    adds_provider = any(provider not in old.providers for provider in providers)
    return adds_provider or bool(adjustment)


def named_providers(adapters: Adapters, given: Sequence[str], scope: Scope | None) -> list[str]:
    """The providers that the user named. `all` passes over those that lack `scope`."""
    words = [given] if isinstance(given, str) else given
    names = [name.strip().lower() for word in words for name in word.split(",")]
    chosen = []
    for adapter in choose(adapters, names):
        has_scope = not scope or scope in adapter.scopes
        if has_scope or adapter.name in names:
            chosen.append(adapter.name)
    return chosen


def detected_providers(
    state: State, adapters: Adapters, names: Collection[str], scope: Scope | None = None
) -> list[str]:
    """The agents in use. Those that lack `scope` are passed over, unless all do."""
    machine = state.store.machine
    in_use = [name for name, adapter in adapters.items() if is_in_use(adapter, machine)]
    if not in_use:
        _require_known_providers(state, adapters, names)
    with_scope = [name for name in in_use if scope in adapters[name].scopes]
    return with_scope or in_use


def _require_known_providers(state: State, adapters: Adapters, names: Collection[str]) -> None:
    """Refuse an artifact whose providers neither its receipt nor the settings file gives."""
    for name in names:
        group = "rules" if name in state.settings.rules else "hooks"
        if group == "rules" and served_providers(state, adapters):
            continue
        if name not in state.receipts and not listed_providers(state, adapters, name):
            raise HubBoundError(
                "no agent was found on this machine or in this project.",
                f"name one with --provider, or as providers under [{group}.NAME] in "
                f"{state.settings.name}: {', '.join(adapters)}.",
            )

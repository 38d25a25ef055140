"""Uninstall artifacts."""

import os
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from hubbound.api.results import ArtifactOutcome, Outcome, outcome_of
from hubbound.errors import HubBoundError, suggest
from hubbound.install.apply import change
from hubbound.install.plan import Goal
from hubbound.install.state import Installed, State
from hubbound.install.store import Store
from hubbound.install.switches import set_enabled
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, load_adapters
from hubbound.runtime.routes import RECEIPT


def uninstall(
    names: str | Sequence[str] = (),
    *,
    everything: bool = False,
    providers: Sequence[str] = (),
    scope: Scope = "project",
    dry_run: bool = False,
    force: bool = False,
    machine: Machine | None = None,
) -> Outcome:
    """Remove artifacts from the named providers, or else from all that hold them.

    Files that the user edited or added are kept, unless `force` is set.
    """
    machine = machine or Machine.current()
    store, adapters = Store.of(machine, scope), load_adapters(machine)
    leaving = {adapter.name for adapter in choose(adapters, providers)}
    given = [names] if isinstance(names, str) else list(dict.fromkeys(names))

    def staying(state: State) -> dict[str, list[str]]:
        return _providers_left(state, _names(state, given, everything, force), leaving, everything)

    def goal(state: State) -> Goal:
        left, wanted = staying(state), state.installed()
        for name in left.keys() & wanted.keys():
            item = wanted.pop(name)
            if left[name]:
                wanted[name] = Installed(replace(item.receipt, providers=left[name]), item.files)
        # With no receipt to go by, any config may hold registrations.
        is_known = not everything and left.keys() <= state.receipts.keys()
        return Goal(
            wanted, left, force, providers=leaving or (_holders(state, left) if is_known else None)
        )

    plan = change(store, adapters, goal, lambda _: not dry_run)
    left = staying(plan.state)
    gone = [name for name, rest in left.items() if not rest]
    for name in [] if dry_run else gone:
        set_enabled(store, name, True)
    unknown = sorted(_holders(plan.state, gone) - adapters.keys())
    notes = [f"{name} is not known to this HubBound, so its registrations stay" for name in unknown]
    notes += [
        f"{name} is also installed in {other} scope"
        for name in left
        for other in _other_scopes(name, [store])
    ]
    artifacts = [_outcome(plan.state, name, rest) for name, rest in left.items()]
    return replace(outcome_of(plan, dry_run, notes), artifacts=artifacts)


def _names(state: State, given: list[str], everything: bool, force: bool) -> list[str]:
    kept_earlier = state.names_in("hooks") if force else []
    known = sorted({*state.receipts, *state.damaged, *state.journal.files, *kept_earlier})
    # A crash at the very end of an uninstall leaves only folders, which a rerun removes.
    is_empty = state.is_folder("") and not state.listing("")
    is_remnant = is_empty or (state.was_interrupted and not state.journal.files)
    for name in given:
        if name not in known and not is_remnant:
            raise not_installed(name, [state.store], known)
    return [name for name in known if everything or name in given]


def _providers_left(
    state: State, names: list[str], leaving: set[str], everything: bool
) -> dict[str, list[str]]:
    """For each artifact that is affected, the providers that keep it."""
    left = {}
    for name in names:
        held = _holders(state, [name])
        if not leaving or held & leaving:
            left[name] = sorted(held - leaving) if leaving else []
        elif not everything:
            holders = ", ".join(sorted(held)) or "unknown: its receipt is damaged"
            message = f"{name} is not installed for {', '.join(sorted(leaving))}."
            raise HubBoundError(message, f"its providers are {holders}.")
    return left


def _holders(state: State, names: Iterable[str]) -> set[str]:
    return {p for name in names if name in state.receipts for p in state.receipts[name].providers}


def _outcome(state: State, name: str, providers: list[str]) -> ArtifactOutcome:
    version = state.receipts[name].version if name in state.receipts else ""
    path = state.store.machine.show(state.store.path / "hooks" / name)
    return ArtifactOutcome(name, version, path, providers)


def _other_scopes(name: str, stores: list[Store]) -> list[Scope]:
    """The scopes besides these stores' that hold a name."""
    try:
        others = [other for other in Store.every(stores[0].machine) if other not in stores]
    except HubBoundError:  # a project that is refused has no say in the user's scope
        return []
    return [
        other.scope for other in others if os.path.exists(f"{other.path}/hooks/{name}/{RECEIPT}")
    ]


def not_installed(name: str, stores: list[Store], known: list[str]) -> HubBoundError:
    """The error for a name that none of some stores holds."""
    elsewhere = _other_scopes(name, stores)
    hint = (
        f"it is in {elsewhere[0]} scope: add --scope {elsewhere[0]}."
        if elsewhere
        else suggest(name, known)
    )
    where = f" in {stores[0].scope} scope" if len(stores) == 1 else ""
    return HubBoundError(f"{name} is not installed{where}.", hint or "see `hubbound list`.")

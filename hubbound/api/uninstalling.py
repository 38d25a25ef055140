"""Uninstall artifacts."""

from collections.abc import Sequence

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
    outcomes: list[ArtifactOutcome] = []

    def goal(state: State) -> Goal:
        wanted, gone = state.installed(), []
        outcomes.clear()
        for name in _names(state, given, everything, force):
            receipt = wanted[name].receipt if name in wanted else None
            staying = (
                [p for p in receipt.providers if p not in leaving] if receipt and leaving else []
            )
            if leaving and (receipt is None or staying == receipt.providers):
                if everything:
                    continue
                holders = ", ".join(staying) or "unknown: its receipt is damaged"
                message = f"{name} is not installed for {', '.join(sorted(leaving))}."
                raise HubBoundError(message, f"its providers are {holders}.")
            if receipt and staying:
                wanted[name] = Installed(replace(receipt, providers=staying), wanted[name].files)
            else:
                wanted.pop(name, None)
            gone.append(name)
            path = machine.show(store.path / "hooks" / name)
            outcomes.append(
                ArtifactOutcome(name, receipt.version if receipt else "", path, staying)
            )
        receipts = [state.receipts.get(name) for name in gone]
        is_known = not everything and all(receipts)
        held = (
            {p for receipt in receipts if receipt for p in receipt.providers} if is_known else None
        )
        return Goal(wanted, gone, force, providers=leaving or held)

    plan = change(store, adapters, goal, lambda _: not dry_run)
    held = {
        p
        for o in outcomes
        if (r := plan.state.receipts.get(o.name)) and not o.providers
        for p in r.providers
    }
    notes = [
        f"{p} is not known to this HubBound, so its registrations stay"
        for p in sorted(held - adapters.keys())
    ]
    for other in Store.every(machine):
        notes += [
            f"{outcome.name} is also installed in {other.scope} scope"
            for outcome in outcomes
            if other.scope != scope and (other.path / "hooks" / outcome.name / RECEIPT).exists()
        ]
    for outcome in outcomes:
        if not outcome.providers and not dry_run:
            set_enabled(store, outcome.name, True)
    return replace(outcome_of(plan, dry_run, notes), artifacts=outcomes)


def _names(state: State, given: list[str], everything: bool, force: bool) -> list[str]:
    kept_earlier = state.names_in("hooks") if force else []
    known = sorted({*state.receipts, *state.damaged, *state.journal.files, *kept_earlier})
    if everything:
        return known
    # A crash at the very end of an uninstall leaves only folders, which a rerun removes.
    is_empty = state.is_folder("") and not state.listing("")
    is_remnant = is_empty or (state.was_interrupted and not state.journal.files)
    for name in given:
        if name not in known and not is_remnant:
            raise not_installed(name, [state.store], known)
    return given


def not_installed(name: str, stores: list[Store], known: list[str]) -> HubBoundError:
    """The error for a name that none of some stores holds."""
    scopes = [store.scope for store in stores]
    others = [other for other in Store.every(stores[0].machine) if other.scope not in scopes]
    holder = next((other for other in others if name in State(other).receipts), None)
    hint = (
        f"it is in {holder.scope} scope: add --scope {holder.scope}."
        if holder
        else suggest(name, known)
    )
    where = f" in {scopes[0]} scope" if len(scopes) == 1 else ""
    return HubBoundError(f"{name} is not installed{where}.", hint or "see `hubbound list`.")

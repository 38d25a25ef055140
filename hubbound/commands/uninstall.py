"""Uninstall artifacts."""

from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from hubbound.commands.install.refusals import Flags
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.plan import refusals
from hubbound.plan.apply import commit
from hubbound.plan.goal import Goal
from hubbound.plan.outcome import ArtifactOutcome, Outcome, outcome_of
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters, holders_of
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, load_adapters
from hubbound.store.disabled import set_enabled
from hubbound.store.elsewhere import not_installed, other_scopes
from hubbound.store.snapshot import Installed, State
from hubbound.store.store import Store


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
    store, adapters = Store(machine, scope), load_adapters(machine, scope)
    leaving = {adapter.name for adapter in choose(adapters, providers)}
    if isinstance(names, str):
        names = [names]
    flags = Flags(dry_run=dry_run, force=force)
    return uninstall_from(store, adapters, names, everything, leaving, flags)


def uninstall_goal(
    state: State, names: Collection[str], everything: bool, leaving: set[str], force: bool
) -> Goal:
    """Take the named artifacts, or every one, out of the providers `leaving`, or out of all."""
    wanted = state.installed()
    touched = []
    for name in _named(state, names, everything, force):
        held = holders_of(state, [name])
        if leaving and name in state.damaged and held - leaving:
            message = f"the receipt of {name} is damaged: {state.damaged[name]}."
            raise HubBoundError(message, "restore it, or uninstall it from all its providers.")
        if leaving and not held & leaving:
            if everything:
                continue
            holders = ", ".join(sorted(held)) or "unknown: its receipt is damaged"
            message = f"{name} is not installed for {', '.join(sorted(leaving))}."
            raise HubBoundError(message, f"its providers are {holders}.")
        touched.append(name)
        item = wanted.pop(name, None)
        if item and leaving and held - leaving:
            receipt = replace(item.receipt, providers=sorted(held - leaving))
            wanted[name] = Installed(receipt, item.files)
    goal = Goal(wanted, touched, force, listed=touched, leaving=frozenset(leaving))
    if leaving:
        return replace(goal, providers=leaving)
    if everything or not state.receipts.keys() >= {*touched}:
        # With no receipt to go by, any config may hold registrations.
        return replace(goal, is_about_all=everything)
    return replace(goal, providers=holders_of(state, touched))


def _named(state: State, given: Collection[str], everything: bool, force: bool) -> list[str]:
    known = {*state.receipts, *state.damaged, *state.journal.files, *state.settings.hooks}
    if force:
        # These hold the files that an earlier uninstall kept.
        known.update(name for name in state.names_in("hooks") if state.is_folder(f"hooks/{name}"))
    # A crash at the very end of an uninstall leaves only folders, which a rerun removes.
    is_empty = state.is_folder("") and not state.listing("")
    is_remnant = is_empty or (state.was_interrupted and not state.journal.files)
    for name in given:
        if name not in known and not is_remnant:
            raise not_installed(name, [state.store], sorted(known))
    return sorted(name for name in known if everything or name in given)


def uninstall_from(
    store: Store,
    adapters: Adapters,
    names: Collection[str],
    everything: bool,
    leaving: set[str],
    flags: Flags,
) -> Outcome:
    """Take the named artifacts, or every one, out of the providers `leaving`, or out of all."""
    goal_for = partial(
        uninstall_goal, names=names, everything=everything, leaving=leaving, force=flags.force
    )
    plan = commit(store, adapters, goal_for, partial(_may_go_ahead, flags=flags))
    gone = [name for name in plan.goal.touched if name not in plan.goal.wanted]
    if not flags.dry_run:
        for name in gone:
            set_enabled(store, name, True)
    notes = []
    for provider in sorted(holders_of(plan.state, gone) - adapters.keys()):
        notes.append(f"{provider} is not known to this HubBound, so its registrations stay")
    for name in plan.goal.touched:
        for scope in other_scopes(name, [store]):
            notes.append(f"{name} is also installed in {scope} scope")
    artifacts = [_artifact_outcome(plan, name) for name in plan.goal.touched]
    return replace(outcome_of(plan, flags.dry_run, notes), artifacts=artifacts)


def _may_go_ahead(plan: Plan, flags: Flags) -> bool:
    refusals.refuse_blindness(plan)
    return refusals.unless_dry_run(plan, flags.dry_run)


def _artifact_outcome(plan: Plan, name: str) -> ArtifactOutcome:
    outcome = ArtifactOutcome(name, "", plan.state.store.show(f"hooks/{name}"), [])
    if old := plan.state.receipts.get(name):
        outcome = replace(outcome, version=old.version)
    if left := plan.goal.wanted.get(name):
        outcome = replace(outcome, providers=left.receipt.providers)
    return outcome

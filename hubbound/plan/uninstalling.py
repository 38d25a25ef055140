"""Take artifacts out of a store."""

from collections.abc import Collection
from functools import partial

from msgspec.structs import replace

from hubbound.plan import refusals
from hubbound.plan.apply import commit
from hubbound.plan.flags import Flags
from hubbound.plan.goal import uninstall_goal
from hubbound.plan.holders import Adapters, holders_of
from hubbound.plan.outcome import ArtifactOutcome, Outcome, outcome_of
from hubbound.plan.plan import Plan
from hubbound.store.disabled import set_enabled
from hubbound.store.elsewhere import other_scopes
from hubbound.store.store import Store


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

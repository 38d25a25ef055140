"""`hubbound uninstall`: take artifacts out of a store, or out of some of their providers."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.plan.apply import commit
from hubbound.plan.goal import Goal
from hubbound.plan.outcome import ArtifactOutcome, Outcome, outcome_of
from hubbound.plan.plan import Plan
from hubbound.plan.providers import providers_holding
from hubbound.plan.refusals import refuse_unreadable, unless_dry_run
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, load_adapters
from hubbound.store.disabled import set_enabled
from hubbound.store.elsewhere import not_installed, other_scopes
from hubbound.store.snapshot import State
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
    store = Store(machine, scope)
    adapters = load_adapters(machine, scope)
    leaving = frozenset(adapter.name for adapter in choose(adapters, providers))
    if isinstance(names, str):
        names = [names]
    goal_for = partial(_goal, given=names, everything=everything, leaving=leaving, force=force)
    may_go_ahead = partial(_may_go_ahead, dry_run=dry_run)
    plan = commit(store, adapters, goal_for, may_go_ahead, dry_run)
    if not dry_run:
        for name in _removed(plan):
            set_enabled(store, name, enabled=True)
    return _outcome(plan, dry_run)


def _goal(
    state: State, given: Collection[str], everything: bool, leaving: frozenset[str], force: bool
) -> Goal:
    known = _known_names(state, force)
    _refuse_unknown(state, given, known)
    names = [name for name in known if everything or name in given]
    if leaving:
        goal = _leaving_goal(state, names, everything, leaving, force)
    else:
        goal = _removal_goal(state, names, everything, force)
    return replace(goal, uninstalls=True)


def _known_names(state: State, force: bool) -> list[str]:
    known = {*state.receipts, *state.damaged, *state.journal.files, *state.settings.hooks}
    if force:
        # These hold the files that an earlier uninstall kept.
        known.update(name for name in state.names_in("hooks") if state.is_folder(f"hooks/{name}"))
    return sorted(known)


def _refuse_unknown(state: State, given: Collection[str], known: list[str]) -> None:
    if _is_nearly_removed(state):
        return
    for name in given:
        if name not in known:
            raise not_installed(name, [state.store], known)


def _is_nearly_removed(state: State) -> bool:
    """Whether a crash at the very end of an uninstall left only folders, for a rerun to remove."""
    is_empty = state.is_folder("") and not state.listing("")
    return is_empty or (state.was_interrupted and not state.journal.files)


def _removal_goal(state: State, names: list[str], everything: bool, force: bool) -> Goal:
    """Take some artifacts out of all their providers."""
    wanted = {name: item for name, item in state.installed().items() if name not in names}
    goal = Goal(wanted, touched=names, force=force, listed=names, is_about_all=everything)
    if everything or any(name not in state.receipts for name in names):
        return goal  # with no receipt to go by, any config may hold registrations
    return replace(goal, providers=providers_holding(state, names))


def _leaving_goal(
    state: State, names: list[str], everything: bool, leaving: frozenset[str], force: bool
) -> Goal:
    """Take some artifacts out of the providers in `leaving`. One that then has none is removed."""
    wanted = state.installed()
    touched = []
    for name in names:
        holding = providers_holding(state, [name])
        remaining = sorted(holding - leaving)
        if remaining and name in state.damaged:
            raise _needs_its_receipt(state, name)
        if holding.isdisjoint(leaving):
            if everything:
                continue
            raise _not_installed_for(name, leaving, holding)
        touched.append(name)
        item = wanted.pop(name, None)
        if item and remaining:
            wanted[name] = replace(item, receipt=replace(item.receipt, providers=remaining))
    return Goal(wanted, touched, force=force, providers=leaving, listed=touched, leaving=leaving)


def _needs_its_receipt(state: State, name: str) -> HubBoundError:
    message = f"the receipt of {name} is damaged: {state.damaged[name]}."
    return HubBoundError(message, "restore it, or uninstall it from all its providers.")


def _not_installed_for(name: str, leaving: frozenset[str], holding: set[str]) -> HubBoundError:
    message = f"{name} is not installed for {', '.join(sorted(leaving))}."
    providers = ", ".join(sorted(holding)) or "unknown: its receipt is damaged"
    return HubBoundError(message, f"its providers are {providers}.")


def _may_go_ahead(plan: Plan, dry_run: bool) -> bool:
    refuse_unreadable(plan)
    return unless_dry_run(plan, dry_run)


def _removed(plan: Plan) -> list[str]:
    return [name for name in plan.goal.touched if name not in plan.goal.wanted]


def _outcome(plan: Plan, dry_run: bool) -> Outcome:
    outcome = outcome_of(plan, dry_run, list(_notes(plan)))
    artifacts = [_artifact_outcome(plan, name) for name in plan.goal.touched]
    return replace(outcome, artifacts=artifacts)


def _notes(plan: Plan) -> Iterator[str]:
    unknown = providers_holding(plan.state, _removed(plan)) - plan.adapters.keys()
    for provider in sorted(unknown):
        yield f"{provider} is not known to this HubBound, so its registrations stay"
    if not plan.state.is_folder("") and plan.configs.changed:
        names = ", ".join(file.name for file in plan.configs.changed)
        yield f"the store's records are gone, so an empty key or a switch may be left in {names}"
    for name in plan.goal.touched:
        for scope in other_scopes(name, [plan.store]):
            yield f"{name} is also installed in {scope} scope"


def _artifact_outcome(plan: Plan, name: str) -> ArtifactOutcome:
    old = plan.state.receipts.get(name)
    new = plan.goal.wanted.get(name)
    return ArtifactOutcome(
        name=name,
        version=old.version if old else "",
        path=plan.store.show(f"hooks/{name}"),
        providers=new.receipt.providers if new else [],
    )

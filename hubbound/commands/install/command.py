"""Install artifacts."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from hubbound.artifact.manifest import Mode
from hubbound.commands.install.goal import Request, install_goal
from hubbound.commands.install.new_code import vet
from hubbound.commands.install.outcome import artifact_outcome, install_notes
from hubbound.commands.install.refusals import (
    Flags,
    confirm_remote,
    confirm_waking,
    refuse_another_signer,
    refuse_overwriting,
)
from hubbound.commands.install.request import detected, fetch_sources, named_providers
from hubbound.commands.install.statuses import statuses_of
from hubbound.errors import nothing_changed
from hubbound.machine import Machine
from hubbound.plan import packages, refusals
from hubbound.plan.apply import commit
from hubbound.plan.options import Options, adjustment_for
from hubbound.plan.outcome import ArtifactOutcome, Outcome, outcome_of
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def install(
    sources: str | Path | Sequence[str | Path],
    *,
    providers: Sequence[str] = (),
    scope: Scope = "project",
    registry: str = "",
    dry_run: bool = False,
    strict: bool = False,
    force: bool = False,
    yes: bool = False,
    options: Options = (),
    unset: Sequence[str] = (),
    mode: Mode | None = None,
    machine: Machine | None = None,
) -> Outcome:
    """Install artifacts for the named providers, or else for the agents in use.

    Installing a name again replaces it and adds to its providers. Either all of the sources
    are installed or none is. `options` are values by key, or words such as `deny+=infra/**`.
    """
    machine = machine or Machine.current()
    store = Store(machine, scope)
    adapters = load_adapters(machine, scope)
    needed_scope = scope if strict else None
    named = named_providers(adapters, providers, needed_scope)
    if isinstance(sources, str | Path):
        sources = [sources]
    with nothing_changed():
        state = State(store)
        adjustment = adjustment_for(options, unset, mode)
        state.settings.check()
        found = fetch_sources(state, list(map(str, sources)), registry, named, adjustment)
        flags = Flags(dry_run, strict, force, yes)
        vet(state, found, flags)
    in_use = []
    if not named:
        in_use = detected(state, adapters, found, needed_scope)
    request = Request(named, in_use, adjustment, is_listed=True)
    return install_found(state, adapters, found, request, flags)


def install_found(
    seen: State,
    adapters: Adapters,
    found: Mapping[str, Fetched],
    request: Request,
    flags: Flags,
) -> Outcome:
    """Install as requested, and for those that hold the artifacts. `seen` predates the lock."""
    with nothing_changed():
        found = packages.with_declared(seen, found, afresh=flags.force)
        taken = install_goal(seen, adapters, found, request, flags.force).touched  # or refuses
        if flags.asks:
            confirm_remote(seen, found)
        for name in taken:
            found[name] = packages.built(found[name], seen.store.machine, flags.dry_run)
    goal_for = partial(
        install_goal, adapters=adapters, found=found, request=request, force=flags.force
    )
    plan = commit(seen.store, adapters, goal_for, partial(_may_go_ahead, flags=flags))
    is_ok = _is_good_enough(plan, flags)
    artifacts = [artifact_outcome(plan, name, is_ok) for name in found]
    if _is_all_skipped(plan):
        step = _step_after_skipping(plan, artifacts)
        return Outcome(seen.store.scope, is_ok, flags.dry_run, False, artifacts, next_steps=[step])
    outcome = outcome_of(plan, flags.dry_run, install_notes(plan), is_ok)
    return replace(outcome, artifacts=artifacts)


def _is_all_skipped(plan: Plan) -> bool:
    return bool(plan.goal.found) and not plan.goal.touched


def _step_after_skipping(plan: Plan, artifacts: list[ArtifactOutcome]) -> str:
    names = {status.provider for artifact in artifacts for status in artifact.statuses}
    for name in names & plan.adapters.keys():
        scopes = plan.adapters[name].scopes
        if plan.state.store.scope not in scopes and "user" in scopes:
            return "no hook was installed; install with --scope user"
    return "no hook was installed; `hubbound providers` shows what each agent has"


def _is_good_enough(plan: Plan, flags: Flags) -> bool:
    if not flags.strict:
        return True
    if any(item.is_partial for item in plan.goal.found.values()):
        return False
    statuses = [status for name in plan.goal.found for status in statuses_of(plan, name)]
    return all(status.status == "installed" for status in statuses)


def _may_go_ahead(plan: Plan, flags: Flags) -> bool:
    if _is_all_skipped(plan) or not _is_good_enough(plan, flags):
        return False
    if not flags.force:
        refuse_another_signer(plan)
    refuse_overwriting(plan)
    refusals.refuse_blindness(plan)
    if flags.asks:
        confirm_waking(plan)
    return refusals.unless_dry_run(plan, flags.dry_run)

"""`hubbound install`: fetch artifacts, and put them into a store."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from hubbound.artifact.vocabulary import Mode
from hubbound.commands.install import refusals
from hubbound.commands.install.goal import Request, install_goal
from hubbound.commands.install.new_code import check_new_code, confirm_remote
from hubbound.commands.install.outcome import install_outcome, is_all_skipped
from hubbound.commands.install.refusals import Flags
from hubbound.commands.install.request import detected_providers, fetch_sources, named_providers
from hubbound.commands.install.statuses import is_fully_installed
from hubbound.errors import HubBoundError, nothing_changed
from hubbound.machine import Machine
from hubbound.plan import packages
from hubbound.plan.apply import commit
from hubbound.plan.newer_events import refuse_voiding
from hubbound.plan.options import Options, adjustment_for
from hubbound.plan.outcome import Outcome
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters
from hubbound.plan.refusals import refuse_unreadable, unless_dry_run
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.settings.file import Amendment
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import State
from hubbound.store.store import Store

#: Is told of an artifact that is left out, and of the cause.
PassOver = Callable[[str, HubBoundError], None]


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
    vendor: bool | None = None,
    windows: bool | None = None,
    python: str | None = None,
    machine: Machine | None = None,
) -> Outcome:
    """Install artifacts for the named providers, or else for the agents in use.

    Installing an artifact again replaces it. It stays in the agents that already have it.
    Either all of the sources are installed or none is. `options` are values by key, or words
    such as `deny+=infra/**`. `vendor` and `windows` set those keys of the team file, and
    `python` that of the system's settings.
    """
    machine = machine or Machine.current()
    store = Store(machine, scope, Amendment(vendor, windows, python))
    adapters = load_adapters(machine, scope)
    flags = Flags(dry_run=dry_run, strict=strict, force=force, yes=yes)
    needed_scope = scope if strict else None
    named = named_providers(adapters, providers, needed_scope)
    if isinstance(sources, str | Path):
        sources = [sources]
    with nothing_changed():
        state = State(store)
        adjustment = adjustment_for(options, unset, mode)
        state.settings.check()
        fetched = fetch_sources(state, list(map(str, sources)), registry, named, adjustment)
        check_new_code(state, fetched, flags)
    detected = []
    if not named:
        detected = detected_providers(state, adapters, fetched, needed_scope)
    request = Request(named, detected, adjustment, updates_settings=True)
    return install_fetched(state, adapters, fetched, request, flags)


def install_fetched(
    state: State,
    adapters: Adapters,
    fetched: Mapping[str, Fetched],
    request: Request,
    flags: Flags,
    pass_over: PassOver | None = None,
) -> Outcome:
    """Install the artifacts for the requested providers, and for those that already have them.

    `state` was read without the lock. It serves for the questions and the builds, and the store
    is read again for the plan. With `pass_over`, a failed build leaves out only its artifact.
    """
    with nothing_changed():
        fetched = _with_packages(state, adapters, fetched, request, flags, pass_over)
    goal_for = partial(
        install_goal, adapters=adapters, fetched=fetched, request=request, force=flags.force
    )
    may_go_ahead = partial(_may_go_ahead, flags=flags)
    plan = commit(state.store, adapters, goal_for, may_go_ahead, flags.dry_run)
    return install_outcome(plan, flags.dry_run, ok=_is_good_enough(plan, flags))


def _with_packages(
    state: State,
    adapters: Adapters,
    fetched: Mapping[str, Fetched],
    request: Request,
    flags: Flags,
    pass_over: PassOver | None,
) -> dict[str, Fetched]:
    """Build the artifacts' packages, once the request is known to be good and the user agrees."""
    declared = packages.with_declared(state, fetched, afresh=flags.force)
    goal = install_goal(state, adapters, declared, request, flags.force)
    if flags.asks:
        confirm_remote(state, declared)
    for name in goal.touched:
        try:
            declared[name] = packages.built(declared[name], state.store.machine, flags.dry_run)
        except HubBoundError as error:
            if pass_over is None:
                raise
            pass_over(name, error)
            del declared[name]
    return declared


def _is_good_enough(plan: Plan, flags: Flags) -> bool:
    return not flags.strict or is_fully_installed(plan)


def _may_go_ahead(plan: Plan, flags: Flags) -> bool:
    if is_all_skipped(plan) or not _is_good_enough(plan, flags):
        return False
    if not flags.force:
        refusals.refuse_another_signer(plan.state, plan.goal.fetched)
    refusals.refuse_overwriting(plan)
    refusals.refuse_dropping_code(plan)
    refuse_unreadable(plan)
    refuse_voiding(plan)
    if flags.asks:
        refusals.confirm_other_hooks(plan)
    return unless_dry_run(plan, flags.dry_run)

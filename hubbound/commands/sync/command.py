"""`hubbound sync`: install what the settings file lists, mend what can be, and report the rest."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from hubbound.commands.install.refusals import (
    Flags,
    confirm_other_hooks,
    refuse_another_signer,
    refuse_dropping_code,
    refuse_overwriting,
)
from hubbound.commands.sync.check import check_store
from hubbound.commands.sync.goal import sync_goal
from hubbound.commands.sync.other_scopes import unapplied_elsewhere
from hubbound.commands.sync.outcome import sync_outcome
from hubbound.commands.sync.preparation import Preparation, prepare
from hubbound.commands.sync.refusals import refuse_unregistering
from hubbound.commands.sync.unlisted import confirm_unlisted
from hubbound.errors import HubBoundError, nothing_changed
from hubbound.machine import Machine
from hubbound.migrate.recognise import intact_release
from hubbound.plan.apply import commit
from hubbound.plan.check import check_plan
from hubbound.plan.newer_events import refuse_voiding
from hubbound.plan.outcome import Outcome
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters
from hubbound.plan.refusals import refuse_unreadable, unless_dry_run
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.settings.file import Amendment, named_settings
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def sync(
    *,
    scope: Scope = "project",
    check: bool = False,
    dry_run: bool = False,
    force: bool = False,
    yes: bool = False,
    config: str | Path | None = None,
    vendor: bool | None = None,
    windows: bool | None = None,
    python: str | None = None,
    machine: Machine | None = None,
) -> Outcome:
    """Apply the scope's config.toml, and restore files, modes, registrations and packages.

    An edited file is drift that stays, unless `force` is set. With `check`, nothing is changed
    and drift is only reported. A check can be against another file, given as `config`.
    `vendor` and `windows` set those keys of the team file, and `python` that of the system's.
    """
    machine = machine or Machine.current()
    amendment = Amendment(vendor, windows, python, resolves=not check)
    if check and amendment.keys:
        message = f"a check changes nothing, so it cannot set {' or '.join(amendment.keys)}."
        raise HubBoundError(message, "leave out --check.")
    store = Store(machine, scope, amendment)
    adapters = load_adapters(machine, scope)
    if check:
        other = None if config is None else named_settings(machine, config, store.base)
        return check_store(store, adapters, other)
    if config is not None:
        raise HubBoundError("another config file can only be checked against.", "add --check.")
    outcome = _sync_store(store, adapters, Flags(dry_run=dry_run, force=force, yes=yes))
    if store.is_managed:
        return outcome
    return replace(outcome, notes=[*outcome.notes, *unapplied_elsewhere(store, adapters)])


def _sync_store(store: Store, adapters: Adapters, flags: Flags) -> Outcome:
    with nothing_changed():
        state = State(store)
        preparation = prepare(state, adapters, flags)
        damage = None
        if _does_more_than_mend(state, preparation):
            as_it_is = Store(store.machine, store.scope, Amendment(resolves=True))
            damage = check_plan(as_it_is, adapters)
    goal_for = partial(
        sync_goal, adapters=adapters, supplies=preparation.supplies, force=flags.force
    )
    may_go_ahead = partial(_may_go_ahead, flags=flags)
    plan = commit(store, adapters, goal_for, may_go_ahead, flags.dry_run)
    return sync_outcome(plan, damage or plan, preparation, flags.dry_run)


def _does_more_than_mend(state: State, preparation: Preparation) -> bool:
    """Whether the plan will also apply the settings, take a source, or move an older store."""
    changes = (preparation.breaches, preparation.accepted_sources, state.settings.amendment.keys)
    return any(changes) or bool(intact_release(state))


def _may_go_ahead(plan: Plan, flags: Flags) -> bool:
    if plan.goal.fetched:
        refuse_overwriting(plan)
    if not flags.force:
        refuse_another_signer(plan.state, plan.goal.fetched)
    refuse_dropping_code(plan)
    refuse_unreadable(plan)
    refuse_voiding(plan)
    refuse_unregistering(plan)
    if flags.asks:
        confirm_other_hooks(plan)
        confirm_unlisted(plan)
    return unless_dry_run(plan, flags.dry_run)

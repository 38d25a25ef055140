"""Show and change the options and mode of an installed artifact."""

from collections.abc import Sequence
from functools import partial

import msgspec

from hubbound.artifact.manifest import Mode, OptionType, Value
from hubbound.artifact.options import in_force
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.plan import refusals
from hubbound.plan.apply import commit
from hubbound.plan.goal import Goal
from hubbound.plan.options import Adjustment, Options, adjustment_for, tuned
from hubbound.plan.outcome import outcome_of
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.store.elsewhere import not_installed
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import Installed, State
from hubbound.store.store import Store


class Setting(msgspec.Struct, frozen=True):
    """One option of an installed artifact, with the value that its hooks get."""

    name: str
    type: OptionType
    value: Value
    is_default: bool
    default: Value | None
    description: str
    choices: list[str | int | float]


class Configured(msgspec.Struct, frozen=True):
    """An installed artifact's options and mode."""

    name: str
    version: str
    scope: Scope
    mode: Mode
    options: list[Setting]
    dry_run: bool = False
    changed: bool = False
    notes: list[str] = []
    diff: str = ""


def config(
    name: str,
    options: Options = (),
    *,
    unset: Sequence[str] = (),
    mode: Mode | None = None,
    scope: Scope | None = None,
    dry_run: bool = False,
    machine: Machine | None = None,
) -> Configured:
    """Make any changes that are given, and return what is then in force.

    `options` are values by key, or words such as `deny+=infra/**`. Without `scope`, it is the
    first of project, local, user and system that holds the artifact.
    """
    machine = machine or Machine.current()
    adjustment = adjustment_for(options, unset, mode)
    state = holder_of(Store.every(machine, scope), name)
    if not adjustment:
        return configuration(state, name)
    adapters = load_adapters(machine, state.store.scope)
    return configure(state.store, adapters, name, adjustment, dry_run)


def config_goal(state: State, name: str, adjustment: Adjustment) -> Goal:
    """Change one artifact's options or mode."""
    wanted = state.installed()
    item = wanted[name]
    wanted[name] = Installed(tuned(state, item.receipt, adjustment), item.files)
    return Goal(wanted, [name], providers=(), listed=[name], is_tuning=True)


def holder_of(stores: list[Store], name: str) -> State:
    """The first of some stores that holds an artifact."""
    states = [State(store) for store in stores]
    for state in states:
        if name in state.receipts or name in state.damaged or name in state.settings.hooks:
            _require_receipt(state, name)
            return state
    raise not_installed(name, stores, [known for state in states for known in state.receipts])


def configuration(state: State, name: str) -> Configured:
    """What is in force now."""
    receipt = state.receipts[name]
    listed = tuned(state, receipt, Adjustment())
    wanted = (listed.mode, listed.on_error, in_force(listed.options, listed.values))
    notes = []
    if wanted != (receipt.mode, receipt.on_error, in_force(receipt.options, receipt.values)):
        notes.append(f"{state.settings.name} differs: run `hubbound sync{state.store.flag}`")
    return msgspec.structs.replace(_configured(state.store, receipt), notes=notes)


def configure(
    store: Store, adapters: Adapters, name: str, adjustment: Adjustment, dry_run: bool
) -> Configured:
    """Change the receipt, the routes and the settings file."""

    def goal_for(state: State) -> Goal:
        _require_receipt(state, name)
        return config_goal(state, name, adjustment)

    plan = commit(store, adapters, goal_for, partial(_may_go_ahead, dry_run=dry_run))
    outcome = outcome_of(plan, dry_run, [])
    return msgspec.structs.replace(
        _configured(store, plan.goal.wanted[name].receipt),
        dry_run=dry_run,
        changed=outcome.changed,
        notes=outcome.notes,
        diff=outcome.diff,
    )


def _require_receipt(state: State, name: str) -> None:
    state.refuse_damaged(name)
    if name not in state.receipts:
        message = f"{name} is not installed in {state.store.scope} scope."
        raise HubBoundError(message, f"run `hubbound sync{state.store.flag}` first.")


def _may_go_ahead(plan: Plan, dry_run: bool) -> bool:
    if edited := ", ".join(map(plan.state.store.show, plan.runtime.edited)):
        hint = f"put the original back with `hubbound sync --force{plan.state.store.flag}`."
        raise HubBoundError(f"you have edited {edited}, so the change might not count.", hint)
    refusals.refuse_blindness(plan)
    return refusals.unless_dry_run(plan, dry_run)


def _configured(store: Store, receipt: Receipt) -> Configured:
    values = in_force(receipt.options, receipt.values)
    settings = [
        Setting(
            name=key,
            type=option.type,
            value=values[key],
            is_default=values[key] == option.default,
            default=option.default,
            description=option.description,
            choices=option.choices,
        )
        for key, option in receipt.options.items()
    ]
    return Configured(receipt.name, receipt.version, store.scope, receipt.mode, settings)

"""`hubbound upgrade` and `outdated`: find newer versions, each at the source in its receipt."""

from collections.abc import Collection, Iterator, Sequence

import msgspec
from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.commands.install.command import install_fetched
from hubbound.commands.install.goal import Request, install_goal
from hubbound.commands.install.new_code import check_new_code
from hubbound.commands.install.refusals import Flags, refuse_another_signer
from hubbound.errors import HubBoundError, nothing_changed
from hubbound.machine import Machine
from hubbound.migrate.on_error import fetch_for_new_default
from hubbound.migrate.recognise import intact_release
from hubbound.plan.outcome import Outcome
from hubbound.plan.providers import Adapters
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.registry.origin import Origin
from hubbound.source.entries import Entries
from hubbound.source.origin import Fetched
from hubbound.source.upgrades import Current, fetch_newer, versions_of
from hubbound.store.elsewhere import not_installed
from hubbound.store.snapshot import State
from hubbound.store.store import Store


class Outdated(msgspec.Struct, frozen=True):
    """An installed artifact that has something newer, is yanked, or could not be checked."""

    name: str
    scope: Scope
    installed: str
    #: The best version within the constraint, and regardless of it. `upgrade` installs `wanted`,
    #: unless that is lower, as it may be when the installed version is yanked.
    wanted: str
    latest: str
    constraint: str
    note: str = ""
    error: str = ""


class _Upgrades(msgspec.Struct):
    """What was fetched for one store, and what there is to say about its other artifacts."""

    state: State
    fetched: dict[str, Fetched] = {}
    retagged: list[str] = []
    notes: list[str] = []
    errors: list[str] = []

    def pass_over(self, name: str, error: HubBoundError) -> None:
        """Say why an artifact stays as it is."""
        causes = [error.message, *(f"{problem}." for problem in error.problems)]
        self.errors.append(f"{name} was not upgraded: {' '.join(causes)} Next: {error.hint}")


def outdated(*, scope: Scope | None = None, machine: Machine | None = None) -> list[Outdated]:
    """Check every installed artifact against its source."""
    rows = []
    for store in Store.every(machine or Machine.current(), scope, only_own=True):
        state = State(store)
        for name in [*state.damaged, *_with_a_source(state)]:
            if row := _outdated(state, name):
                rows.append(row)
    return rows


def _with_a_source(state: State) -> list[str]:
    """A rule has no other version than that in its table."""
    return [name for name, receipt in state.receipts.items() if not receipt.is_rule]


def _outdated(state: State, name: str) -> Outdated | None:
    row = Outdated(name, state.store.scope, installed="", wanted="", latest="", constraint="")
    try:
        current = _current(state, name)
        row = _as_installed(row, current)
        wanted, latest, note = versions_of(state.sources, current)
    except HubBoundError as error:
        return replace(row, error=error.message)
    checked = replace(row, wanted=wanted, latest=latest, note=note)
    return None if checked == row else checked


def _as_installed(row: Outdated, current: Current) -> Outdated:
    version = current.version
    return replace(
        row, installed=version, wanted=version, latest=version, constraint=current.constraint
    )


def upgrade(
    names: str | Sequence[str] = (),
    *,
    scope: Scope | None = None,
    dry_run: bool = False,
    force: bool = False,
    yes: bool = False,
    machine: Machine | None = None,
) -> list[Outcome]:
    """Upgrade the named artifacts, or all, within their constraints.

    Everything is fetched before anything is changed. There is one outcome for each store that
    has something to report.
    """
    machine = machine or Machine.current()
    if isinstance(names, str):
        names = [names]
    flags = Flags(dry_run=dry_run, force=force, yes=yes)
    stores = Store.every(machine, scope, only_own=True)
    adapters = load_adapters(machine, scope)
    states = [State(store) for store in stores]
    _refuse_unknown(states, names)
    with nothing_changed():
        work = [_fetch_upgrades(state, adapters, names, flags) for state in states]
    outcomes = []
    for upgrades in work:
        outcome = _install(upgrades, adapters, names, flags)
        if upgrades.fetched or outcome.errors or outcome.notes:
            outcomes.append(outcome)
    return outcomes


def _refuse_unknown(states: list[State], names: Collection[str]) -> None:
    known = [name for state in states for name in (*state.receipts, *state.damaged)]
    for name in names:
        if name not in known:
            raise not_installed(name, [state.store for state in states], known)


def _fetch_upgrades(
    state: State, adapters: Adapters, names: Collection[str], flags: Flags
) -> _Upgrades:
    """Fetch what is newer. A refused artifact stops the command only if the user named it."""
    upgrades = _Upgrades(state)
    if state.receipts:
        state.settings.check()
    for name in state.receipts.keys() - _with_a_source(state):
        if name in names:
            upgrades.notes.append(f"{name} is a rule: edit its table, and {state.store.run_sync}")
    for name in [*_with_a_source(state), *state.damaged]:
        if name in names:
            _add_upgrade(upgrades, adapters, name, flags, is_named=True)
        elif not names:
            try:
                _add_upgrade(upgrades, adapters, name, flags, is_named=False)
            except HubBoundError as error:
                upgrades.pass_over(name, error)
    return upgrades


def _add_upgrade(
    upgrades: _Upgrades, adapters: Adapters, name: str, flags: Flags, is_named: bool
) -> None:
    state = upgrades.state
    current = _current(state, name)
    newer, remark = fetch_newer(state.sources, current)
    item = newer or fetch_for_new_default(state, name, is_named)
    if item:
        _refuse_uninstallable(state, adapters, name, item, flags)
        if name in state.settings.hooks and item.origin.ref != current.source.ref:
            _refuse_other_source(state, name, current.source, item.origin)
            upgrades.retagged.append(name)
        upgrades.fetched[name] = replace(item, constraint=current.constraint)
    if remark:
        upgrades.notes.append(f"{name}: {remark}")


def _refuse_other_source(state: State, name: str, old: Origin, new: Origin) -> None:
    """A table that names neither tag has an edit that is yet to be synced, and would lose it."""
    entries = Entries(state.settings, state.sources)
    if not entries.is_from(name, old) and not entries.is_from(name, new):
        raise HubBoundError(
            f"{state.settings.place(f'hooks.{name}')}: {name} is not installed from this source.",
            f"{state.store.run_sync} first.",
        )


def _refuse_uninstallable(
    state: State, adapters: Adapters, name: str, item: Fetched, flags: Flags
) -> None:
    """Raise what installing it would: for its packages, for its options, or for its code."""
    accepted_from(item.artifact, item.digest)
    install_goal(state, adapters, {name: item}, Request(), force=False)
    check_new_code(state, {name: item}, flags)


def _install(
    upgrades: _Upgrades, adapters: Adapters, names: Collection[str], flags: Flags
) -> Outcome:
    """Install what was fetched. A store of an earlier release is moved even if nothing was."""
    state = upgrades.state
    is_concerned = not names or any(name in state.receipts for name in names)
    has_others = not names and len(upgrades.fetched) + len(upgrades.errors) > 1
    if has_others and not flags.force:
        _pass_over_other_signers(upgrades)
    if upgrades.fetched or (is_concerned and intact_release(state)):
        request = Request(retagged=upgrades.retagged)
        pass_over = upgrades.pass_over if has_others else None
        outcome = install_fetched(state, adapters, upgrades.fetched, request, flags, pass_over)
    else:
        outcome = Outcome(state.store.scope, ok=True, dry_run=flags.dry_run, changed=False)
    errors = [*upgrades.errors, *_skipped(outcome)]
    return replace(outcome, ok=not errors, notes=outcome.notes + upgrades.notes, errors=errors)


def _pass_over_other_signers(upgrades: _Upgrades) -> None:
    for name, item in list(upgrades.fetched.items()):
        try:
            refuse_another_signer(upgrades.state, {name: item})
        except HubBoundError as error:
            upgrades.pass_over(name, error)
            del upgrades.fetched[name]


def _skipped(outcome: Outcome) -> Iterator[str]:
    for artifact in outcome.artifacts:
        if not artifact.path:
            yield f"{artifact.name} {artifact.version} is skipped by all its providers"


def _current(state: State, name: str) -> Current:
    state.refuse_damaged(name)
    receipt = state.receipts[name]
    entry = state.settings.hooks.get(name)
    constraint = entry.constraint if entry else receipt.constraint
    provider_flags = " ".join(f"-p {provider}" for provider in receipt.providers)
    flags = provider_flags + state.store.flag
    return Current(name, receipt.version, state.holds, receipt.source, constraint, flags)

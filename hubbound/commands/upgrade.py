"""Find and install newer versions, each from the source that its receipt names."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

import msgspec
from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.commands.install.command import install_found
from hubbound.commands.install.goal import Request, install_goal
from hubbound.commands.install.new_code import vet
from hubbound.commands.install.refusals import Flags
from hubbound.errors import HubBoundError, nothing_changed
from hubbound.machine import Machine
from hubbound.plan.changed_sources import is_installed
from hubbound.plan.outcome import Outcome
from hubbound.plan.providers import Adapters
from hubbound.plan.steps.runtime import intact_release
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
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


class _Newer(msgspec.Struct):
    found: dict[str, Fetched] = {}
    notes: list[str] = []
    errors: list[str] = []


def outdated(*, scope: Scope | None = None, machine: Machine | None = None) -> list[Outdated]:
    """Check every installed artifact against its source."""
    stores = Store.every(machine or Machine.current(), scope, only_own=True)
    return [row for store in stores for row in outdated_in(store)]


def upgrade(
    names: str | Sequence[str] = (),
    *,
    scope: Scope | None = None,
    dry_run: bool = False,
    force: bool = False,
    yes: bool = False,
    machine: Machine | None = None,
) -> list[Outcome]:
    """Upgrade the named artifacts, or all, within their constraints. One outcome for each store."""
    machine = machine or Machine.current()
    if isinstance(names, str):
        names = [names]
    flags = Flags(dry_run=dry_run, force=force, yes=yes)
    stores = Store.every(machine, scope, only_own=True)
    return list(upgrade_in(stores, load_adapters(machine, scope), names, flags))


def outdated_in(store: Store) -> Iterator[Outdated]:
    """Check every artifact of a store against its source."""
    state = State(store)
    for name in [*state.damaged, *state.receipts]:
        row = Outdated(name, store.scope, "", "", "", "")
        try:
            current = _current(state, name)
            version = current.version
            row = Outdated(name, store.scope, version, version, version, current.constraint)
            wanted, latest, note = versions_of(state.sources, current)
        except HubBoundError as error:
            yield replace(row, error=error.message)
            continue
        if note or {wanted, latest} != {version}:
            yield replace(row, wanted=wanted, latest=latest, note=note)


def upgrade_in(
    stores: list[Store], adapters: Adapters, names: Collection[str], flags: Flags
) -> Iterator[Outcome]:
    """Upgrade the named artifacts, or all. Everything is fetched before anything is changed."""
    states = [State(store) for store in stores]
    known = [name for state in states for name in (*state.receipts, *state.damaged)]
    for name in names:
        if name not in known:
            raise not_installed(name, stores, known)
    with nothing_changed():
        work = [(state, _fetch_all(state, adapters, names, flags)) for state in states]
    for state, newer in work:
        outcome = Outcome(state.store.scope, True, flags.dry_run, False)
        is_concerned = not names or not state.receipts.keys().isdisjoint(names)
        if newer.found or (is_concerned and intact_release(state)):
            outcome = install_found(state, adapters, newer.found, Request(), flags)
        errors = list(newer.errors)
        for artifact in outcome.artifacts:
            if not artifact.path:
                errors.append(f"{artifact.name} {artifact.version} is skipped by all its providers")
        notes = outcome.notes + newer.notes
        if newer.found or errors or notes:
            yield replace(outcome, ok=not errors, notes=notes, errors=errors)


def _fetch_all(state: State, adapters: Adapters, names: Collection[str], flags: Flags) -> _Newer:
    """Upgrading everything passes over one that is refused; upgrading it by name does not."""
    newer = _Newer()
    if state.receipts:
        state.settings.check()
    for name in [*state.receipts, *state.damaged]:
        if names and name not in names:
            continue
        try:
            current = _current(state, name)
            found, remark = fetch_newer(state.sources, current)
            if not found:
                found = _for_the_new_default(state, name, is_named=bool(names))
            if found:
                accepted_from(found.artifact, found.digest)
                install_goal(state, adapters, {name: found}, Request(), force=False)
                vet(state, {name: found}, flags)
        except HubBoundError as error:
            if names:
                raise
            causes = " ".join([error.message, *(f"{problem}." for problem in error.problems)])
            newer.errors.append(f"{name} was not upgraded: {causes} Next: {error.hint}")
            continue
        if found:
            newer.found[name] = replace(found, constraint=current.constraint)
        elif remark:
            newer.notes.append(f"{name}: {remark}")
    return newer


def _for_the_new_default(state: State, name: str, is_named: bool) -> Fetched | None:
    """The installed version again, if its receipt leaves a guard to fail open."""
    receipt = state.receipts[name]
    if not receipt.fails_open_unasked:
        return None
    found = state.sources.again(name, receipt.source, receipt.pin)
    would_block = any(hook.blocks_by_default for hook in found.artifact.manifest.hooks)
    return found if is_installed(state, found) and (would_block or is_named) else None


def _current(state: State, name: str) -> Current:
    state.refuse_damaged(name)
    receipt = state.receipts[name]
    flags = " ".join(f"-p {provider}" for provider in receipt.providers) + state.store.flag
    constraint = receipt.constraint
    if name in state.settings.hooks:
        constraint = state.settings.hooks[name].constraint
    return Current(
        name, receipt.version, partial(is_installed, state), receipt.source, constraint, flags
    )

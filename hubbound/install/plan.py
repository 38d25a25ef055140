"""From what is wanted and what is on disk to the steps between them. Nothing is written here.

The steps are ordered so that a crash after any of them leaves every agent working: files
before the routes that start them, routes before registrations, and the reverse coming out.
"""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import msgspec

from hubbound.files.paths import missing_folders
from hubbound.files.transaction import Step
from hubbound.install import notes, support
from hubbound.install import routes as derived
from hubbound.install.configs import Configs, plan_configs
from hubbound.install.contents import (
    Changes,
    artifact_changes,
    keeps_older_runtime,
    owned_hashes,
    step_to,
    support_changes,
)
from hubbound.install.routes import Route
from hubbound.install.state import JOURNAL, Installed, Journal, State
from hubbound.provider.adapter import Adapter

#: Each provider table's content, or None for one that goes.
_Tables = dict[str, bytes | None]


class Goal(msgspec.Struct, frozen=True):
    """What a command wants the store to hold."""

    wanted: dict[str, Installed]
    #: The artifacts whose files the command is about. Others' files are left unread.
    touched: Collection[str]
    force: bool = False
    #: Replace an older runtime even if it is whole.
    refresh: bool = False
    #: The providers whose configs the command is about, if not all. Others' are left as they are.
    providers: Collection[str] | None = None


class Plan(msgspec.Struct, frozen=True):
    """The steps to a goal, and what stands in their way."""

    state: State
    #: Written first, so that a rerun can finish what a crash cut off.
    prelude: list[Step]
    steps: list[Step]
    configs: Configs
    support: Changes
    artifacts: dict[str, Changes]
    #: Folders outside the store to remove if they are empty afterwards.
    spare_folders: list[Path]

    @property
    def parts(self) -> list[Changes]:
        """The changes to the support files and to each artifact."""
        return [self.support, *self.artifacts.values()]

    @property
    def net_steps(self) -> list[Step]:
        """One step for each file that ends up different."""
        net: dict[Path, Step] = {}
        scaffold = (self.state.store.path / JOURNAL).parent
        for step in [*self.prelude, *self.steps]:
            if not step.path.is_relative_to(scaffold):
                first = net.get(step.path)
                net[step.path] = msgspec.structs.replace(step, old=first.old) if first else step
        return [step for step in net.values() if step.old != step.new or step.executable]


class _Writer:
    """Steps for bookkeeping files, some of which are written more than once."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._latest: dict[str, bytes | None] = {}

    def to(self, path: str, new: bytes | None) -> list[Step]:
        if path in self._latest:
            old, full = self._latest[path], self.state.store.path / path
            steps = [Step(full, old, new, quiet=True)] if old != new else []
        else:
            steps = step_to(self.state, path, new, quiet=True)
        self._latest[path] = new
        return steps


def make_plan(state: State, adapters: Mapping[str, Adapter], goal: Goal) -> Plan:
    """The plan that makes the disk agree with a goal."""
    store = state.store
    support.refuse_newer(state.data(support.RECORD), store.machine.show(store.path))
    routes = _routes(state, goal)
    stays = bool(routes) or bool(state.damaged.keys() - {*goal.touched})
    focus = goal.providers if stays and not state.was_interrupted else None
    configs = plan_configs(
        state, {n: a for n, a in adapters.items() if focus is None or n in focus}, routes
    )
    names = sorted({*goal.touched, *state.journal.files} - (state.damaged.keys() - {*goal.touched}))
    artifacts = {n: artifact_changes(state, n, goal.wanted.get(n), goal.force) for n in names}
    shared = support_changes(state, stays, goal.refresh, goal.force)
    around = _folders_around_store(state)
    configs.notes.folders |= set(map(store.key_of, around))
    spare = [*configs.spare_folders, *([] if stays else around)]
    plan = Plan(state, [], [], configs, shared, artifacts, spare)

    tables = _tables(state, adapters, routes, keep=not goal.refresh and keeps_older_runtime(state))
    fail_closed = derived.encode_fail_closed(routes, adapters, state.data(derived.FAIL_CLOSED))
    writer = _Writer(state)
    plan.steps.extend(_going_in(plan, writer, routes, tables))
    routing = writer.to(derived.FAIL_CLOSED, fail_closed)
    if stays or state.data(derived.ROUTES) is not None or state.receipts:
        routing += writer.to(derived.ROUTES, derived.encode_routes(routes))
    is_leaving = bool(state.receipts.keys() - routes.keys())
    plan.steps.extend([*configs.steps, *routing] if is_leaving else [*routing, *configs.steps])
    plan.steps.extend(_coming_out(plan, writer, tables, stays))
    _keep_books(plan, writer, goal, stays)
    return plan


def _going_in(
    plan: Plan, writer: _Writer, routes: Mapping[str, Route], tables: _Tables
) -> Iterator[Step]:
    """Whatever the new routes will need. A file in use is replaced only behind a stand-in."""
    for part in plan.parts:
        yield from part.stand_in
    yield from plan.support.writes
    for path, data in tables.items():
        yield from writer.to(path, data) if data else ()
    if staged := _stand_ins(plan.state, plan.artifacts, routes):
        meanwhile = {**plan.state.old_routes(), **staged}
        yield from writer.to(derived.ROUTES, derived.encode_routes(meanwhile, staged))
    for part in plan.artifacts.values():
        yield from part.writes


def _coming_out(plan: Plan, writer: _Writer, tables: _Tables, stays: bool) -> Iterator[Step]:
    """Whatever no route and no registration needs any more."""
    for part in [*plan.artifacts.values(), plan.support]:
        yield from part.removals
    for path, data in tables.items():
        yield from () if data else writer.to(path, None)
    yield from () if stays else writer.to(derived.ROUTES, None)


def _keep_books(plan: Plan, writer: _Writer, goal: Goal, stays: bool) -> None:
    """Before the steps, note all that they may create. After them, note only what is left."""
    state, new = plan.state, plan.configs.notes
    is_busy = bool(plan.steps) or state.was_interrupted
    if is_busy:
        plan.prelude.extend(
            writer.to(JOURNAL, _journal(state, goal, list(plan.artifacts), new.folders))
        )
    if plan.steps and (stays or state.data(notes.FILE) is not None):
        plan.prelude.extend(writer.to(notes.FILE, state.notes.joined(new).encode()))
    if is_busy or not stays:
        plan.steps.extend(writer.to(notes.FILE, new.encode() if stays else None))


def _routes(state: State, goal: Goal) -> dict[str, Route]:
    routes = {name: derived.route_of(item.receipt) for name, item in goal.wanted.items()}
    # A guard whose receipt is damaged keeps running as it was last routed.
    if spared := state.damaged.keys() - {*goal.touched}:
        routes |= {name: route for name, route in state.old_routes().items() if name in spared}
    return routes


def _stand_ins(
    state: State, artifacts: Mapping[str, Changes], routes: Mapping[str, Route]
) -> dict[str, Route]:
    """The routes of the copies that run while their artifacts' files are replaced."""
    staged = {}
    for name, changes in artifacts.items():
        if changes.stand_in:
            staged[name] = routes[name]
        elif name in routes and (left := state.staged(name)):
            staged[name] = derived.route_of(left.receipt)
    return staged


def _tables(
    state: State, adapters: Mapping[str, Adapter], routes: Mapping[str, Route], keep: bool
) -> _Tables:
    """Each provider's table. With `keep`, those of an older runtime stay as it wrote them."""
    tables: _Tables = {}
    for provider in (name.removesuffix(".json") for name in state.listing("providers")):
        path = derived.table_path(provider)
        data = state.data(path)
        if data is not None and (provider in adapters or derived.is_table(data, provider)):
            tables[path] = None  # any other file there is the user's
    for provider in sorted({provider for route in routes.values() for provider in route.providers}):
        path = derived.table_path(provider)
        if provider in adapters and not (keep and path in tables):
            tables[path] = derived.encode_table(adapters[provider])
        else:
            tables.pop(path, None)
    return tables


def _journal(state: State, goal: Goal, names: list[str], folders: set[str]) -> bytes:
    files = {name: owned_hashes(state, name) for name in names}
    for name in goal.wanted.keys() & files.keys():
        for path, digest in goal.wanted[name].receipt.files.items():
            files[name].setdefault(path, []).append(digest)
    return msgspec.json.encode(Journal(1, files, sorted(state.notes.folders | folders)))


def _folders_around_store(state: State) -> list[Path]:
    """The folders above the user's store that HubBound made, or is about to make."""
    store = state.store
    if store.project:
        return []
    missing = missing_folders(store.path.parent)
    return [f for f in store.path.parents if f in missing or store.key_of(f) in state.notes.folders]

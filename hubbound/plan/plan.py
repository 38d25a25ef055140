"""From what is wanted and what is on disk to the steps between them. Nothing is written here.

The steps are ordered so that a crash after any of them leaves every agent working: files
before the routes that start them, routes before registrations, and the reverse coming out.
"""

import os
from collections.abc import Mapping
from pathlib import Path

import msgspec

from hubbound.files.paths import missing_folders
from hubbound.files.transaction import Step
from hubbound.plan.goal import Goal
from hubbound.plan.providers import Adapters
from hubbound.plan.steps.artifacts import artifact_changes, owned_hashes
from hubbound.plan.steps.changes import Changes, own_step_to
from hubbound.plan.steps.configs import Configs, plan_configs
from hubbound.plan.steps.runtime import runtime_changes
from hubbound.plan.steps.tables import table_changes
from hubbound.runtime.contract import FAIL_CLOSED, RECEIPT, ROUTES
from hubbound.store import created
from hubbound.store.routes import (
    Route,
    encode_fail_closed,
    encode_routes,
    route_of,
    table_path,
)
from hubbound.store.runtime_files import RECORD, files_for, refuse_newer
from hubbound.store.snapshot import JOURNAL, Journal, State


class Plan(msgspec.Struct, frozen=True):
    """The steps to a goal, and what stands in their way."""

    state: State
    adapters: Adapters
    goal: Goal
    #: Written first, so that a rerun can finish what a crash cut off.
    prelude: list[Step]
    steps: list[Step]
    journal: Journal
    configs: Configs
    runtime: Changes
    artifacts: dict[str, Changes]
    #: Folders outside the store to remove if they are empty afterwards.
    spare_folders: list[Path]

    @property
    def parts(self) -> list[Changes]:
        """The changes to HubBound's own files and to each artifact."""
        return [self.runtime, *self.artifacts.values()]

    @property
    def needed_files(self) -> list[str]:
        """Every file of the store that a clone needs."""
        paths = [
            ROUTES,
            RECORD,
            FAIL_CLOSED,
            created.FILE,
            *files_for(self.state.store.rules, True),
        ]
        providers: set[str] = set()
        for name, item in self.goal.wanted.items():
            paths += [f"hooks/{name}/{path}" for path in (RECEIPT, *item.receipt.files)]
            providers.update(item.receipt.providers)
        paths += map(table_path, sorted(providers))
        steps = [*self.prelude, *self.steps]
        written = {step.path.as_posix() for step in steps if step.new is not None}
        folder = self.state.store.path.as_posix()
        return [p for p in paths if f"{folder}/{p}" in written or os.path.exists(f"{folder}/{p}")]

    @property
    def is_change(self) -> bool:
        """Whether any file changes."""
        return bool(self.steps or self.runtime.retired)

    @property
    def net_steps(self) -> list[Step]:
        """One step for each file that ends up different."""
        net: dict[Path, Step] = {}
        scaffold = {step.path for part in self.parts for step in part.stand_in}
        scaffold.add(self.state.store.path / JOURNAL)
        for step in [*self.prelude, *self.steps, *self.runtime.retired]:
            if step.path in net:
                net[step.path] = msgspec.structs.replace(step, old=net[step.path].old)
            elif step.path not in scaffold:
                net[step.path] = step
        return [step for step in net.values() if step.old != step.new or step.executable]


class _Writer:
    """Steps for bookkeeping files, some of which are written more than once."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._written: dict[str, bytes | None] = {}

    def to(self, path: str, new: bytes | None) -> list[Step]:
        if path not in self._written:
            steps = own_step_to(self.state, path, new)
        elif self._written[path] != new:
            steps = [Step(self.state.store.path / path, self._written[path], new, quiet=True)]
        else:
            steps = []
        if steps:
            self._written[path] = new
        return steps


def make_plan(state: State, adapters: Adapters, goal: Goal) -> Plan:
    """The plan that makes the disk agree with a goal."""
    refuse_newer(state.data(RECORD), state.store.show())
    spared = state.damaged.keys() - {*goal.touched}
    routes = {name: route_of(item.receipt) for name, item in goal.wanted.items()}
    # A guard whose receipt is damaged keeps running as it was last routed.
    routes |= {name: route for name, route in state.old_routes.items() if name in spared}
    stays = bool(routes or spared)

    concerned = adapters
    if stays and goal.providers is not None and not state.was_interrupted:
        concerned = {name: adapters[name] for name in adapters if name in goal.providers}
    configs = plan_configs(state, concerned, routes, goal)
    settings = _settings_steps(state, adapters, goal, stays)
    keeps_settings = settings[0].new is not None if settings else state.settings.path.exists()
    around = _folders_around_store(state, keeps_settings)
    configs.created.folders.update(map(state.store.key_of, around))
    if state.store.is_staged:  # the tree's records must not name the folder that it was made in
        outer = (state.store.base, *state.store.base.parents)
        configs.created.folders -= set(map(state.store.key_of, outer))
    spare_folders = list(configs.spare_folders)
    if not stays:
        spare_folders += around

    names = sorted({*goal.touched, *state.journal.files} - spared)
    artifacts = {
        name: artifact_changes(state, name, goal.wanted.get(name), goal.force) for name in names
    }
    runtime = runtime_changes(state, goal, stays, keeps_settings)
    runtime.edited += configs.edited
    runtime.kept += configs.kept
    tables = table_changes(state, adapters, routes, goal.is_check)

    writer = _Writer(state)
    steps = [*settings, *runtime.writes, *tables.writes]
    steps += _artifacts_in(writer, artifacts, routes)
    steps += _rerouting(writer, adapters, routes, configs, stays)
    for part in [*artifacts.values(), runtime, tables]:
        steps += part.removals
    if not stays:
        steps += writer.to(ROUTES, None)
    journal = _journal(state, goal, names, configs.created.folders)
    prelude, closing = _bookkeeping(writer, journal, configs.created, bool(steps), stays)
    return Plan(
        state=state,
        adapters=adapters,
        goal=goal,
        prelude=prelude,
        steps=steps + closing,
        journal=journal,
        configs=configs,
        runtime=runtime,
        artifacts=artifacts,
        spare_folders=spare_folders,
    )


def _settings_steps(state: State, adapters: Adapters, goal: Goal, stays: bool) -> list[Step]:
    if not goal.listed or (state.settings.data is None and not goal.is_tuning):
        return []
    from hubbound.plan.steps.team_file import settings_steps

    return settings_steps(state, adapters, goal, stays)


def _artifacts_in(
    writer: _Writer, artifacts: Mapping[str, Changes], routes: Mapping[str, Route]
) -> list[Step]:
    """The files that the new routes need. A file in use is replaced only behind a stand-in."""
    state = writer.state
    steps = []
    staged = {}
    for name, changes in artifacts.items():
        steps += changes.stand_in
        if changes.stand_in:
            staged[name] = routes[name]
        elif name in routes and (left := state.staged(name)):
            staged[name] = route_of(left.receipt)
    if staged:
        installed = {name: route_of(receipt) for name, receipt in state.receipts.items()}
        steps += writer.to(ROUTES, encode_routes(installed | state.old_routes | staged, staged))
    for changes in artifacts.values():
        steps += changes.writes
    return steps


def _rerouting(
    writer: _Writer, adapters: Adapters, routes: Mapping[str, Route], configs: Configs, stays: bool
) -> list[Step]:
    """Routes before registrations going in, and the reverse coming out."""
    state = writer.state
    steps = writer.to(FAIL_CLOSED, encode_fail_closed(routes, adapters, state.data(FAIL_CLOSED)))
    if stays or state.file(ROUTES) or state.receipts:
        steps += writer.to(ROUTES, encode_routes(routes))
    if state.receipts.keys() - routes.keys():
        return configs.steps + steps
    return steps + configs.steps


def _bookkeeping(
    writer: _Writer, journal: Journal, after: created.Creations, has_steps: bool, stays: bool
) -> tuple[list[Step], list[Step]]:
    """Before the steps, record all that they may create. After them, only what is left."""
    state = writer.state
    is_busy = has_steps or state.was_interrupted
    prelude = []
    if is_busy:
        prelude += writer.to(JOURNAL, msgspec.json.encode(journal))
    if has_steps and (stays or state.file(created.FILE)):
        prelude += writer.to(created.FILE, state.created.joined(after).encode())
    if not stays:
        return prelude, writer.to(created.FILE, None)
    if is_busy:
        return prelude, writer.to(created.FILE, after.encode())
    return prelude, []


def _journal(state: State, goal: Goal, names: list[str], folders: set[str]) -> Journal:
    files = {name: owned_hashes(state, name) for name in names}
    for name in goal.wanted.keys() & files.keys():
        for path, digest in goal.wanted[name].receipt.files.items():
            files[name].setdefault(path, []).append(digest)
    return Journal(1, files, sorted(state.created.folders | folders))


def _folders_around_store(state: State, has_settings: bool) -> list[Path]:
    """Outside any checkout, the folders that HubBound made, or will, for a store and settings."""
    store = state.store
    if store.rules.in_checkout:
        return []
    settings = state.settings.path
    missing = missing_folders(store.path.parent)
    if has_settings:
        missing += missing_folders(settings.parent)
    made = state.created.folders | set(map(store.key_of, missing))
    above = [*store.path.parents, *settings.parents]
    return [folder for folder in above if store.key_of(folder) in made]

"""The steps from what is on disk to what is wanted. Nothing is written here.

The steps are ordered so that a crash after any of them leaves every agent working: files
before the receipt that starts them, receipts before registrations, and the reverse coming out.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.files.transaction import Step
from hubbound.migrate import old_routes
from hubbound.plan.differences import Differences, compare
from hubbound.plan.goal import Goal
from hubbound.plan.providers import Adapters
from hubbound.plan.steps.bookkeeping import Bookkeeper, journal_for
from hubbound.plan.steps.changes import Changes
from hubbound.plan.steps.configs import Configs
from hubbound.plan.steps.folders import account_for_store
from hubbound.plan.steps.subfolders import Subfolders
from hubbound.runtime.contract import RECEIPT, STORE_RECORD
from hubbound.store import created
from hubbound.store.git_files import is_fetched
from hubbound.store.parts import part_path
from hubbound.store.routes import route_path
from hubbound.store.runtime_files import known_files
from hubbound.store.snapshot import JOURNAL, Journal, State
from hubbound.store.store import Store
from hubbound.store.tables import table_path


class Plan(msgspec.Struct, frozen=True):
    """The steps to a goal, and what stands in their way."""

    state: State
    adapters: Adapters
    goal: Goal
    #: These two come before the steps, so that a rerun can finish what a crash cut off.
    write_journal: list[Step]
    record_creations: list[Step]
    steps: list[Step]
    journal: Journal
    configs: Configs
    subfolders: Subfolders
    runtime: Changes
    #: The names of the dispatcher's parts that the store needs.
    parts: list[str]
    artifacts: dict[str, Changes]
    #: Folders outside the store to remove if they are empty afterwards.
    spare_folders: list[Path]

    @property
    def store(self) -> Store:
        """The store that it is for."""
        return self.state.store

    @property
    def changes(self) -> list[Changes]:
        """The changes to HubBound's own files and to each artifact."""
        return [self.runtime, *self.artifacts.values()]

    @property
    def is_change(self) -> bool:
        """Whether any file changes."""
        return bool(self.steps or self.runtime.late_removals)

    @property
    def all_steps(self) -> list[Step]:
        """Every step of the transaction, in its order."""
        return [*self.write_journal, *self.record_creations, *self.steps]

    @property
    def net_steps(self) -> list[Step]:
        """One step for each file that ends up different."""
        temporary = {step.path for changes in self.changes for step in changes.stand_in}
        temporary.add(self.store.path / JOURNAL)
        net: dict[Path, Step] = {}
        for step in self.all_steps + self.runtime.late_removals:
            if earlier := net.get(step.path):
                net[step.path] = replace(step, old=earlier.old)
            elif step.path not in temporary:
                net[step.path] = step
        return [step for step in net.values() if step.old != step.new or step.executable]

    @property
    def files_to_commit(self) -> list[str]:
        """Every file of the store that a clone needs."""
        written = {step.path.as_posix() for step in self.all_steps if step.new is not None}
        folder = self.store.path.as_posix()
        is_vendored = self.store.is_vendored
        files = []
        for path in self._possible_files():
            full = f"{folder}/{path}"
            is_carried = is_vendored or not is_fetched(path)
            if is_carried and (full in written or os.path.exists(full)):
                files.append(path)
        return files

    def _possible_files(self) -> Iterator[str]:
        yield from (STORE_RECORD, created.FILE, *old_routes.FILES)
        yield from known_files(self.store)
        yield from map(part_path, self.parts)
        providers: set[str] = set()
        for name, receipt in self.goal.receipts.items():
            yield route_path(name)
            for path in (RECEIPT, *receipt.files):
                yield f"hooks/{name}/{path}"
            providers.update(receipt.providers)
        yield from map(table_path, sorted(providers))


def make_plan(state: State, adapters: Adapters, goal: Goal) -> Plan:
    """The plan that makes the disk agree with a goal."""
    return plan_for(state, adapters, goal, compare(state, adapters, goal))


def plan_for(state: State, adapters: Adapters, goal: Goal, differences: Differences) -> Plan:
    """The plan that takes some differences away."""
    configs = differences.configs
    keeps_store = differences.keeps_store
    folders_around = account_for_store(state, configs.created, differences.keeps_settings)
    _note_for_the_team(state, differences)
    spare_folders = list(configs.spare_folders)
    if not keeps_store:
        spare_folders += folders_around

    bookkeeper = Bookkeeper(state)
    steps = _in_safe_order(state, differences)
    journal = journal_for(state, goal, differences.artifacts, configs.created)
    is_busy = bool(steps) or state.was_interrupted
    write_journal = bookkeeper.write_journal(journal) if is_busy else []
    # Before the steps, record all that they may create. After them, record only what is left.
    record_creations = []
    if steps and (keeps_store or state.file(created.FILE)):
        record_creations = bookkeeper.write_creations(state.created.joined(configs.created))
    if not keeps_store:
        steps += bookkeeper.remove(created.FILE)
    elif is_busy:
        steps += bookkeeper.write_creations(configs.created)

    return Plan(
        state=state,
        adapters=adapters,
        goal=goal,
        write_journal=write_journal,
        record_creations=record_creations,
        steps=steps,
        journal=journal,
        configs=configs,
        subfolders=differences.subfolders,
        runtime=differences.own_files,
        parts=differences.parts,
        artifacts=differences.artifacts,
        spare_folders=spare_folders,
    )


def _in_safe_order(state: State, differences: Differences) -> list[Step]:
    artifacts = differences.artifacts.values()
    routes = differences.route_files
    # Today's dispatcher knows an artifact with a damaged receipt only by its route's file.
    damaged = state.old_routes.keys() - differences.artifacts.keys()
    steps = [*differences.settings]
    steps += [step for step in routes.writes if step.path.name in damaged]
    steps += [*differences.runtime.writes, *differences.tables.writes]
    # A file that is in use is replaced only while a stand-in runs in its place.
    for changes in artifacts:
        steps += changes.stand_in
    standing_in = [name for name, changes in differences.artifacts.items() if changes.stand_in]
    steps += old_routes.through_stand_ins(state, differences.routes, standing_in)
    for changes in artifacts:
        steps += changes.writes
    steps += [step for step in routes.writes if step.path.name not in damaged]
    steps += [*differences.configs.steps, *differences.subfolders.steps]
    steps += differences.git_info
    for changes in [routes, *artifacts, differences.runtime, differences.tables]:
        steps += changes.removals
    return steps


def _note_for_the_team(state: State, differences: Differences) -> None:
    """Add to the record of creations what only a committed store has."""
    if not state.store.rules.committed:
        return
    creations = differences.configs.created
    creations.artifacts = list(differences.routes)
    creations.keys = set(state.created.keys)
    if state.settings.data != state.settings.stored:
        creations.keys.update(state.settings.amendment.keys)

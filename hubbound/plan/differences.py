"""Compare each part of a store with what a goal wants there."""

import msgspec
from msgspec.structs import replace

from hubbound.files.transaction import Step
from hubbound.plan.goal import Goal
from hubbound.plan.providers import Adapters
from hubbound.plan.steps.artifacts import artifact_changes
from hubbound.plan.steps.changes import Changes
from hubbound.plan.steps.configs import Configs, plan_configs
from hubbound.plan.steps.git_info import git_info_steps
from hubbound.plan.steps.routes import route_changes
from hubbound.plan.steps.runtime import runtime_changes, runtime_removal
from hubbound.plan.steps.subfolders import Subfolders, plan_subfolders
from hubbound.plan.steps.tables import table_changes
from hubbound.provider.adapter import Adapter
from hubbound.runtime.contract import STORE_RECORD
from hubbound.store.parts import needed_parts
from hubbound.store.routes import Route, route_of
from hubbound.store.runtime_files import LAUNCHER, refuse_newer
from hubbound.store.snapshot import State


class Differences(msgspec.Struct, frozen=True):
    """What each part of a store needs. A plan puts their steps in order."""

    routes: dict[str, Route]
    #: The names of the dispatcher's parts that the routes need.
    parts: list[str]
    #: Whether the store, and its settings file, are there afterwards.
    keeps_store: bool
    keeps_settings: bool
    settings: list[Step]
    configs: Configs
    artifacts: dict[str, Changes]
    runtime: Changes
    tables: Changes
    route_files: Changes
    #: What is for this clone alone, and is never drift.
    subfolders: Subfolders
    git_info: list[Step]

    @property
    def own_files(self) -> Changes:
        """The runtime's changes, with the configs of HubBound's own that the user has edited."""
        edited = self.runtime.edited + self.configs.edited
        kept = self.runtime.kept + self.configs.kept
        return replace(self.runtime, edited=edited, kept=kept)


def compare(state: State, adapters: Adapters, goal: Goal) -> Differences:
    """How the disk differs from what this release writes for a goal."""
    refuse_newer(state.data(STORE_RECORD), state.store.show())
    # A damaged artifact that the command is not about is left just as it is.
    left_alone = state.damaged.keys() - set(goal.touched)
    routes = _routes(state, goal, left_alone)
    keeps_store = bool(routes or left_alone)

    concerned = _concerned_adapters(state, adapters, goal, keeps_store)
    configs = plan_configs(state, concerned, routes, goal.force)
    settings = _settings_steps(state, adapters, goal, keeps_store)
    keeps_settings = _keeps_settings(state, settings)
    artifacts = _artifacts(state, goal, left_alone)
    parts = []
    if keeps_store:
        parts = needed_parts(routes.values(), state.store.serves_windows)
        runtime = runtime_changes(state, goal, parts, has_unknown_needs=bool(left_alone))
    else:
        runtime = runtime_removal(state, goal.force, keeps_settings)
    in_use = _in_use(adapters, routes, configs)
    subfolders = plan_subfolders(state.store, in_use, routes, goal.uninstalls)
    return Differences(
        routes=routes,
        parts=parts,
        keeps_store=keeps_store,
        keeps_settings=keeps_settings,
        settings=settings,
        configs=configs,
        artifacts=artifacts,
        runtime=runtime,
        tables=table_changes(state, adapters, routes),
        route_files=route_changes(state, adapters, routes, LAUNCHER in runtime.edited),
        subfolders=subfolders,
        git_info=git_info_steps(
            state.store, configs.registered, keeps_store, goal.uninstalls, subfolders.steps
        ),
    )


def _routes(state: State, goal: Goal, left_alone: set[str]) -> dict[str, Route]:
    routes = {name: route_of(receipt) for name, receipt in goal.receipts.items()}
    # A guard whose receipt is damaged keeps running as it was last routed.
    for name, route in state.old_routes.items():
        if name in left_alone:
            routes[name] = route
    return routes


def _concerned_adapters(
    state: State, adapters: Adapters, goal: Goal, keeps_store: bool
) -> Adapters:
    is_whole = state.was_interrupted or state.settings.amendment.keys
    if goal.providers is None or is_whole or not keeps_store:
        return adapters
    return {name: adapters[name] for name in adapters if name in goal.providers}


def _in_use(adapters: Adapters, routes: dict[str, Route], configs: Configs) -> list[Adapter]:
    """The adapters that have entries, or may have had. After a last uninstall, any may."""
    names = {provider for route in routes.values() for provider in route.providers}
    names.update(edit.provider for edit in configs.edits)
    return [adapters[name] for name in adapters if name in names or not routes]


def _settings_steps(state: State, adapters: Adapters, goal: Goal, keeps_store: bool) -> list[Step]:
    file = state.settings
    needs_file = file.data is not None or goal.sets_options
    if file.data == file.stored and not (goal.listed and needs_file):
        return []
    from hubbound.plan.steps.team_file import settings_steps

    return settings_steps(state, adapters, goal, keeps_store)


def _keeps_settings(state: State, steps: list[Step]) -> bool:
    if steps:
        return all(step.new is not None for step in steps)
    return state.settings.path.exists()


def _artifacts(state: State, goal: Goal, left_alone: set[str]) -> dict[str, Changes]:
    """The changes to the artifacts that the command is about, and to those that a crash left."""
    # With `vendor = false`, a pull that takes a receipt away leaves its files.
    pulled_away = state.synced.keys() - state.receipts.keys()
    names = {*goal.touched, *state.journal.files, *pulled_away} - left_alone
    return {
        name: artifact_changes(state, name, goal.wanted.get(name), goal.force)
        for name in sorted(names)
    }

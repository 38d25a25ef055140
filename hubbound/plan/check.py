"""The plan for a command that only looks: `sync --check` and `doctor`.

It is the plan of a sync, without the differences that are merely an earlier release's.
"""

from contextlib import suppress

from msgspec.structs import replace

from hubbound.errors import HubBoundError, nothing_changed
from hubbound.migrate import old_routes
from hubbound.migrate.recognise import (
    intact_release,
    is_released_script,
    released_entries,
    releases_of_table,
)
from hubbound.plan.apply import lock_store
from hubbound.plan.differences import Differences, compare
from hubbound.plan.goal import Goal
from hubbound.plan.plan import Plan, plan_for
from hubbound.plan.providers import Adapters
from hubbound.plan.rules import deleted_rules
from hubbound.plan.steps.changes import Changes, own_step_to
from hubbound.plan.steps.configs import Configs, configs_of, plan_configs
from hubbound.provider.finding import Finding
from hubbound.settings.file import SettingsFile
from hubbound.store.routes import hooks_for
from hubbound.store.runtime_files import LAUNCHER
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def check_plan(store: Store, adapters: Adapters) -> Plan:
    """The plan that would make a store agree with its receipts. It is never applied."""
    with lock_store(store, only_looks=True), nothing_changed():
        state = State(store)
        wanted = state.installed()
        goal = Goal(wanted, touched=list(wanted), is_about_all=True)
        differences = compare(state, adapters, goal)
        return plan_for(state, adapters, goal, _without_the_move(state, adapters, differences))


def breaches_of(
    state: State, adapters: Adapters, file: SettingsFile, asks_registries: bool = True
) -> list[Finding]:
    """The ways in which the artifacts that a settings file lists differ from it."""
    if not file.hooks and not deleted_rules(state):
        return []
    from hubbound.plan.policy import Policy

    return list(Policy(state, adapters, file, asks_registries).breaches())


def _without_the_move(state: State, adapters: Adapters, differences: Differences) -> Differences:
    if not differences.keeps_store:
        return differences
    return replace(
        differences,
        runtime=_runtime_drift(state, differences.runtime),
        tables=_table_drift(state, differences.tables),
        route_files=_route_drift(state, adapters, differences),
        configs=_config_drift(state, adapters, differences),
    )


def _runtime_drift(state: State, runtime: Changes) -> Changes:
    if not intact_release(state):
        return replace(runtime, late_removals=[])
    restore_mode = own_step_to(state, LAUNCHER, state.data(LAUNCHER), executable=True)
    return Changes(writes=restore_mode, added=runtime.added)


def _table_drift(state: State, tables: Changes) -> Changes:
    writes = []
    for step in tables.writes:
        if not releases_of_table(state, provider=step.path.stem):
            writes.append(step)
    return replace(tables, writes=writes)


def _route_drift(state: State, adapters: Adapters, differences: Differences) -> Changes:
    if not intact_release(state):
        return differences.route_files
    paths = old_routes.out_of_step(state, adapters, differences.routes)
    return Changes(writes=[step for path in paths for step in own_step_to(state, path, b"")])


def _config_drift(state: State, adapters: Adapters, differences: Differences) -> Configs:
    """The configs, with an earlier release's entries left in place.

    The rest of such a config still counts, and an agent's approval is for the entries that it has.
    """
    to_keep = {}
    for provider in {edit.provider for edit in differences.configs.edits if edit.is_change}:
        hooks = hooks_for(differences.routes, provider)
        for config in configs_of(state, adapters[provider]):
            with suppress(HubBoundError):  # a conflict that `sync` is about to resolve
                if entries := released_entries(config, hooks):
                    to_keep[provider, config.path] = entries
    if not to_keep:
        return differences.configs
    configs = plan_configs(state, adapters, differences.routes, False, to_keep)
    scripts = {step.path for step in configs.steps if is_released_script(step)}
    for at, edit in enumerate(configs.edits):
        if state.store.real(edit.file.path) in scripts:
            configs.edits[at] = replace(edit, is_change=False)
    return configs

"""What is wrong in a store."""

from collections.abc import Iterator

from hubbound.commands.doctor.artifacts import artifact_findings
from hubbound.commands.doctor.worktrees import borrows_code
from hubbound.errors import HubBoundError
from hubbound.migrate.limits import older_dispatcher
from hubbound.plan.changed_sources import changed_sources
from hubbound.plan.check import breaches_of
from hubbound.plan.drift import drift_of
from hubbound.plan.plan import Plan
from hubbound.provider.finding import Finding, fault, note
from hubbound.store.git import git_findings, uncommitted
from hubbound.store.vendoring import (
    is_unsynced,
    other_built_ins,
    out_of_reach,
    with_unsynced_as_one,
)


def store_findings(plan: Plan) -> Iterator[Finding]:
    """Drift, missing programs and packages, an older runtime, and what a clone would lack."""
    state = plan.state
    yield from _drift(plan)
    yield from other_built_ins(plan.store, state.receipts.values())
    yield from out_of_reach(plan.store, state.receipts.values())
    for change in changed_sources(state):
        yield change.drift
    for receipt in state.receipts.values():
        if plan.store.is_vendored or not plan.artifacts[receipt.name].missing:
            yield from artifact_findings(state, receipt)
    yield from _in_settings(plan)
    yield from older_dispatcher(state)
    yield from _in_git(plan)


def _drift(plan: Plan) -> list[Finding]:
    store = plan.store
    if not borrows_code(plan):
        return with_unsynced_as_one(store, drift_of(plan))
    borrowing = note(
        "this worktree runs on the main checkout's code", f"{store.run_sync} for its own"
    )
    return [borrowing, *(each for each in drift_of(plan) if not is_unsynced(store, each))]


def _in_settings(plan: Plan) -> list[Finding]:
    try:
        return breaches_of(plan.state, plan.adapters, plan.state.settings, asks_registries=False)
    except HubBoundError as error:
        return _as_faults(error)


def _as_faults(error: HubBoundError) -> list[Finding]:
    if error.problems:
        return [fault(str(problem), problem.fix.rstrip(".")) for problem in error.problems]
    return [fault(error.cause.rstrip("."), error.hint.rstrip("."))]


def _in_git(plan: Plan) -> Iterator[Finding]:
    configs = plan.configs.registered_paths
    files = plan.files_to_commit
    yield from git_findings(plan.store, configs, files)
    yield from uncommitted(plan.store, configs, files)

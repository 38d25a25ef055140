"""Make the disk agree with the receipts."""

from msgspec.structs import replace

from hubbound.api.installer import confirm_waking
from hubbound.api.results import Outcome, outcome_of, sentence
from hubbound.errors import HubBoundError
from hubbound.install.apply import change
from hubbound.install.contents import artifact_changes
from hubbound.install.drift import drift_of
from hubbound.install.plan import Goal, Plan
from hubbound.install.restore import original_files
from hubbound.install.state import Installed, State
from hubbound.install.store import Store
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.registry.sources import Sources


def sync(
    *,
    scope: Scope = "project",
    check: bool = False,
    dry_run: bool = False,
    force: bool = False,
    yes: bool = False,
    machine: Machine | None = None,
) -> Outcome:
    """Restore missing files by digest, modes and registrations. With `check`, only report.

    An edited file is drift that stays, unless `force` is set.
    """
    machine = machine or Machine.current()
    store, adapters = Store.of(machine, scope), load_adapters(machine)
    sources = Sources(machine, store.project)
    fixes: dict[str, str] = {}

    def goal(state: State) -> Goal:
        wanted = state.installed()
        if not check:
            wanted |= {
                name: Installed(conflict.receipt)
                for name, conflict in state.conflicts.items()
                if conflict.is_settled
            }
            wanted = {
                name: _with_lost_files(state, item, sources, force, fixes)
                for name, item in wanted.items()
            }
        return Goal(wanted, list(wanted), force and not check)

    def approve(plan: Plan) -> bool:
        if plan.configs.woken and not (check or dry_run or yes):
            confirm_waking(machine, plan.configs.woken)
        return not (check or dry_run)

    plan = change(store, adapters, goal, approve)
    found = drift_of(plan)
    if check:
        return Outcome(scope, ok=not found, dry_run=False, changed=False, drift=found)
    notes = [sentence(finding) for finding in plan.configs.findings if finding.level != "note"]
    outcome = outcome_of(plan, dry_run, notes)
    stuck = {
        machine.show(store.path / p) for part in plan.parts for p in [*part.missing, *part.edited]
    }
    settled = {
        machine.show(store.path / "hooks" / name)
        for name in plan.state.damaged.keys() & plan.artifacts.keys()
    }
    stuck |= {drift.path for drift in found if drift.kind == "damaged"} - settled
    left = [drift for drift in found if drift.path in stuck]
    repaired = [drift for drift in found if drift not in left]
    left = [replace(drift, fix=fixes.get(drift.path, drift.fix)) for drift in left]
    return replace(outcome, ok=not left, drift=left, repaired=repaired)


def _with_lost_files(
    state: State, item: Installed, sources: Sources, force: bool, fixes: dict[str, str]
) -> Installed:
    """An artifact with the bytes that must be put back. If they cannot be had, `fixes` says why."""
    store, name = state.store, item.receipt.name
    changes = artifact_changes(state, name, item, force=False)
    lost = [*changes.missing, *(changes.edited if force else ())]
    paths = [path.removeprefix(f"hooks/{name}/") for path in lost]
    try:
        return (
            Installed(item.receipt, original_files(sources, item.receipt, paths)) if lost else item
        )
    except HubBoundError as error:
        fix = f"it cannot be restored: {error.message} Next: {error.hint}"
        fixes.update({store.machine.show(store.path / path): fix for path in lost})
        return item

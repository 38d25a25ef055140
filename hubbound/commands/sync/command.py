"""Make the disk agree with the receipts and the settings file."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from hubbound.commands.install.goal import Request
from hubbound.commands.install.new_code import code_changes, vet
from hubbound.commands.install.outcome import artifact_outcome, install_notes
from hubbound.commands.install.refusals import (
    Flags,
    confirm_waking,
    refuse_another_signer,
    refuse_overwriting,
)
from hubbound.commands.install.request import detected
from hubbound.commands.sync.check import check_store
from hubbound.commands.sync.goal import sync_goal
from hubbound.commands.sync.refusals import confirm_listed, refuse_unregistering
from hubbound.commands.sync.restore import original_files
from hubbound.errors import HubBoundError, nothing_changed
from hubbound.machine import Machine
from hubbound.plan import packages, refusals
from hubbound.plan.apply import commit, preview
from hubbound.plan.breach import Breach
from hubbound.plan.changed_sources import ChangedSource, changed_sources
from hubbound.plan.check import breaches_of, check_goal, silenced
from hubbound.plan.drift import Drift, drift_of
from hubbound.plan.goal import Goal, settled
from hubbound.plan.outcome import Outcome, outcome_of
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters
from hubbound.plan.steps.artifacts import artifact_changes
from hubbound.plan.steps.runtime import intact_release
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.settings.file import named_settings
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import Installed, State
from hubbound.store.store import Store


def sync(
    *,
    scope: Scope = "project",
    check: bool = False,
    dry_run: bool = False,
    force: bool = False,
    yes: bool = False,
    config: str | Path | None = None,
    machine: Machine | None = None,
) -> Outcome:
    """Apply the scope's config.toml, and restore files, modes, registrations and packages.

    An edited file is drift that stays, unless `force` is set. With `check`, only report:
    against the file `config`, if one is given.
    """
    machine = machine or Machine.current()
    store, adapters = Store(machine, scope), load_adapters(machine, scope)
    if config is not None and not check:
        raise HubBoundError("another config file can only be checked against.", "add --check.")
    if check:
        other = None if config is None else named_settings(machine, config, store.base)
        return check_store(store, adapters, other)
    return sync_store(store, adapters, Flags(dry_run=dry_run, force=force, yes=yes))


def sync_store(store: Store, adapters: Adapters, flags: Flags) -> Outcome:
    """Install what the settings file lists, mend what can be mended, and report the rest."""
    with nothing_changed():
        seen = State(store)
        breaches = breaches_of(seen, adapters, seen.settings)
        found = _fetch_listed(seen, breaches, flags)
        changed = [each for each in changed_sources(seen) if each.name not in found]
        taken = _accepted(seen, changed, flags)
        vet(seen, found | taken, flags)
        listed = dict(found)
        found |= packages.with_declared(seen, taken, afresh=False)
        request = Request(detected=detected(seen, adapters, found))
        restored, obstacles = _lost_files(seen, found, flags.force)
        goal = sync_goal(seen, adapters, restored, found, request, flags.force)
        if flags.asks:
            confirm_listed(seen, listed)
        supplied = _supply_packages(seen, goal, flags.dry_run)
        for name, item in found.items():
            found[name] = packages.built(item, store.machine, flags.dry_run)
        # Neither what the file asks for nor the move from an older release is damage.
        untouched = None
        if breaches or taken or intact_release(seen):
            untouched = preview(store, adapters, check_goal)
    goal_for = partial(
        sync_goal,
        adapters=adapters,
        restored=restored,
        found=found,
        request=request,
        force=flags.force,
    )
    plan = commit(store, adapters, goal_for, partial(_may_go_ahead, flags=flags))
    left = _left(plan, obstacles)
    stuck = {drift.path for drift in left}
    mended = drift_of(untouched or plan, every_mode=True)
    repaired = [drift for drift in mended if drift.path not in stuck]
    for breach in breaches:
        if not breach.fix and breach.name in plan.goal.wanted:
            repaired.append(breach.as_repair(seen.settings, seen))
        else:
            left.append(breach.as_drift(seen.settings, seen))
    repaired += [each.drift for each in changed if each.name in taken]
    left += [each.drift for each in changed if each.name not in taken]
    left += silenced(plan)
    notes = [str(finding) for finding in plan.configs.findings if finding.level != "note"]
    if plan.goal.found:
        notes = install_notes(plan)
    artifacts = [artifact_outcome(plan, name, name in plan.goal.wanted) for name in plan.goal.found]
    outcome = outcome_of(plan, flags.dry_run, notes)
    return replace(
        outcome, ok=not left, drift=left, repaired=repaired + supplied, artifacts=artifacts
    )


def _may_go_ahead(plan: Plan, flags: Flags) -> bool:
    if plan.goal.found:
        refuse_overwriting(plan)
    if not flags.force:
        refuse_another_signer(plan)
    refusals.refuse_blindness(plan)
    refuse_unregistering(plan)
    if flags.asks:
        confirm_waking(plan)
    return refusals.unless_dry_run(plan, flags.dry_run)


def _fetch_listed(state: State, breaches: list[Breach], flags: Flags) -> dict[str, Fetched]:
    """The artifacts that the store lacks, or holds from another source or in another version."""
    names = [breach.name for breach in breaches if breach.needs_fetch]
    if not names:
        return {}
    from hubbound.source.entries import Entries

    entries = Entries(state.settings, state.sources)
    tied = {name: receipt.source for name, receipt in state.receipts.items()}
    found = {name: entries.fetch(name, tied.get(name)) for name in names}
    return packages.with_declared(state, found, afresh=False)


def _accepted(state: State, changed: list[ChangedSource], flags: Flags) -> dict[str, Fetched]:
    """A changed source may have come with a pull, so it needs somebody's yes."""
    accepted = {}
    for name, drift, fetched in changed:
        if fetched is None:
            continue
        if flags.asks:
            details = [f"{drift.path} {drift.detail}:", *code_changes(state, fetched)]
            if not state.store.machine.listener.confirm("Install this change?", details):
                continue
        accepted[name] = replace(fetched, constraint=state.receipts[name].constraint)
    return accepted


def _supply_packages(state: State, goal: Goal, dry_run: bool) -> list[Drift]:
    """Build the environments that receipts record. A check does not count their lack as drift."""
    supplied = []
    for name in sorted(goal.wanted.keys() - goal.found.keys()):
        for environment, artifact in packages.unbuilt(state, goal.wanted[name]):
            packages.build(environment, artifact, state.store.machine, dry_run)
            path = state.store.show(f"hooks/{name}")
            fix = f"run `hubbound sync{state.store.flag}`"
            supplied.append(Drift(path, "missing", "its packages are not on this machine", fix))
    return supplied


def _left(plan: Plan, obstacles: dict[str, str]) -> list[Drift]:
    """The drift that a plan does not mend."""
    show = plan.state.store.show
    paths = [path for part in plan.parts for path in (*part.missing, *part.edited, *part.added)]
    stuck = set(map(show, paths))
    mended = {show(f"hooks/{name}") for name in plan.artifacts if name in plan.state.damaged}
    left = []
    for drift in drift_of(plan):
        if drift.path in stuck or (drift.kind == "damaged" and drift.path not in mended):
            left.append(replace(drift, fix=obstacles.get(drift.path, drift.fix)))
    return left


def _lost_files(
    state: State, replaced: Collection[str], force: bool
) -> tuple[dict[str, Installed], dict[str, str]]:
    """The bytes that must be put back, and for each file that cannot be had, why not."""
    restored = {}
    obstacles = {}
    for name, item in settled(state).items():
        changes = artifact_changes(state, name, item, force=False)
        lost = list(changes.missing)
        if force:
            lost += changes.edited
        if not lost or name in replaced:
            continue
        paths = [path.removeprefix(f"hooks/{name}/") for path in lost]
        try:
            files = original_files(state.sources, item.receipt, paths)
            restored[name] = Installed(item.receipt, files)
        except HubBoundError as error:
            for path in map(state.store.show, lost):
                obstacles[path] = f"it cannot be restored: {error.message} Next: {error.hint}"
    return restored, obstacles

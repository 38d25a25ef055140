"""What a sync has mended, and what drift remains."""

from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.commands.install.outcome import artifact_outcome, install_notes
from hubbound.commands.sync.check import silenced_artifacts
from hubbound.commands.sync.preparation import Preparation
from hubbound.files.conflicts import marked_sides
from hubbound.plan.drift import drift_of
from hubbound.plan.outcome import Outcome, as_drift, for_this_machine, outcome_of
from hubbound.plan.plan import Plan
from hubbound.provider.finding import Finding, drifted
from hubbound.store.parts import part_path
from hubbound.store.vendoring import is_about_fetched, is_unsynced, with_unsynced_as_one


def sync_outcome(plan: Plan, damage: Plan, preparation: Preparation, dry_run: bool) -> Outcome:
    """The outcome of a sync. `damage` is a plan that would have mended, and done nothing else."""
    remaining = list(_unmended(plan, preparation.unrestorable | _lost_parts(plan)))
    unmended_places = {finding.place for finding in remaining}
    damaged = drift_of(damage, every_mode=True)
    repaired = [finding for finding in damaged if finding.place not in unmended_places]
    if any(is_about_fetched(plan.store, finding) for finding in remaining):
        repaired = [finding for finding in repaired if not is_unsynced(plan.store, finding)]
    repaired = with_unsynced_as_one(plan.store, repaired)
    repaired += _team_file_conflict(plan)
    for breach in preparation.breaches:
        if breach.repair and breach.artifact in plan.goal.touched:
            repaired.append(replace(breach, message=breach.repair))
        else:
            remaining.append(breach)
    repaired += preparation.accepted_sources
    repaired += preparation.built_packages
    remaining += preparation.other_sources
    remaining += silenced_artifacts(plan)

    goal = plan.goal
    return replace(
        outcome_of(plan, dry_run, _notes(plan)),
        ok=not remaining,
        drift=as_drift(remaining),
        repaired=as_drift(repaired),
        artifacts=[artifact_outcome(plan, name, name in goal.wanted) for name in goal.fetched],
    )


def _notes(plan: Plan) -> list[str]:
    if plan.goal.fetched:
        return install_notes(plan)
    findings = for_this_machine(plan.configs.findings_at("fault", "waiting"), plan)
    return list(map(str, findings))


def _team_file_conflict(plan: Plan) -> Iterator[Finding]:
    file = plan.state.settings
    if marked_sides(file.stored or b""):
        yield drifted(file.name, "damaged", "two branches' tables are in a merge conflict", "")


def _lost_parts(plan: Plan) -> dict[str, str]:
    """What to do about each part of another release that neither the store nor git has."""
    fixes = {}
    for name, receipt in plan.goal.receipts.items():
        for path in map(part_path, receipt.parts):
            upgrade = f"hubbound upgrade {name}{plan.store.flag}"
            fixes[plan.store.show(path)] = f"it is another release's: run `{upgrade}`"
    return fixes


def _unmended(plan: Plan, unrestorable: dict[str, str]) -> Iterator[Finding]:
    """The drift that a plan does not mend."""
    files = _unmended_files(plan)
    mended_receipts = _mended_receipts(plan)
    for finding in drift_of(plan):
        is_still_damaged = finding.kind == "damaged" and finding.place not in mended_receipts
        if finding.place in files or is_still_damaged:
            yield replace(finding, fix=unrestorable.get(finding.place, finding.fix))


def _unmended_files(plan: Plan) -> set[str]:
    paths = []
    for changes in plan.changes:
        paths += [*changes.missing, *changes.edited, *changes.added]
    return {plan.store.show(path) for path in paths}


def _mended_receipts(plan: Plan) -> set[str]:
    """The folders of the artifacts whose damaged receipts the plan replaces."""
    names = plan.artifacts.keys() & plan.state.damaged.keys()
    return {plan.store.show(f"hooks/{name}") for name in names}

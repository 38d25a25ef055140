"""What became of a plan."""

import msgspec

from hubbound import __version__
from hubbound.artifact.manifest import Mode
from hubbound.plan.drift import Drift
from hubbound.plan.plan import Plan
from hubbound.provider.adapter import Scope
from hubbound.provider.status import Status


class ArtifactOutcome(msgspec.Struct, frozen=True):
    """What became of one artifact."""

    name: str
    version: str
    path: str
    #: The providers that hold it afterwards.
    providers: list[str]
    statuses: list[Status] = []
    previous_version: str = ""
    #: Changes since that version which deserve a look, such as another trigger.
    changes: list[str] = []
    mode: Mode = "enforce"
    #: For each of its environments, the packages in it.
    packages: list[str] = []


class Outcome(msgspec.Struct, frozen=True):
    """What an install, upgrade, uninstall or sync did to one store."""

    scope: Scope
    #: False if `strict` refused, or drift remains. The command line then exits 1.
    ok: bool
    dry_run: bool
    #: Whether any file was changed, or on a dry run would be.
    changed: bool
    artifacts: list[ArtifactOutcome] = []
    notes: list[str] = []
    #: What could not be done, though the rest was.
    errors: list[str] = []
    #: The user's own files, left in the store.
    kept: list[str] = []
    drift: list[Drift] = []
    repaired: list[Drift] = []
    diff: str = ""
    #: What the user has to do before the hooks run. Some of these are among the notes too.
    next_steps: list[str] = []


def outcome_of(plan: Plan, dry_run: bool, notes: list[str], ok: bool = True) -> Outcome:
    """The part of an outcome that every plan has."""
    state = plan.state
    told = notes + [str(finding) for finding in plan.configs.findings if finding.level == "note"]
    if ok and not dry_run:
        told += [file.adapter.config.reload for file in plan.configs.changed]
    if ok and plan.runtime.writes and state.record and state.record.runtime != __version__:
        told.append(_moved(plan))
    for name, why in state.damaged.items():
        if name not in plan.artifacts:
            told.append(f"the receipt of {name} is damaged ({why}); see `hubbound doctor`")
    diff = ""
    if dry_run:
        from hubbound.plan.diff import diff_of

        diff = diff_of(plan)
    return Outcome(
        scope=state.store.scope,
        ok=ok,
        dry_run=dry_run,
        changed=ok and plan.is_change,
        notes=[note for note in dict.fromkeys(told) if note],
        kept=[state.store.show(path) for part in plan.parts for path in part.kept],
        diff=diff,
        next_steps=_next_steps(plan) if ok and not dry_run else [],
    )


def _next_steps(plan: Plan) -> list[str]:
    store = plan.state.store
    if store.is_staged and plan.is_change:
        return [f"put the files from {store.base} on each machine, where they must belong to root"]
    steps = []
    if plan.goal.found:
        if any(finding.level == "fault" for finding in plan.configs.findings):
            steps.append("mend what is limited above, and check with `hubbound doctor`")
        steps += [finding.fix for finding in plan.configs.findings if finding.level == "waiting"]
        edits = [edit for edit in plan.configs.edits if edit.wanted and not edit.previous]
        if names := dict.fromkeys(
            edit.file.adapter.name for edit in edits if edit.file.facts.trust
        ):
            steps.append(f"trust this folder in {', '.join(names)}, or no hook runs there")
        if not store.rules.in_checkout and (hooks := ", ".join(_needing_trust(plan))):
            steps.append(f"run `hubbound trust` in each project whose programs {hooks} may run")
    steps += [file.adapter.config.reload for file in plan.configs.changed]
    return [step for step in dict.fromkeys(steps) if step]


def _needing_trust(plan: Plan) -> list[str]:
    installed = [name for name in plan.goal.found if name in plan.goal.wanted]
    return [name for name in installed if plan.goal.wanted[name].receipt.runs_project_code]


def _moved(plan: Plan) -> str:
    store = plan.state.store
    note = f"{store.show()} moves to HubBound {__version__}, which older versions cannot change"
    if store.rules.committed:
        advice = f"`git add {store.show()}`, and commit it with the agents' configs"
        return f"{note}; {advice}"
    return note

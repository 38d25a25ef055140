"""What the changing commands return. `--json` prints these as they are."""

import msgspec

from hubbound.install.drift import Drift
from hubbound.install.plan import Plan
from hubbound.provider.adapter import Scope
from hubbound.provider.site import Finding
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


def outcome_of(plan: Plan, dry_run: bool, notes: list[str], ok: bool = True) -> Outcome:
    """The part of an outcome that every plan has."""
    store = plan.state.store
    told = [*notes, *(sentence(f) for f in plan.configs.findings if f.level == "note")]
    told += [
        site.adapter.config.reload
        for site in plan.configs.changed
        if site.adapter.config.reload and ok and not dry_run
    ]
    told += [
        f"the receipt of {name} is damaged ({why}); see `hubbound doctor`"
        for name, why in plan.state.damaged.items()
        if name not in plan.artifacts
    ]
    return Outcome(
        scope=store.scope,
        ok=ok,
        dry_run=dry_run,
        changed=ok and bool(plan.steps),
        notes=list(dict.fromkeys(told)),
        kept=[store.machine.show(store.path / path) for part in plan.parts for path in part.kept],
        diff=_diff(plan) if dry_run else "",
    )


def _diff(plan: Plan) -> str:
    from hubbound.install.diff import diff_of

    return diff_of(plan)


def sentence(finding: Finding) -> str:
    """A finding and its fix in one line."""
    return f"{finding.message}: {finding.fix}" if finding.fix else finding.message

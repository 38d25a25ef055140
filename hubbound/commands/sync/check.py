"""`sync --check`: compare a store with its receipts and a settings file, and change nothing."""

from collections.abc import Iterator

from hubbound.plan.changed_sources import changed_sources
from hubbound.plan.check import breaches_of, check_plan
from hubbound.plan.drift import drift_of
from hubbound.plan.outcome import Outcome, as_drift
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters
from hubbound.provider.finding import Finding, drifted, fault
from hubbound.settings.file import SettingsFile
from hubbound.store.git import git_findings, is_all_staged, is_committed, stores_below, uncommitted
from hubbound.store.receipt import Receipt
from hubbound.store.store import Store
from hubbound.store.vendoring import is_about_fetched, other_built_ins, out_of_reach, still_tracked


def check_store(store: Store, adapters: Adapters, other: SettingsFile | None) -> Outcome:
    """Report drift from the receipts, and from the store's settings file or else from `other`."""
    plan = check_plan(store, adapters)
    plan.state.settings.check()
    drift = drift_of(plan)
    findings = [finding for finding in drift if not is_about_fetched(store, finding)]
    findings += other_built_ins(store, plan.state.receipts.values())
    findings += _breaches(plan, other)
    findings += silenced_artifacts(plan)
    findings += [change.drift for change in changed_sources(plan.state)]
    findings += _lost_to_a_clone(plan)
    return Outcome(
        store.scope,
        ok=not findings,
        dry_run=False,
        changed=False,
        notes=[] if findings else _notes(plan, is_synced=not drift),
        drift=as_drift(findings),
    )


def _notes(plan: Plan, is_synced: bool) -> list[str]:
    # What is only this user's or this machine's does not fail the check.
    notes = [str(finding) for finding in plan.configs.findings_at("fault")]
    notes += map(str, out_of_reach(plan.store, plan.state.receipts.values()))
    if not is_synced:
        notes.append(f"what is committed is right, but this checkout must {plan.store.run_sync}")
    for folder in stores_below(plan.store):
        notes.append(f"{folder} has a store of its own: run the check there too")
    if not plan.state.receipts:
        notes.append(f"nothing is installed in {plan.store.path}")
    return notes


def _breaches(plan: Plan, other: SettingsFile | None) -> list[Finding]:
    state = plan.state
    if other is None:
        return breaches_of(state, plan.adapters, state.settings)
    breaches = breaches_of(state, plan.adapters, other)
    # The next sync would apply these, and so undo what the other file demands.
    pending = breaches_of(state, plan.adapters, state.settings, asks_registries=False)
    return breaches + [breach for breach in pending if breach.artifact in other.hooks]


def _lost_to_a_clone(plan: Plan) -> list[Finding]:
    store = plan.store
    if not store.rules.committed:
        return []
    configs = plan.configs.registered_paths
    files = plan.files_to_commit
    findings = list(git_findings(store, configs, files))
    if not findings and is_all_staged(store, configs):
        findings += uncommitted(store, configs, files)
    if tracked := still_tracked(store):
        message = (
            f"git tracks {len(tracked)} files of code, such as {tracked[0]}, with vendor = false"
        )
        findings.append(fault(message, f"{store.run_sync}, and commit their removal"))
    return [drifted(store.show(), "git", finding.message, finding.fix) for finding in findings]


def silenced_artifacts(plan: Plan) -> Iterator[Finding]:
    """Drift for the artifacts that an agent's settings in the repository keep from running.

    In system scope, that goes for a file's owner and mode too.
    """
    store = plan.store
    for finding in plan.configs.findings:
        is_fault = finding.level == "fault" or finding.stops_teammates
        if not is_fault or finding.file is None:
            continue
        names = _artifacts_concerned(plan, finding)
        if names and (store.is_managed or is_committed(store, finding.file)):
            message = f"{', '.join(names)} cannot run in {finding.provider}: {finding.message}"
            yield drifted(store.machine.show(finding.file), "policy", message, finding.fix)


def _artifacts_concerned(plan: Plan, finding: Finding) -> list[str]:
    receipts = plan.goal.receipts
    return [name for name in sorted(receipts) if _concerns(finding, receipts[name])]


def _concerns(finding: Finding, receipt: Receipt) -> bool:
    if finding.trigger:
        return receipt.runs_on(finding.provider, finding.trigger)
    return finding.provider in receipt.providers

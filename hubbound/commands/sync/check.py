"""`sync --check`."""

from collections.abc import Iterator

from hubbound.plan.apply import preview
from hubbound.plan.changed_sources import changed_sources
from hubbound.plan.check import breaches_of, check_goal, silenced
from hubbound.plan.drift import Drift, drift_of
from hubbound.plan.outcome import Outcome
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters
from hubbound.settings.file import SettingsFile
from hubbound.store.git import git_findings, is_all_staged, uncommitted
from hubbound.store.store import Store


def check_store(store: Store, adapters: Adapters, other: SettingsFile | None) -> Outcome:
    """Report drift from the receipts, and from the store's settings file or else from `other`."""
    plan = preview(store, adapters, check_goal)
    state = plan.state
    state.settings.check()
    file = other or state.settings
    drift = drift_of(plan)
    drift += [breach.as_drift(file, state) for breach in breaches_of(state, adapters, file)]
    if other:
        # The next sync would apply these, and so undo what the other file demands.
        pending = breaches_of(state, adapters, state.settings, asks_registries=False)
        drift += [
            each.as_drift(state.settings, state) for each in pending if each.name in file.hooks
        ]
    drift += silenced(plan)
    drift += [each.drift for each in changed_sources(state)]
    drift += _lost_to_a_clone(plan)
    notes = []
    if not drift:  # what is only this user's or this machine's does not fail the check
        notes += [str(finding) for finding in plan.configs.findings if finding.level == "fault"]
    if not drift and not state.receipts:
        notes.append(f"nothing is installed in {store.path}")
    return Outcome(store.scope, not drift, dry_run=False, changed=False, notes=notes, drift=drift)


def _lost_to_a_clone(plan: Plan) -> Iterator[Drift]:
    store = plan.state.store
    if store.rules.committed:
        configs = [file.path for file in plan.configs.registered]
        files = plan.needed_files
        findings = list(git_findings(store, configs, files))
        if not findings and is_all_staged(store, configs):
            findings += uncommitted(store, configs, files)
        for finding in findings:
            yield Drift(store.show(), "git", finding.message, finding.fix)

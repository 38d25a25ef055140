"""Put fetched artifacts into a store: what install, upgrade and test have in common."""

from msgspec.structs import replace

from hubbound.artifact.options import in_force, shown
from hubbound.commands.install.statuses import statuses_of
from hubbound.plan.outcome import ArtifactOutcome
from hubbound.plan.plan import Plan
from hubbound.provider.checks.managed_settings import silencing
from hubbound.source.origin import Fetched
from hubbound.store import other_tools
from hubbound.store.disabled import disabled_in
from hubbound.store.git import git_findings
from hubbound.store.receipt import Receipt


def install_notes(plan: Plan) -> list[str]:
    """What the user should know about the artifacts that a plan puts in."""
    store = plan.state.store
    notes = []
    for name, item in plan.goal.found.items():
        ignored_tools = [p for p in item.artifact.warnings if p.key.endswith("tools")]
        notes += [f"{name}: {text}" for text in [*item.warnings, *ignored_tools]]
    notes += _on_failing_closed(plan)
    notes += [f"this wakes the dormant hook `{command}`" for command in plan.configs.woken]
    for name in sorted(disabled_in(store).intersection(plan.goal.found)):
        notes.append(f"{name} is disabled for you: run `hubbound enable {name}`")
    if store.checkout not in (None, store.machine.cwd.resolve()):
        notes.append(f"the project root is {store.checkout}")
        notes += [file.facts.note.rstrip(".") for file in plan.configs.registered]
    for file in plan.configs.changed:
        pin = file.adapter.system and file.adapter.system.pin
        if store.is_managed and pin and not any(silencing(file)):
            notes.append(
                f"{file.adapter.title} has {'.'.join(pin.key)} pinned, "
                "which also wakes any hooks that a user has switched off"
            )
    if store.rules.committed:
        new = [step.path.name for part in plan.artifacts.values() for step in part.writes]
        notes += other_tools.advice(store.base, new)
    configs = [file.path for file in plan.configs.registered]
    return notes + [str(finding) for finding in git_findings(store, configs, plan.needed_files)]


def _on_failing_closed(plan: Plan) -> list[str]:
    """A note on the guards that block when they fail, though nobody has said that they should."""
    names = []
    for name in sorted(plan.goal.found.keys() & plan.goal.wanted.keys()):
        receipt = plan.goal.wanted[name].receipt
        if not receipt.on_error and any(hook.blocks_by_default for hook in receipt.stated_hooks):
            names.append(name)
    if not names:
        return []
    return [
        f"on_error defaults to block for a guard, so a call is blocked if {' or '.join(names)} "
        'crashes or times out; "needs": [] in the manifest makes a hook an observer'
    ]


def artifact_outcome(plan: Plan, name: str, is_ok: bool) -> ArtifactOutcome:
    """What became of one fetched artifact."""
    version = plan.goal.found[name].artifact.manifest.version
    outcome = ArtifactOutcome(name, version, "", [], statuses_of(plan, name))
    old = plan.state.receipts.get(name)
    if old:
        outcome = replace(outcome, providers=old.providers, previous_version=old.version)
    if not is_ok or name not in plan.goal.touched:
        return outcome
    new = plan.goal.wanted[name].receipt
    if old:
        outcome = replace(outcome, changes=_changes(old, new, plan.goal.found[name]))
    return replace(
        outcome,
        path=plan.state.store.show(f"hooks/{name}"),
        providers=new.providers,
        mode=new.mode,
        packages=[str(environment) for environment in new.environments],
    )


def _changes(old: Receipt, new: Receipt, fetched: Fetched) -> list[str]:
    changes = []
    for key in ("trigger", "hook_category", "on_error"):
        # Only on_error may be left out, and a receipt without it means allow.
        before = sorted({getattr(hook, key) or "allow" for hook in old.content})
        after = sorted({getattr(hook, key) or "allow" for hook in new.content})
        if before != after:
            changes.append(f"{key} changes from {', '.join(before)} to {', '.join(after)}")
    if old.source.kind != new.source.kind:
        changes.append(f"the source changes from {old.source} to {new.source}")
    if old.constraint and old.constraint != new.constraint:
        constraint = new.constraint or "none"
        changes.append(f"the constraint changes from {old.constraint} to {constraint}")
    if dropped := ", ".join(sorted({*old.providers} - {*new.providers})):
        changes.append(f"it leaves {dropped}, and a later upgrade will not bring it back")
    before_values = in_force(old.options, old.values)
    for key, value in in_force(new.options, new.values).items():
        if (
            key not in new.values
            and key not in old.values
            and before_values.get(key, value) != value
        ):
            changes.append(f"the default of {key} changes to {shown(value)}")
    if old.signer and old.signer != new.signer:
        changes.append(f"the signer changes from {old.signer} to {new.signer or 'nobody'}")
    if old.version == new.version and not old.is_of(fetched):
        changes.append("the content changes, but not the version")
    return changes

"""What became of the artifacts that a plan puts in, and what the user should know about them."""

from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.artifact.interpreters import missing_commands
from hubbound.artifact.options import in_force, shown
from hubbound.commands.install.statuses import statuses_of
from hubbound.plan.outcome import ArtifactOutcome, Outcome, outcome_of
from hubbound.plan.plan import Plan
from hubbound.plan.providers import providers_holding
from hubbound.provider.checks.managed_settings import silencing
from hubbound.source.origin import Fetched
from hubbound.store import other_tools
from hubbound.store.disabled import disabled_in
from hubbound.store.git import git_findings
from hubbound.store.receipt import Receipt


def install_outcome(plan: Plan, dry_run: bool, ok: bool) -> Outcome:
    """The outcome of an install or an upgrade."""
    artifacts = [artifact_outcome(plan, name, ok) for name in plan.goal.fetched]
    if is_all_skipped(plan):
        next_step = _step_after_skipping(plan)
        outcome = Outcome(plan.store.scope, ok, dry_run, changed=False, next_steps=[next_step])
    else:
        outcome = outcome_of(plan, dry_run, install_notes(plan), ok)
    return replace(outcome, artifacts=artifacts)


def is_all_skipped(plan: Plan) -> bool:
    """Whether artifacts were fetched, and no provider can run any of them."""
    return bool(plan.goal.fetched) and not plan.goal.touched


def _step_after_skipping(plan: Plan) -> str:
    asked = {name for names in plan.goal.asked_providers.values() for name in names}
    for provider in asked & plan.adapters.keys():
        scopes = plan.adapters[provider].scopes
        if plan.store.scope not in scopes and "user" in scopes:
            return "no hook was installed; install with --scope user"
    return "no hook was installed; `hubbound providers` shows what each agent has"


def install_notes(plan: Plan) -> list[str]:
    """What the user should know about the artifacts that a plan puts in."""
    return [
        *_on_warnings(plan),
        *_on_failing_closed(plan),
        *_on_rules_left_out(plan),
        *_on_woken_hooks(plan),
        *_on_disabled(plan),
        *_on_project_root(plan),
        *_on_pins(plan),
        *_on_other_tools(plan),
        *_on_git(plan),
    ]


def _on_warnings(plan: Plan) -> Iterator[str]:
    for name, item in plan.goal.fetched.items():
        for warning in item.warnings:
            yield f"{name}: {warning}"
        yield from missing_commands(item.artifact.manifest, plan.store.for_hooks)
        for problem in item.artifact.warnings:
            if problem.key.endswith("tools"):  # tools that the hook's trigger ignores
                yield f"{name}: {problem}"


def _on_failing_closed(plan: Plan) -> Iterator[str]:
    receipts = plan.goal.receipts
    installed = sorted(plan.goal.fetched.keys() & receipts.keys())
    if names := [name for name in installed if _blocks_by_default(receipts[name])]:
        yield (
            f"on_error defaults to block for a guard, so a call is blocked if {' or '.join(names)} "
            'crashes or times out; "needs": [] in the manifest makes a hook an observer'
        )


def _blocks_by_default(receipt: Receipt) -> bool:
    """Whether a guard blocks when it fails, though nobody has said that it should."""
    scripts = [hook for hook in receipt.stated_hooks if not hook.rule]
    return not receipt.on_error and any(hook.blocks_by_default for hook in scripts)


def _on_rules_left_out(plan: Plan) -> Iterator[str]:
    """A rule stays in the agents that have it, so one that is new to the store lacks it."""
    state = plan.state
    receipts = plan.goal.receipts
    now = {provider for receipt in receipts.values() for provider in receipt.providers}
    new = now - providers_holding(state, state.receipts)
    rules = [name for name, rule in state.settings.rules.items() if not rule.providers]
    if new and (names := [name for name in rules if name in state.receipts]):
        yield (
            f"{', '.join(sorted(new))} will not have the rules {', '.join(names)}: "
            f"give them providers in {state.settings.name}, and {plan.store.run_sync}"
        )


def _on_woken_hooks(plan: Plan) -> list[str]:
    return [f"this wakes the dormant hook `{command}`" for command in plan.configs.woken]


def _on_disabled(plan: Plan) -> Iterator[str]:
    disabled = disabled_in(plan.store).intersection(plan.goal.fetched)
    for name in sorted(disabled):
        yield f"{name} is disabled for you: run `hubbound enable {name}`"


def _on_project_root(plan: Plan) -> Iterator[str]:
    root = plan.store.checkout
    if root and root != plan.store.machine.cwd.resolve():
        yield f"the project root is {root}"
        for file in plan.configs.registered:
            yield file.facts.note.rstrip(".")


def _on_pins(plan: Plan) -> Iterator[str]:
    if not plan.store.is_managed:
        return
    for file in plan.configs.changed:
        system = file.adapter.system
        if system and system.pin and not any(silencing(file)):
            yield (
                f"{file.adapter.title} has {'.'.join(system.pin.key)} pinned, "
                "which also wakes any hooks that a user has switched off"
            )


def _on_other_tools(plan: Plan) -> list[str]:
    if not plan.store.rules.committed:
        return []
    written = [step.path.name for changes in plan.artifacts.values() for step in changes.writes]
    return other_tools.advice(plan.store.base, written)


def _on_git(plan: Plan) -> list[str]:
    findings = git_findings(plan.store, plan.configs.registered_paths, plan.files_to_commit)
    return [str(finding) for finding in findings]


def artifact_outcome(plan: Plan, name: str, ok: bool) -> ArtifactOutcome:
    """What became of one fetched artifact. If it was not installed, it has no path."""
    item = plan.goal.fetched[name]
    old = plan.state.receipts.get(name)
    outcome = ArtifactOutcome(
        name=name,
        version=item.artifact.manifest.version,
        path="",
        providers=old.providers if old else [],
        statuses=statuses_of(plan, name),
        previous_version=old.version if old else "",
    )
    if not ok or name not in plan.goal.touched:
        return outcome
    new = plan.goal.wanted[name].receipt
    return replace(
        outcome,
        path=plan.store.show(f"hooks/{name}"),
        providers=new.providers,
        changes=list(_changes(old, new, item)) if old else [],
        mode=new.mode,
        packages=[str(environment) for environment in new.environments],
    )


def _changes(old: Receipt, new: Receipt, item: Fetched) -> Iterator[str]:
    """The changes since the installed version that deserve a look."""
    yield from _changed_hooks(old, new)
    yield from _changed_source(old, new)
    if dropped := sorted(set(old.providers) - set(new.providers)):
        yield f"it leaves {', '.join(dropped)}, and a later upgrade will not bring it back"
    yield from _changed_defaults(old, new)
    if old.signer and old.signer != new.signer:
        yield f"the signer changes from {old.signer} to {new.signer or 'nobody'}"
    if old.version == new.version and not old.is_of(item) and not new.is_rule:
        yield "the content changes, but not the version"


def _changed_hooks(old: Receipt, new: Receipt) -> Iterator[str]:
    for key in ("trigger", "hook_category", "on_error"):
        before = _values_in_hooks(old, key)
        after = _values_in_hooks(new, key)
        if before != after:
            yield f"{key} changes from {before} to {after}"


def _values_in_hooks(receipt: Receipt, key: str) -> str:
    # Only on_error may be left out, and a receipt without it means allow.
    values = {getattr(hook, key) or "allow" for hook in receipt.content}
    return ", ".join(sorted(values))


def _changed_source(old: Receipt, new: Receipt) -> Iterator[str]:
    if old.source.kind != new.source.kind:
        yield f"the source changes from {old.source} to {new.source}"
    if old.constraint and old.constraint != new.constraint:
        yield f"the constraint changes from {old.constraint} to {new.constraint or 'none'}"


def _changed_defaults(old: Receipt, new: Receipt) -> Iterator[str]:
    before = in_force(old.options, old.values)
    for key, value in in_force(new.options, new.values).items():
        is_set = key in new.values or key in old.values
        if not is_set and key in before and before[key] != value:
            yield f"the default of {key} changes to {shown(value)}"

"""The ways in which the disk has drifted from the receipts, as a plan shows them."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.files.transaction import Step
from hubbound.plan.plan import Plan
from hubbound.plan.steps.changes import Changes
from hubbound.plan.steps.configs import Edit
from hubbound.provider.finding import Finding, drifted
from hubbound.runtime.contract import SYNCED
from hubbound.source.builtin import builtin_names, read_builtin
from hubbound.store import created
from hubbound.store.git import left_out
from hubbound.store.modes import never_executable
from hubbound.store.receipt import Receipt, manifest_of, with_on_error
from hubbound.store.snapshot import MISSING, State
from hubbound.store.store import Store


def drift_of(plan: Plan, every_mode: bool = False) -> list[Finding]:
    """All that `sync` would mend, and all that it cannot.

    An executable mode that was never there counts only with `every_mode`.
    """
    return [
        *_damaged_receipts(plan.state),
        *_edited_receipts(plan),
        *_in_artifacts_and_runtime(plan),
        *_in_configs(plan),
        *_in_whole_store(plan),
        *_in_steps(plan, every_mode),
    ]


def _damaged_receipts(state: State) -> Iterator[Finding]:
    for name, why in state.damaged.items():
        folder = state.store.show(f"hooks/{name}")
        fix = _fix_for_damage(state, name)
        yield drifted(folder, "damaged", f"its receipt is damaged: {why}", fix)


def _fix_for_damage(state: State, name: str) -> str:
    store = state.store
    with suppress(HubBoundError):
        if name in state.settings.rules:
            return store.run_sync
    if state.damaged[name] == MISSING:
        return f"restore it from git, or run `hubbound uninstall {name}{store.flag}`"
    conflict = state.conflicts.get(name)
    if conflict is None:
        return f"restore it from git, or install {name} again with --force"
    if conflict.is_of_providers:
        return store.run_sync
    return f"take that whole folder from one branch, then {store.run_sync}"


def _edited_receipts(plan: Plan) -> Iterator[Finding]:
    """Receipts that each file fits, though together the files are something else."""
    state = plan.state
    for name, changes in plan.artifacts.items():
        receipt = state.receipts.get(name)
        artifact = receipt and _artifact_at_hand(state, receipt, changes)
        if receipt and artifact and not _describes(receipt, artifact):
            message = "its receipt was edited: it no longer describes the artifact with that digest"
            fix = f"restore it from git, or install {name} again"
            if receipt.is_rule:
                fix = plan.store.run_sync
            yield drifted(plan.store.show(f"hooks/{name}"), "damaged", message, fix)


def _artifact_at_hand(state: State, receipt: Receipt, changes: Changes) -> Artifact | None:
    """An artifact with all its files. Those of a built-in one need not be in the store."""
    is_whole = not changes.missing and not changes.edited
    if is_whole and all(_sets_only_the_mode(step) or step.quiet for step in changes.writes):
        return state.artifact(receipt.name)
    if state.store.is_vendored or receipt.name not in builtin_names():
        return None
    built_in = read_builtin(receipt.name)
    if receipt.source.kind != "builtin" or receipt.version != built_in.manifest.version:
        return None
    return Artifact(manifest_of(receipt), built_in.files)


def _describes(receipt: Receipt, artifact: Artifact) -> bool:
    hashes = {path: sha256(data) for path, data in artifact.files.items()}
    if not receipt.has_digest_of(artifact) or not receipt.files.items() <= hashes.items():
        return False
    if any(hook.rule and hook not in artifact.manifest.hooks for hook in receipt.stated_hooks):
        return False  # the keys around a rule follow from it
    # Both of these groups of keys are optional, and each is checked where it is present.
    records_on_error = receipt.stated_on_error or receipt.on_error
    if records_on_error and receipt != with_on_error(receipt, receipt.on_error):
        return False
    records_packages = receipt.environments or receipt.bare
    return not records_packages or _has_declared_packages(receipt, artifact)


def _has_declared_packages(receipt: Receipt, artifact: Artifact) -> bool:
    declared = declared_by(artifact, receipt.digest)
    recorded, wanted = map(_without_choices, (receipt.environments, declared.environments))
    return recorded == wanted and receipt.bare == declared.bare


def _without_choices(environments: list[Environment]) -> list[Environment]:
    """Without the versions, or what they were chosen by. Releases differ in what they record."""
    return [replace(each.as_declared, exclude_newer="") for each in environments]


def _in_artifacts_and_runtime(plan: Plan) -> Iterator[Finding]:
    store = plan.store
    force = f"run `hubbound sync --force{store.flag}`"
    for changes in plan.changes:
        for path in changes.missing:
            yield drifted(store.show(path), "missing", "is missing", store.run_sync)
        for path in changes.edited:
            fix = f"{force} to put the original back"
            yield drifted(store.show(path), "altered", "was altered", fix)
        for path in changes.added:
            fix = f"move it out of the store, or {force} to delete it"
            yield drifted(store.show(path), "added", "was added, and no receipt lists it", fix)


def _in_configs(plan: Plan) -> list[Finding]:
    return [_registration_drift(plan, edit) for edit in plan.configs.edits if edit.is_change]


def _registration_drift(plan: Plan, edit: Edit) -> Finding:
    store = plan.store
    if edit.file.name in plan.configs.resolved:
        flaw = "is in a merge conflict"
    elif not edit.wanted:
        flaw = "has no installed artifact behind it"
    elif store.is_managed:
        flaw = "is missing or altered, or else its pin is"
    else:
        flaw = "is missing or altered"
    fix = store.run_sync
    if not edit.wanted and not plan.goal.wanted:
        fix = f"restore {store.show()}, or run `hubbound uninstall --all{store.flag}`"
    message = f"a registration for {edit.provider} {flaw}"
    return drifted(edit.file.name, "registration", message, fix)


def _in_whole_store(plan: Plan) -> Iterator[Finding]:
    store = plan.store
    if plan.state.was_interrupted:
        yield drifted(store.show(), "unfinished", "a command was cut off", store.run_sync)
    if finding := left_out(store, plan.configs.paths):
        yield drifted(store.show(), "missing", finding.message, finding.fix)


def _in_steps(plan: Plan, every_mode: bool) -> Iterator[Finding]:
    steps = plan.net_steps
    if not every_mode:
        steps = _without_modes_never_there(plan.state, steps)
    removed_late = {step.path for step in plan.runtime.late_removals}
    for step in steps:
        is_bookkeeping = step.path.name == created.FILE or step.path in removed_late
        if step.new is None and step.path.parent == plan.store.path / SYNCED:
            continue
        if not step.shared and not is_bookkeeping:
            yield _file_drift(plan.store, step)


def _without_modes_never_there(state: State, steps: list[Step]) -> list[Step]:
    if not any(map(_sets_only_the_mode, steps)):
        return steps  # git need not be asked
    excused = never_executable(state)
    return [step for step in steps if not (_sets_only_the_mode(step) and step.path in excused)]


def _sets_only_the_mode(step: Step) -> bool:
    return step.old == step.new


def _file_drift(store: Store, step: Step) -> Finding:
    place = store.machine.show(step.path)
    fix = store.run_sync
    if step.old is None:
        return drifted(place, "missing", "is missing", fix)
    if _sets_only_the_mode(step):
        return drifted(place, "mode", "has lost its executable mode", fix)
    if step.new is None:
        return drifted(place, "stale", "is left over", fix)
    return drifted(place, "altered", "is altered or out of date", fix)

"""A plan as the ways in which the disk has drifted from the receipts."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.model import Artifact
from hubbound.files.transaction import Step
from hubbound.plan.plan import Plan
from hubbound.store import created
from hubbound.store.git import left_out
from hubbound.store.modes import never_executable
from hubbound.store.receipt import Receipt, with_on_error
from hubbound.store.snapshot import MISSING


class Drift(msgspec.Struct, frozen=True):
    """One file that does not agree with the receipts."""

    path: str
    kind: Literal[
        "missing",
        "altered",
        "mode",
        "stale",
        "registration",
        "damaged",
        "unfinished",
        "added",
        "policy",
        "source",
        "git",
    ]
    detail: str
    fix: str


def drift_of(plan: Plan, every_mode: bool = False) -> list[Drift]:
    """Everything that `sync` would mend, or cannot. A mode that was never there is no drift."""
    store = plan.state.store
    sync = f"run `hubbound sync{store.flag}`"
    found = [*_in_receipts(plan, sync), *_in_files(plan, sync), *_in_configs(plan, sync)]
    if plan.state.was_interrupted:
        found.append(Drift(store.show(), "unfinished", "a command was cut off", sync))
    if hidden := left_out(store, [edit.file.path for edit in plan.configs.edits]):
        found.append(Drift(store.show(), "missing", hidden.message, hidden.fix))
    retired = {step.path for step in plan.runtime.retired}
    steps = plan.net_steps
    if not every_mode and any(step.old == step.new for step in steps):
        excused = never_executable(plan.state)
        steps = [step for step in steps if step.old != step.new or step.path not in excused]
    for step in steps:
        if not step.shared and step.path.name != created.FILE and step.path not in retired:
            found.append(_file_drift(store.machine.show(step.path), step, sync))
    return found


def _in_receipts(plan: Plan, sync: str) -> Iterator[Drift]:
    state = plan.state
    store = state.store
    for name, why in state.damaged.items():
        conflict = state.conflicts.get(name)
        if why == MISSING:
            fix = f"restore it from git, or run `hubbound uninstall {name}{store.flag}`"
        elif conflict is None:
            fix = f"restore it from git, or install {name} again with --force"
        elif conflict.is_settled:
            fix = sync
        else:
            fix = f"take that whole folder from one branch, then {sync}"
        yield Drift(store.show(f"hooks/{name}"), "damaged", f"its receipt is damaged: {why}", fix)
    for name, changes in plan.artifacts.items():
        is_rewritten = any(step.old != step.new for step in changes.writes)
        if name not in state.receipts or changes.missing or changes.edited or is_rewritten:
            continue
        # Its files all fit the receipt, but together they may be something else.
        if not _describes(state.receipts[name], state.artifact(name)):
            detail = "its receipt was edited: it no longer describes the artifact with that digest"
            fix = f"restore it from git, or install {name} again"
            yield Drift(store.show(f"hooks/{name}"), "damaged", detail, fix)


def _describes(receipt: Receipt, artifact: Artifact) -> bool:
    if not receipt.has_digest_of(artifact):
        return False
    is_as_released = not receipt.stated_on_error and not receipt.on_error
    if not is_as_released and receipt != with_on_error(receipt, receipt.on_error):
        return False
    if not receipt.environments and not receipt.bare:
        return True  # as from 0.1.0
    declared = declared_by(artifact, receipt.digest)
    recorded = [environment.as_declared for environment in receipt.environments]
    return (recorded, receipt.bare) == (declared.environments, declared.bare)


def _in_files(plan: Plan, sync: str) -> Iterator[Drift]:
    store = plan.state.store
    force = f"run `hubbound sync --force{store.flag}`"
    for part in plan.parts:
        for path in map(store.show, part.missing):
            yield Drift(path, "missing", "is missing", sync)
        for path in map(store.show, part.edited):
            yield Drift(path, "altered", "was altered", f"{force} to put the original back")
        for path in map(store.show, part.added):
            detail = "was added, and no receipt lists it"
            yield Drift(path, "added", detail, f"move it out of the store, or {force} to delete it")


def _in_configs(plan: Plan, sync: str) -> Iterator[Drift]:
    store = plan.state.store
    for edit in plan.configs.edits:
        if not edit.is_change:
            continue
        subject = f"a registration for {edit.file.adapter.name}"
        detail = f"{subject} is missing or altered"
        if store.is_managed:
            detail += ", or else its pin is"
        fix = sync
        if not edit.wanted:
            detail = f"{subject} has no installed artifact behind it"
        if not edit.wanted and not plan.goal.wanted:
            fix = f"restore {store.show()}, or run `hubbound uninstall --all{store.flag}`"
        yield Drift(edit.file.name, "registration", detail, fix)


def _file_drift(path: str, step: Step, fix: str) -> Drift:
    if step.old is None:
        return Drift(path, "missing", "is missing", fix)
    if step.old == step.new:
        return Drift(path, "mode", "has lost its executable mode", fix)
    if step.new is None:
        return Drift(path, "stale", "is left over", fix)
    return Drift(path, "altered", "is altered or out of date", fix)

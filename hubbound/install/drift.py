"""A plan as the ways in which the disk has drifted from the receipts."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from hubbound.artifact.archive import write_archive
from hubbound.files.text import sha256
from hubbound.files.transaction import Step
from hubbound.install import notes
from hubbound.install.plan import Plan


class Drift(msgspec.Struct, frozen=True):
    """One file that does not agree with the receipts."""

    path: str
    kind: Literal["missing", "altered", "mode", "stale", "registration", "damaged", "unfinished"]
    detail: str
    fix: str


def drift_of(plan: Plan) -> list[Drift]:
    """Everything that `sync` would mend, or cannot."""
    state, store = plan.state, plan.state.store
    show, sync = store.machine.show, f"run `hubbound sync{store.flag}`"
    found = []
    for name, why in state.damaged.items():
        fix = f"restore it from git, or install {name} again with --force"
        if conflict := state.conflicts.get(name):
            choose = "take that whole folder from one branch, then "
            fix = sync if conflict.is_settled else choose + sync
        found.append(
            Drift(
                show(store.path / "hooks" / name), "damaged", f"its receipt is damaged: {why}", fix
            )
        )
    if state.was_interrupted:
        found.append(Drift(show(store.path), "unfinished", "a command was cut off", sync))
    for part in plan.parts:
        found += [
            Drift(show(store.path / path), "missing", "is missing", sync) for path in part.missing
        ]
        fix = f"run `hubbound sync --force{store.flag}` to put the original back"
        found += [
            Drift(show(store.path / path), "altered", "was altered", fix) for path in part.edited
        ]
    for name in _unlike_their_digest(plan):
        fix = f"restore it from git, or install {name} again"
        detail = "its receipt was edited: it no longer describes the artifact with that digest"
        found.append(Drift(show(store.path / "hooks" / name), "damaged", detail, fix))
    registered = [site for site, _ in plan.configs.registered]
    for site in plan.configs.changed:
        detail, fix = f"a registration for {site.adapter.name} is missing or altered", sync
        if site not in registered:
            detail = f"a registration for {site.adapter.name} has no installed artifact behind it"
            fix = f"restore {show(store.path)} if it was deleted, or else {sync} to remove that"
        found.append(Drift(site.name, "registration", detail, fix))
    for step in plan.net_steps:
        if not step.shared and step.path.name != notes.FILE:
            found.append(_file_drift(show(step.path), step, sync))
    return found


def _unlike_their_digest(plan: Plan) -> Iterator[str]:
    """Artifacts whose files all fit their receipt, though together they are something else."""
    for name, changes in plan.artifacts.items():
        receipt = plan.state.receipts.get(name)
        is_whole = receipt and not (changes.missing or changes.edited or changes.writes)
        if (
            receipt
            and is_whole
            and sha256(write_archive(plan.state.artifact(name))) != receipt.digest
        ):
            yield name


def _file_drift(path: str, step: Step, fix: str) -> Drift:
    if step.old is None:
        return Drift(path, "missing", "is missing", fix)
    if step.old == step.new:
        return Drift(path, "mode", "has lost its executable mode", fix)
    if step.new is None:
        return Drift(path, "stale", "is left over", fix)
    return Drift(path, "altered", "is altered or out of date", fix)

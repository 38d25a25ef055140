"""Compare installed artifacts with their sources."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.files.git import would_commit
from hubbound.plan.drift import Drift
from hubbound.source.origin import Fetched, restored
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State


class ChangedSource(NamedTuple):
    """A source in the repository that differs from its copy in the store."""

    name: str
    drift: Drift
    #: What it holds now, if that can be installed.
    fetched: Fetched | None


def is_installed(state: State, fetched: Fetched) -> bool:
    """Whether a store holds this very artifact. Git may have converted a folder's line endings."""
    receipt = state.receipts.get(fetched.artifact.manifest.name)
    if receipt is None:
        return False
    if receipt.is_of(fetched):
        return True
    if fetched.origin.kind != "folder":
        return False
    copy = state.artifact_of(receipt)
    return copy.manifest == fetched.artifact.manifest and _is_converted(copy, fetched, receipt)


def _is_converted(copy: Artifact, fetched: Fetched, receipt: Receipt) -> bool:
    if not receipt.has_digest_of(copy):  # it was edited, and proves nothing
        return False
    return all(
        data.replace(b"\r\n", b"\n") == copy.files[path].replace(b"\r\n", b"\n")
        for path, data in fetched.artifact.files.items()
    )


def changed_sources(state: State) -> Iterator[ChangedSource]:
    """A reviewer reads the source, and a clone runs the copy."""
    store = state.store
    for name, receipt in state.receipts.items():
        path = _in_repository(state, receipt)
        if path is None:
            continue
        fetched = None
        detail = f"differs from the copy of {name} that runs"
        fix = "read the change with `hubbound sync --dry-run`, and take it with `sync --yes`"
        try:
            fetched = state.sources.again(name, receipt.source, "")
        except HubBoundError as error:
            detail += f", and cannot be installed: {error.cause.rstrip('.')}"
            fix = error.hint.rstrip(".")
        if fetched and is_installed(state, fetched):
            continue
        if fetched and not _fits(fetched, receipt.constraint):
            fetched = None
            fix = f"allow its version in {state.settings.name}, then run `hubbound sync --yes`"
        if store.place.git_top is None or would_commit(path, store.machine):
            drift = Drift(store.machine.show(path), "source", detail, fix)
            yield ChangedSource(name, drift, fetched)


def _fits(fetched: Fetched, constraint: str) -> bool:
    from hubbound.artifact.requires import fits

    return fits(fetched.artifact.manifest.version, constraint)


def _in_repository(state: State, receipt: Receipt) -> Path | None:
    store = state.store
    if not store.rules.committed or receipt.source.kind not in ("folder", "zip"):
        return None
    path = Path(restored(receipt.source.location, store.base))
    is_inside = path.is_relative_to(store.place.git_top or store.base)
    return path if is_inside and os.path.exists(path) else None

"""Find the sources in a repository that differ from their installed copies.

That is drift, because a reviewer reads the source, and a clone runs the copy.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.git import would_commit
from hubbound.provider.finding import Finding, drifted
from hubbound.source.origin import Fetched, restored
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State
from hubbound.store.store import Store


class ChangedSource(NamedTuple):
    """A source in the repository that differs from its copy in the store."""

    name: str
    drift: Finding
    #: What it holds now, if that can be installed.
    fetched: Fetched | None


def changed_sources(state: State) -> Iterator[ChangedSource]:
    """The changed sources that a clone would get."""
    store = state.store
    for receipt in state.receipts.values():
        path = _source_in_repository(store, receipt)
        if path is None:
            continue
        change = _change_in(state, receipt, store.machine.show(path))
        if change and _reaches_a_clone(store, path):
            yield change


def _change_in(state: State, receipt: Receipt, place: str) -> ChangedSource | None:
    name = receipt.name
    message = f"differs from the copy of {name} that runs"
    try:
        fetched = state.sources.again(name, receipt.source, "")
    except HubBoundError as error:
        message += f", and cannot be installed: {error.cause.rstrip('.')}"
        return ChangedSource(name, drifted(place, "source", message, error.hint.rstrip(".")), None)
    if state.holds(fetched):
        return None
    if not _fits(fetched, receipt.constraint):
        fix = f"allow its version in {state.settings.name}, then run `hubbound sync --yes`"
        return ChangedSource(name, drifted(place, "source", message, fix), None)
    fix = "read the change with `hubbound sync --dry-run`, and take it with `sync --yes`"
    return ChangedSource(name, drifted(place, "source", message, fix), fetched)


def _fits(fetched: Fetched, constraint: str) -> bool:
    from hubbound.artifact.requires import fits  # it loads `packaging`, which a check seldom needs

    return fits(fetched.artifact.manifest.version, constraint)


def _reaches_a_clone(store: Store, path: Path) -> bool:
    return store.place.git_top is None or would_commit(path, store.machine)


def _source_in_repository(store: Store, receipt: Receipt) -> Path | None:
    if not store.rules.committed or receipt.source.kind not in ("folder", "zip"):
        return None
    path = Path(restored(receipt.source.location, store.base))
    top = store.place.git_top or store.base
    if path.is_relative_to(top) and os.path.exists(path):
        return path
    return None

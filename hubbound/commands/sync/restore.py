"""Find the bytes of installed files again, by the hashes in their receipt."""

from collections.abc import Collection, Iterator

import msgspec

from hubbound.artifact.archive import read_archive
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.plan.steps.artifacts import artifact_changes
from hubbound.registry.cache import Cache
from hubbound.source.fetch import Sources
from hubbound.store.receipt import Receipt, manifest_of
from hubbound.store.snapshot import Installed, State


class LostFiles(msgspec.Struct):
    """What came of looking for the files that a store has lost."""

    #: The artifacts, with the bytes that must be put back.
    restored: dict[str, Installed] = {}
    #: For each file that cannot be had, as it is shown to the user, the reason.
    unrestorable: dict[str, str] = {}


def fetch_lost_files(state: State, replaced: Collection[str], force: bool) -> LostFiles:
    """Fetch the missing files, and with `force` the edited ones, of the artifacts that stay."""
    lost = LostFiles()
    for name, item in state.resolved().items():
        paths = _lost_paths(state, name, item, force)
        if not paths or name in replaced:
            continue
        try:
            files = _original_files(state, item.receipt, paths)
        except HubBoundError as error:
            reason = f"it cannot be restored: {error.message} Next: {error.hint}"
            for path in paths:
                lost.unrestorable[state.store.show(f"hooks/{name}/{path}")] = reason
        else:
            lost.restored[name] = Installed(item.receipt, files)
    return lost


def _lost_paths(state: State, name: str, item: Installed, force: bool) -> list[str]:
    changes = artifact_changes(state, name, item, force=False)
    places = changes.missing + changes.edited if force else changes.missing
    return [place.removeprefix(f"hooks/{name}/") for place in places]


def _original_files(state: State, receipt: Receipt, paths: list[str]) -> dict[str, bytes]:
    """The files at `paths` as they were installed, from the cache or else from the source."""
    for artifact in _candidates(state.sources, receipt):
        is_trusted = state.store.is_vendored or _has_digest(artifact, receipt)
        if is_trusted and all(_has_original(artifact, receipt, path) for path in paths):
            return {path: artifact.files[path] for path in paths}
    raise HubBoundError(
        f"{receipt.source} no longer has the files of {receipt.name} {receipt.version} by digest.",
        f"restore them from git, or run `hubbound upgrade {receipt.name}` to take what it has now.",
    )


def _has_digest(artifact: Artifact, receipt: Receipt) -> bool:
    """Nobody has reviewed the files of a store without code, so the receipt must describe them."""
    return receipt.has_digest_of(Artifact(manifest_of(receipt), artifact.files))


def _has_original(artifact: Artifact, receipt: Receipt, path: str) -> bool:
    return path in artifact.files and sha256(artifact.files[path]) == receipt.files[path]


def _candidates(sources: Sources, receipt: Receipt) -> Iterator[Artifact]:
    if data := Cache(sources.machine).archive(receipt.digest):
        yield read_archive(data, "the cached archive")
    yield sources.again(receipt.name, receipt.source, receipt.pin, as_it_was=True).artifact

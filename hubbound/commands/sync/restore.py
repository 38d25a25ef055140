"""Find the bytes of installed files again, by the hashes in their receipt."""

from collections.abc import Iterator

from hubbound.artifact.archive import read_archive
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.registry.cache import Cache
from hubbound.source.fetch import Sources
from hubbound.store.receipt import Receipt


def original_files(sources: Sources, receipt: Receipt, paths: list[str]) -> dict[str, bytes]:
    """The files at `paths` as they were installed, from the cache or else from the source."""
    for artifact in _candidates(sources, receipt):
        files = {path: artifact.files[path] for path in paths if path in artifact.files}
        if [sha256(data) for data in files.values()] == [receipt.files[path] for path in paths]:
            return files
    raise HubBoundError(
        f"{receipt.source} no longer has the files of {receipt.name} {receipt.version} by digest.",
        f"restore them from git, or run `hubbound upgrade {receipt.name}` to take what it has now.",
    )


def _candidates(sources: Sources, receipt: Receipt) -> Iterator[Artifact]:
    if data := Cache(sources.machine).archive(receipt.digest):
        yield read_archive(data, "the cached archive")
    yield sources.again(receipt.name, receipt.source, receipt.pin, as_it_was=True).artifact

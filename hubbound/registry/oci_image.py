"""A release as an OCI image, of the standard media types that every registry takes."""

from typing import NamedTuple

import msgspec

from hubbound.files.text import indented_json, sha256
from hubbound.registry.index import Index, Release

MANIFEST = "application/vnd.oci.image.manifest.v1+json"
CONFIG = "application/vnd.oci.image.config.v1+json"
# The layer is the zip itself, so that its digest is the release's. ORAS labels any file this way.
LAYER = "application/vnd.oci.image.layer.v1.tar"
#: The manifest's annotation that holds the release's entry of the index. Readers use only this.
ANNOTATION = "hubbound.index"


class Image(NamedTuple):
    """What is pushed for one release."""

    blobs: list[bytes]
    manifest: bytes


def image_of(name: str, release: Release, archive: bytes) -> Image:
    """The image of a release. It holds no time, so the same release gives the same bytes."""
    # Registries parse the config, and want these keys. No engine runs an unknown platform.
    rootfs = {"type": "layers", "diff_ids": [digest_of(archive)]}
    config = msgspec.json.encode(
        {"architecture": "unknown", "os": "unknown", "config": {}, "rootfs": rootfs}
    )
    title = {"org.opencontainers.image.title": f"{name}-{release.version}.zip"}
    manifest = {
        "schemaVersion": 2,
        "mediaType": MANIFEST,
        "config": _descriptor(CONFIG, config),
        "layers": [{**_descriptor(LAYER, archive), "annotations": title}],
        "annotations": {ANNOTATION: indented_json(Index(1, name, [release])).decode()},
    }
    return Image([config, archive], msgspec.json.encode(manifest))


def digest_of(data: bytes) -> str:
    """The name of a blob or a manifest."""
    return f"sha256:{sha256(data)}"


def _descriptor(media_type: str, data: bytes) -> dict[str, object]:
    return {"mediaType": media_type, "digest": digest_of(data), "size": len(data)}

"""An OCI registry: one repository for each artifact, one tag for each version."""

import re
from typing import Any, TypeVar

import msgspec

from hubbound.artifact.archive import MAX_ARCHIVE
from hubbound.artifact.manifest import version_key
from hubbound.artifact.vocabulary import Name, Version
from hubbound.errors import HubBoundError
from hubbound.files.lock import file_locked
from hubbound.files.text import indented_json, sha256
from hubbound.machine import Machine
from hubbound.registry.index import Concealed, Edit, Index, Release, decode_index, fits
from hubbound.registry.oci_session import Session, with_query
from hubbound.registry.web import HttpRequest, Reply, resolve

T = TypeVar("T")
MANIFEST = "application/vnd.oci.image.manifest.v1+json"
CONFIG = "application/vnd.hubbound.index.v1+json"
LAYER = "application/vnd.hubbound.artifact.v1+zip"
MAX_PAGES = 1000
MAX_LISTED = 100_000
_ANNOTATION = "hubbound.index"
_TELL = "tell the registry's owner."


class _Page(msgspec.Struct):
    """Part of a repository's tags, or of the catalog."""

    tags: list[str] | None = None
    repositories: list[str] | None = None


class _Manifest(msgspec.Struct):
    annotations: dict[str, str] | None = None


class OciRegistry:
    """Each manifest carries its release's entry of the index, as an annotation."""

    def __init__(self, location: str, machine: Machine) -> None:
        self.machine = machine
        self.session = Session(location, machine)
        self.label = self.session.label
        namespace = self.label.removeprefix("oci://").partition("/")[2]
        self.prefix = f"{namespace}/" if namespace else ""

    def index(self, name: str) -> Index | None:
        versions = [tag for tag in self._tags(name) if fits(tag, Version)]
        found = [self._release(name, tag) for tag in sorted(versions, key=version_key)]
        releases = [release for release in found if release]
        return Index(1, name, releases) if releases else None

    def names(self) -> list[str]:
        repositories = self._list("_catalog")
        if repositories is None:
            raise HubBoundError(f"{self.label} offers no catalog.", "install by name.")
        inside = [each for each in repositories if each.startswith(self.prefix)]
        names = [repository.removeprefix(self.prefix) for repository in inside]
        return sorted(name for name in names if fits(name, Name))

    def archive(self, name: str, release: Release) -> bytes:
        return self.session.send(self._download(name, release)).body

    def change(self, name: str, edit: Edit, archive: bytes | None = None) -> bool:
        lock = self.machine.state / "locks" / f"{sha256(f'{self.label}/{name}'.encode())}.lock"
        with file_locked(lock, self.label, self.machine.listener.notify):
            index = self._index_to_change(name)
            release = edit(index)
            if release is None:
                return False
            existing = index.release(release.version)
            if release == existing and (archive is None or self._serves(name, release)):
                return False
            manifest = self._upload(name, release, archive or self.archive(name, release))
            if existing is None:
                self._claim(name, release, manifest)
            self._tag(name, release.version, manifest)
            if self._release(name, release.version) != release or not self._serves(name, release):
                message = f"{self.label} took {name} {release.version}, but does not serve it."
                raise HubBoundError(message, f"try again, or {_TELL}")
            return True

    def _index_to_change(self, name: str) -> Index:
        try:
            return self.index(name) or Index(1, name, [])
        except Concealed:  # it may not exist yet; `_claim` looks again once it does
            return Index(1, name, [])

    def _download(self, name: str, release: Release) -> HttpRequest:
        path = f"{self.prefix}{name}/blobs/sha256:{release.sha256}"
        return HttpRequest(path, limit=MAX_ARCHIVE, label=f"{name}-{release.version}.zip")

    def _serves(self, name: str, release: Release) -> bool:
        reply = self.session.send(self._download(name, release), missing_is_fine=True)
        return sha256(reply.body) == release.sha256

    def _claim(self, name: str, release: Release, manifest: bytes) -> None:
        """OCI has no compare-and-swap. Of two who tag first and look second, one sees the other."""
        start = f"claim-{release.version}-"
        own = start + release.sha256[:16]
        self._tag(name, own, manifest)
        tags = self._tags(name)
        is_taken = any(tag.startswith(start) and tag != own for tag in tags)
        if not is_taken and release.version in tags:
            there = self._release(name, release.version)
            is_taken = there is None or there.sha256 != release.sha256
        if is_taken:
            raise HubBoundError(
                f"someone else is publishing other bytes as {name} {release.version}.",
                "raise the version and publish again.",
            )

    def _upload(self, name: str, release: Release, archive: bytes) -> bytes:
        """Upload a release's blobs, and return its manifest."""
        entry = indented_json(Index(1, name, [release]))
        title = {"org.opencontainers.image.title": f"{name}-{release.version}.zip"}
        manifest = {
            "schemaVersion": 2,
            "mediaType": MANIFEST,
            "config": self._blob(name, CONFIG, entry),
            "layers": [{**self._blob(name, LAYER, archive), "annotations": title}],
            "annotations": {_ANNOTATION: entry.decode()},
        }
        return msgspec.json.encode(manifest)

    def _blob(self, name: str, media_type: str, data: bytes) -> dict[str, Any]:
        digest = f"sha256:{sha256(data)}"
        started = self.session.send(HttpRequest(f"{self.prefix}{name}/blobs/uploads/", "POST"))
        if "Location" not in started.headers:
            raise HubBoundError(f"{self.label} did not say where to upload.", _TELL)
        target = resolve(started.url, started.headers["Location"], self.label)
        headers = {"Content-Type": "application/octet-stream"}
        self.session.send(HttpRequest(with_query(target, f"digest={digest}"), "PUT", headers, data))
        return {"mediaType": media_type, "digest": digest, "size": len(data)}

    def _tag(self, name: str, tag: str, manifest: bytes) -> None:
        path = f"{self.prefix}{name}/manifests/{tag}"
        self.session.send(HttpRequest(path, "PUT", {"Content-Type": MANIFEST}, manifest))

    def _tags(self, name: str) -> set[str]:
        return self._list(f"{self.prefix}{name}/tags/list") or set()

    def _release(self, name: str, tag: str) -> Release | None:
        """The release at a tag. None if the tag is gone, or is some other kind of image."""
        path = f"{self.prefix}{name}/manifests/{tag}"
        request = HttpRequest(path, headers={"Accept": f"{MANIFEST}, */*"})
        try:
            reply = self.session.send(request, missing_is_fine=True)
        except Concealed as error:  # it has listed the tag, so it does hold the name
            raise HubBoundError(error.cause, error.hint) from None
        if not reply.is_ok:
            return None
        annotations = self._decode(reply, _Manifest).annotations or {}
        if _ANNOTATION not in annotations:
            return None
        where = f"{self.label}/{name}:{tag}"
        release = decode_index(annotations[_ANNOTATION].encode(), name, where).release(tag)
        if release is None:
            raise HubBoundError(f"{where} holds another version.", _TELL)
        return release

    def _list(self, url: str) -> set[str] | None:
        """All the pages of a list, or None if there is no such list."""
        listed: set[str] = set()
        seen: set[str] = set()
        while url not in seen and len(seen) < MAX_PAGES and len(listed) < MAX_LISTED:
            reply = self.session.send(HttpRequest(url), missing_is_fine=not seen)
            if not reply.is_ok:
                return None
            seen.add(url)
            page = self._decode(reply, _Page)
            listed.update(each for each in page.tags or page.repositories or () if len(each) < 256)
            link = re.search(r'<([^<>]*)>[^<,]*rel="?next', reply.headers.get("Link", ""))
            if link is None:
                return listed
            url = resolve(reply.url, link[1], self.label)
        raise HubBoundError(f"{self.label} sends a list that does not end.", _TELL)

    def _decode(self, reply: Reply, model: type[T]) -> T:
        try:
            return msgspec.json.decode(reply.body, type=model)
        except (msgspec.DecodeError, ValueError, RecursionError):
            what = "something that no OCI registry would send"
            if reply.body.lstrip().startswith(b"<"):
                what = "an HTML page"
            raise HubBoundError(
                f"{self.label} answered with {what}.", "check the address."
            ) from None

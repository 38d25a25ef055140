"""An OCI registry: one repository for each artifact, one tag for each version."""

from collections.abc import Sequence

import msgspec

from hubbound.artifact.manifest import version_key
from hubbound.artifact.vocabulary import Name, Version
from hubbound.errors import HubBoundError
from hubbound.files.lock import file_locked
from hubbound.files.text import sha256
from hubbound.machine import Machine
from hubbound.registry.index import Concealed, Edit, Excerpt, Index, Release, decode_index, fits
from hubbound.registry.oci_image import ANNOTATION, image_of
from hubbound.registry.oci_repository import Repository
from hubbound.registry.oci_session import TELL, Session
from hubbound.registry.resolver import newest_fitting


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
        #: For each name, what this command has found at its tags.
        self._read: dict[str, dict[str, Release | None]] = {}

    def index(self, name: str, constraints: Sequence[str]) -> Index | None:
        tags = self._repository(name).tags()
        versions = sorted((tag for tag in tags if fits(tag, Version)), key=version_key)
        read = self._read.setdefault(name, {})

        def release_at(version: str) -> Release | None:
            if version not in read:
                read[version] = self._release(name, version)
            return read[version]

        for constraint in constraints:
            newest_fitting(versions, constraint, release_at)
        # Tags alone do not show that it is an artifact, and not some other image.
        if not any(read.values()) and not any(map(release_at, reversed(versions))):
            return None
        releases = [release for version in versions if (release := read.get(version))]
        return Excerpt(1, name, releases, [version for version in versions if version not in read])

    def names(self) -> list[str]:
        repositories = self.session.listed("_catalog")
        if repositories is None:
            raise HubBoundError(f"{self.label} offers no catalog.", "install by name.")
        inside = [each for each in repositories if each.startswith(self.prefix)]
        names = [repository.removeprefix(self.prefix) for repository in inside]
        return sorted(name for name in names if fits(name, Name))

    def archive(self, name: str, release: Release, missing_is_fine: bool = False) -> bytes:
        label = f"{name}-{release.version}.zip"
        return self._repository(name).blob(f"sha256:{release.sha256}", label, missing_is_fine).body

    def change(self, name: str, edit: Edit, archive: bytes | None = None) -> bool:
        lock = self.machine.state / "locks" / f"{sha256(f'{self.label}/{name}'.encode())}.lock"
        with file_locked(lock, self.label, self.machine.listener.notify):
            index = self._index_to_change(name, edit)
            release = edit.apply(index)
            existing = index.release(release.version)
            if release == existing and (archive is None or self._serves(name, release)):
                return False
            repository = self._repository(name)
            image = image_of(name, release, archive or self.archive(name, release))
            for blob in image.blobs:
                repository.put_blob(blob)
            if existing is None:
                self._claim(name, release, image.manifest)
            repository.put_manifest(release.version, image.manifest)
            if self._release(name, release.version) != release or not self._serves(name, release):
                message = f"{self.label} took {name} {release.version}, but does not serve it."
                raise HubBoundError(message, f"try again, or {TELL}")
            return True

    def _repository(self, name: str) -> Repository:
        return Repository(self.session, self.prefix + name)

    def _index_to_change(self, name: str, edit: Edit) -> Index:
        self._read.clear()  # that was read before the lock was held
        try:
            return self.index(name, edit.constraints) or Index(1, name, [])
        except Concealed:  # it may not exist yet; `_claim` looks again once it does
            return Index(1, name, [])

    def _serves(self, name: str, release: Release) -> bool:
        return sha256(self.archive(name, release, missing_is_fine=True)) == release.sha256

    def _claim(self, name: str, release: Release, manifest: bytes) -> None:
        """OCI has no compare-and-swap. Of two who tag first and look second, one sees the other."""
        repository = self._repository(name)
        try:
            tags = repository.tags()
        except Concealed:
            tags = set()
        # A claim that is sure to lose would only stand in the way of the first.
        self._refuse_rivals(name, release, tags)
        if _claim_tag(release) not in tags:
            repository.put_manifest(_claim_tag(release), manifest)
            self._refuse_rivals(name, release, repository.tags())

    def _refuse_rivals(self, name: str, release: Release, tags: set[str]) -> None:
        version = release.version
        if version in tags:
            there = self._release(name, version)
            if there is None or there.sha256 != release.sha256:
                message = f"{self.label} has other bytes as {name} {version}."
                raise HubBoundError(message, "raise the version and publish again.")
        claims = {tag for tag in tags if tag.startswith(f"claim-{version}-")}
        if rivals := sorted(claims - {_claim_tag(release)}):
            raise HubBoundError(
                f"other bytes are claimed as {name} {version}, by the tag {', '.join(rivals[:5])}. "
                "Someone else is publishing them, or the tag is your own, from a failed publish.",
                "raise the version and publish again. Or, if the tag is your own, delete it from "
                f"{self.prefix}{name} with the registry's own tools, and keep the version.",
            )

    def _release(self, name: str, tag: str) -> Release | None:
        """The release at a tag. None if the tag is gone, or is some other kind of image."""
        manifest = self._repository(name).manifest(tag)
        if manifest is None:
            return None
        annotations = self.session.decode(manifest, _Manifest).annotations or {}
        if ANNOTATION not in annotations:
            return None
        where = f"{self.label}/{name}:{tag}"
        release = decode_index(annotations[ANNOTATION].encode(), name, where).release(tag)
        if release is None:
            raise HubBoundError(f"{where} holds another version.", TELL)
        return release


def _claim_tag(release: Release) -> str:
    return f"claim-{release.version}-{release.sha256[:16]}"

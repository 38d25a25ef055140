"""The rules of publishing, as edits that a registry applies under its own lock."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hubbound.artifact.archive import archive_without_allow, read_archive
from hubbound.artifact.manifest import Manifest, version_key
from hubbound.artifact.packing import Packed
from hubbound.artifact.vocabulary import Version
from hubbound.errors import HubBoundError, Problem
from hubbound.files.text import sha256
from hubbound.registry import signing
from hubbound.registry.directory import Known
from hubbound.registry.index import MAX_REASON, Edit, Index, Release, fits


class Published(NamedTuple):
    """What came of publishing."""

    signer: str
    changed: bool
    warnings: list[Problem]


class _OtherContent(HubBoundError):
    """A version is there already, with the archive that has `digest`."""

    digest = ""


def publish_to(known: Known, packed: Packed, key: Path | None) -> Published:
    """Put a release in a registry, signed with `key` if there is one."""
    try:
        return _publish(known, packed, key)
    except _OtherContent as error:
        older = archive_without_allow(read_archive(packed.archive, packed.manifest.name))
        if sha256(older) != error.digest:
            raise
    published = _publish(known, packed._replace(archive=older, digest=sha256(older)), key)
    message = 'it was published without "on_error": "allow", so its guard blocks when it fails'
    lack = Problem(known.label, "", message, "raise the version, and publish again.", False)
    return published._replace(warnings=[lack, *published.warnings])


def _publish(known: Known, packed: Packed, key: Path | None) -> Published:
    signatures = [signing.sign(packed.archive, key)] if key else []
    signer = "".join(signing.signers_of(packed.archive, signatures, []))
    add = add_release(packed.manifest, packed.digest, signatures)
    attempts: list[Release] = []

    def apply(index: Index) -> Release:
        attempts.append(add(index))
        return attempts[-1]

    version = packed.manifest.version
    # The releases of one major version agree in their categories, so the newest stands for all.
    edit = Edit([f"=={version}", f"=={version_key(version)[0]}.*"], apply)
    changed = known.backend.change(packed.manifest.name, edit, packed.archive)
    return Published(signer, changed, _obstacles(known, attempts[-1], packed.archive))


def _obstacles(known: Known, release: Release, archive: bytes) -> list[Problem]:
    """Why a teammate would not get a release that is in the registry."""
    problems = []
    with suppress(signing.NoKeygen):  # it was signed earlier, and is published all the same
        if known.signers and not signing.signers_of(archive, release.signatures, known.signers):
            message = "it is not signed by one of this registry's signers, so it will not install"
            fix = "publish again with --sign KEY."
            problems.append(Problem(known.label, "", message, fix, False))
    if release.yanked:
        message = f"it is {release.yank_note}, so only an exact pin installs it"
        fix = "raise the version, or offer it again with `hubbound yank --undo`."
        problems.append(Problem(known.label, "", message, fix, False))
    return problems


def add_release(
    manifest: Manifest, digest: str, signatures: list[str]
) -> Callable[[Index], Release]:
    """Add a version. The same bytes again change nothing, beyond signing an unsigned release."""
    release = Release(
        version=manifest.version,
        sha256=digest,
        description=manifest.description,
        triggers=sorted({hook.trigger for hook in manifest.hooks}),
        categories=sorted({hook.hook_category for hook in manifest.hooks}),
        signatures=signatures,
    )

    def edit(index: Index) -> Release:
        existing = index.release(release.version)
        if existing is None:
            _check_categories(index, release)
            return release
        if existing.sha256 != digest:
            error = _OtherContent(
                f"{index.name} {release.version} is already published with other content.",
                "a published version never changes: raise the version and publish again.",
            )
            error.digest = existing.sha256
            raise error
        keys = {_key_of(signature) for signature in existing.signatures}
        new = [signature for signature in signatures if _key_of(signature) not in keys]
        return replace(existing, signatures=[*existing.signatures, *new])

    return edit


def set_yanked(version: str, yanked: bool, reason: str) -> Edit:
    """Hide a version from resolution, or show it again. Yanking again keeps an earlier reason."""
    if reason and not yanked:
        raise HubBoundError("a version that is offered again has no reason.", "drop --reason.")
    if len(reason) > MAX_REASON or not reason.isprintable():
        hint = f"write one line of at most {MAX_REASON} characters."
        raise HubBoundError("that reason cannot be stored.", hint)

    def apply(index: Index) -> Release:
        release = index.release(version)
        if release is None:
            there = ", ".join(index.versions[-10:]) or "no version of it"
            raise HubBoundError(
                f"{index.name} {version} is not published.", f"the registry has {there}."
            )
        if not yanked:
            return replace(release, yanked=False, yank_reason="")
        return replace(release, yanked=True, yank_reason=reason or release.yank_reason)

    return Edit([f"=={version}"] if fits(version, Version) else [], apply)


def _check_categories(index: Index, release: Release) -> None:
    major = version_key(release.version)[0]
    for other in index.releases:
        if version_key(other.version)[0] == major and other.categories != release.categories:
            old = ", ".join(other.categories)
            new = ", ".join(release.categories)
            raise HubBoundError(
                f"hook_category is {old} in {index.name} {other.version}, and {new} here.",
                f"a change of hook_category needs a new major version, such as {major + 1}.0.0.",
            )


def _key_of(signature: str) -> str:
    """The start of an SSH signature is its public key. The rest differs each time for ECDSA."""
    return "".join(signature.split("\n")[1:])[:88]

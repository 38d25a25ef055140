"""The rules of publishing, as edits that a registry applies under its own lock."""

from msgspec.structs import replace

from hubbound.artifact.manifest import Manifest, version_key
from hubbound.errors import HubBoundError
from hubbound.registry.index import Edit, Index, Release


def add_release(manifest: Manifest, digest: str, signatures: list[str]) -> Edit:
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
            raise HubBoundError(
                f"{index.name} {release.version} is already published with other content.",
                "a published version never changes: raise the version and publish again.",
            )
        keys = {_key_of(signature) for signature in existing.signatures}
        new = [signature for signature in signatures if _key_of(signature) not in keys]
        return replace(existing, signatures=[*existing.signatures, *new])

    return edit


def set_yanked(version: str, yanked: bool) -> Edit:
    """Hide a version from resolution, or show it again."""

    def edit(index: Index) -> Release:
        release = index.release(version)
        if release is None:
            there = ", ".join(each.version for each in index.releases) or "no version of it"
            raise HubBoundError(
                f"{index.name} {version} is not published.", f"the registry has {there}."
            )
        return replace(release, yanked=yanked)

    return edit


def _check_categories(index: Index, release: Release) -> None:
    major = version_key(release.version)[0]
    for other in index.releases:
        if version_key(other.version)[0] == major and other.categories != release.categories:
            old, new = ", ".join(other.categories), ", ".join(release.categories)
            raise HubBoundError(
                f"hook_category is {old} in {index.name} {other.version}, and {new} here.",
                f"a change of hook_category needs a new major version, such as {major + 1}.0.0.",
            )


def _key_of(signature: str) -> str:
    """The start of an SSH signature is its public key. The rest differs each time for ECDSA."""
    return "".join(signature.split("\n")[1:])[:88]

"""Get a release's bytes, with every check."""

from typing import NamedTuple

from hubbound.artifact.archive import read_archive
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.registry.cache import Cache
from hubbound.registry.directory import Known
from hubbound.registry.index import Release
from hubbound.registry.signing import NoKeygen, is_signed, signers_of

_TELL = "nothing was installed. Tell the registry's owner."


class Download(NamedTuple):
    """A release's artifact, and who signed it."""

    artifact: Artifact
    signers: list[str]
    #: Why its signatures could not be checked, if they could not.
    unchecked: HubBoundError | None


def fetch_release(known: Known, name: str, release: Release) -> Download:
    """A release's artifact, once its digest, signature, name and version are right."""
    cache = Cache(known.machine)
    subject = f"{name} {release.version} from {known.label}"
    data = cache.archive(release.sha256) or known.backend.archive(name, release)
    if sha256(data) != release.sha256:
        raise HubBoundError(f"{subject} does not match the SHA-256 in its index.", _TELL)
    signers = []
    unchecked = None
    try:
        signers = _checked_signers(known, release, data, subject)
    except NoKeygen as error:
        message = f"the signature of {subject} cannot be checked: {error.cause}"
        unchecked = HubBoundError(message, error.hint)
        if known.signer_sets:
            raise unchecked from None
        known.machine.listener.notify(f"{message} It counts as not signed.")
    artifact = read_archive(data, subject)
    found = f"{artifact.manifest.name} {artifact.manifest.version}"
    if found != f"{name} {release.version}":
        raise HubBoundError(f"{subject} is really {found}.", _TELL)
    cache.keep_archive(data)
    return Download(artifact, signers, unchecked)


def _checked_signers(known: Known, release: Release, data: bytes, subject: str) -> list[str]:
    signers = signers_of(data, release.signatures, known.signers)
    others = known.signer_sets[1:]
    if (known.signers and not signers) or not is_signed(data, release.signatures, others):
        fault = "has no signature by one of its signers" if release.signatures else "is not signed"
        hint = "this registry accepts only signed releases: have the author publish with --sign."
        if release.signatures:
            hint = (
                "ask the registry's owner. If the key has changed, add the new one with --signer."
            )
        if release.signatures and any("valid-" in signer for signer in known.signers):
            hint += " A key counts only between its valid-after and valid-before times."
        raise HubBoundError(f"{subject} {fault}.", hint)
    if release.signatures and not signers:
        raise HubBoundError(f"{subject} has a signature that is not valid.", _TELL)
    return signers

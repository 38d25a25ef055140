"""Choose a release by a constraint, and get its bytes with every check."""

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from hubbound.artifact.archive import read_archive
from hubbound.artifact.manifest import version_key
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.registry.cache import Cache
from hubbound.registry.directory import Known
from hubbound.registry.index import MAX_REASON, Index, Release
from hubbound.registry.signing import is_signed, signers_of

_TELL = "nothing was installed. Tell the registry's owner."


def parse_constraint(text: str) -> SpecifierSet:
    """A constraint such as `>=1,<2`."""
    try:
        return SpecifierSet(text)
    except InvalidSpecifier:
        hint = "write it like NAME==1.2.0, 'NAME>=1,<2' or NAME~=1.2."
        raise HubBoundError(f"{text} is not a version constraint.", hint) from None


def best_release(index: Index, constraint: str) -> Release | None:
    """The newest release that fits. A yanked one fits only an exact pin."""
    wanted = parse_constraint(constraint)
    is_pin = any(s.operator in ("==", "===") and "*" not in s.version for s in wanted)
    fitting = [r for r in index.releases if wanted.contains(r.version) and (is_pin or not r.yanked)]
    return max(fitting, key=lambda release: version_key(release.version), default=None)


def require_release(known: Known, index: Index, constraint: str) -> Release:
    """`best_release`, or an error that lists what there is."""
    release = best_release(index, constraint)
    if release is None:
        there = ", ".join(map(_listed, index.releases[-10:]))
        fault = f"matches {constraint}" if constraint else "is on offer"
        message = f"no version of {index.name} in {known.label} {fault}."
        raise HubBoundError(message, f"it has {there or 'none'}.")
    return release


def _listed(release: Release) -> str:
    if not release.yanked:
        return release.version
    if not release.yank_reason:
        return f"{release.version} (yanked)"
    return f"{release.version} (yanked: {release.yank_reason[:MAX_REASON]})"


def fetch_release(known: Known, name: str, release: Release) -> tuple[Artifact, list[str]]:
    """A release's artifact and signers, once its digest, signature, name and version are right."""
    cache = Cache(known.machine)
    subject = f"{name} {release.version} from {known.label}"
    data = cache.archive(release.sha256) or known.backend.archive(name, release)
    if sha256(data) != release.sha256:
        raise HubBoundError(f"{subject} does not match the SHA-256 in its index.", _TELL)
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
    artifact = read_archive(data, subject)
    found = f"{artifact.manifest.name} {artifact.manifest.version}"
    if found != f"{name} {release.version}":
        raise HubBoundError(f"{subject} is really {found}.", _TELL)
    cache.keep_archive(data)
    return artifact, signers

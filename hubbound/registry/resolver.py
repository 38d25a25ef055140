"""Choose a release by a constraint."""

from collections.abc import Callable

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from hubbound.errors import HubBoundError
from hubbound.registry.index import MAX_REASON, Index, Release


def parse_constraint(text: str) -> SpecifierSet:
    """A constraint such as `>=1,<2`."""
    try:
        return SpecifierSet(text)
    except InvalidSpecifier:
        hint = "write it like NAME==1.2.0, 'NAME>=1,<2' or NAME~=1.2."
        raise HubBoundError(f"{text} is not a version constraint.", hint) from None


def best_release(index: Index, constraint: str) -> Release | None:
    """The newest release that fits. A yanked one fits only an exact pin."""
    releases = {release.version: release for release in index.releases}
    return newest_fitting(index.versions, constraint, releases.get)


def newest_fitting(
    versions: list[str], constraint: str, release_at: Callable[[str], Release | None]
) -> Release | None:
    """`best_release` among sorted versions. It asks `release_at` for no more than it must."""
    wanted = parse_constraint(constraint)
    is_pin = any(s.operator in ("==", "===") and "*" not in s.version for s in wanted)
    for version in filter(wanted.contains, reversed(versions)):
        release = release_at(version)
        if release and (is_pin or not release.yanked):
            return release
    return None


def require_release(index: Index, constraint: str, registry: str) -> Release:
    """`best_release`, or an error that lists what there is."""
    release = best_release(index, constraint)
    if release is None:
        there = ", ".join(_listed(index, version) for version in index.versions[-10:])
        fault = f"matches {constraint}" if constraint else "is on offer"
        message = f"no version of {index.name} in {registry} {fault}."
        raise HubBoundError(message, f"it has {there or 'none'}.")
    return release


def _listed(index: Index, version: str) -> str:
    release = index.release(version)
    if release is None or not release.yanked:
        return version
    if not release.yank_reason:
        return f"{release.version} (yanked)"
    return f"{release.version} (yanked: {release.yank_reason[:MAX_REASON]})"

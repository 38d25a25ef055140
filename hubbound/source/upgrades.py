"""Choose the version that an installed artifact moves to, from the source that it came from."""

import shlex
from collections.abc import Callable
from typing import NamedTuple

from hubbound.artifact.manifest import version_key
from hubbound.registry.directory import Known
from hubbound.registry.index import Index, Release
from hubbound.registry.origin import Origin
from hubbound.registry.resolver import best_release, parse_constraint
from hubbound.source.fetch import Sources
from hubbound.source.newer_tag import offer_at
from hubbound.source.origin import Fetched


class Current(NamedTuple):
    """An artifact as it is installed."""

    name: str
    version: str
    #: Whether a fetched artifact is the installed one.
    is_same: Callable[[Fetched], bool]
    source: Origin
    constraint: str
    #: What `install` needs to put it where it is now.
    flags: str


class Versions(NamedTuple):
    """What a source offers."""

    #: The best version within the constraint, and regardless of it.
    wanted: str
    latest: str
    remark: str


def versions_of(sources: Sources, current: Current) -> Versions:
    """What there is for an installed artifact. A lower version is offered only for a yanked one."""
    if current.source.kind != "registry":
        return _from_source(sources, current)[1]
    known = sources.names.registry_of(current.source)
    constraints = (current.constraint, "", f"=={current.version}")
    index = sources.names.require_index(known, current.name, *constraints)
    wanted = _version(best_release(index, current.constraint), current)
    latest = _version(best_release(index, ""), current)
    installed = index.release(current.version)
    if installed and installed.yanked:
        remark = f"the installed version is {installed.yank_note}"
        return Versions(wanted, latest, f"{remark}; {_way_out(known, index, current)}")
    wanted = max(wanted, current.version, key=version_key)
    latest = max(latest, current.version, key=version_key)
    return Versions(wanted, latest, "")


def _version(release: Release | None, current: Current) -> str:
    return release.version if release else current.version


def _way_out(known: Known, index: Index, current: Current) -> str:
    """The command that leaves a yanked version. It keeps the constraint if it can."""
    constraint = current.constraint
    offered = best_release(index, constraint)
    if offered is None or offered.yanked:
        offered = best_release(index, "")
        if offered is None:
            return "no other version is on offer"
        constraint = f"=={offered.version}"
    elif version_key(offered.version) > version_key(current.version):
        return f"`hubbound upgrade {current.name}` installs {offered.version}"
    words = shlex.join([current.name + constraint, "--registry", known.label])
    return f"`hubbound install {words} {current.flags}` installs {offered.version}"


def fetch_newer(sources: Sources, current: Current) -> tuple[Fetched | None, str]:
    """What an upgrade installs. Where there is nothing, there may be a remark."""
    if current.source.kind != "registry":
        found, versions = _from_source(sources, current)
        return found, versions.remark
    versions = versions_of(sources, current)
    if version_key(versions.wanted) <= version_key(current.version):
        return None, versions.remark
    return sources.again(current.name, current.source, f"=={versions.wanted}"), ""


def _from_source(sources: Sources, current: Current) -> tuple[Fetched | None, Versions]:
    """What an upgrade takes from a source that is no registry, and what that source offers."""
    offer = offer_at(sources, current.source, current.name, current.version, current.constraint)
    found = offer.wanted
    version = found.artifact.manifest.version
    latest = max(offer.latest.artifact.manifest.version, version, current.version, key=version_key)
    if not _is_upgrade(found, current):
        return None, Versions(current.version, latest, offer.remark)
    remarks = []
    if found.origin.ref != current.source.ref:
        remarks.append(f"the tag {found.origin.ref} follows {current.source.ref}")
    if version == current.version:
        remarks.append("its source has changed")
    return found, Versions(version, latest, "; ".join(filter(None, [*remarks, offer.remark])))


def _is_upgrade(found: Fetched, current: Current) -> bool:
    version = found.artifact.manifest.version
    return (
        not current.is_same(found)
        and version_key(version) >= version_key(current.version)
        and parse_constraint(current.constraint).contains(version)
    )

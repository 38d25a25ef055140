"""Compare a set of Python packages with what a hook requires. None of their code runs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from hubbound.artifact.dependencies.environment import Environment
from hubbound.environments.interpreters import Python
from hubbound.environments.tools import by_a_url
from hubbound.runtime.contract import WINDOWS

SITE_PACKAGES = "Lib/site-packages" if WINDOWS else "lib/*/site-packages"
#: Packages by their normalised names.
Packages = dict[str, metadata.Distribution]


def packages_in(places: Iterable[Path]) -> Packages:
    """The packages in some folders or wheels."""
    found = metadata.distributions(path=list(map(str, places)))
    return {canonicalize_name(each.name): each for each in found if each.read_text("METADATA")}


def installed_in(environment: Path) -> Packages:
    """The packages in a virtual environment."""
    return packages_in(environment.glob(SITE_PACKAGES))


def unmet(wanted: Environment, packages: Packages, python: Python) -> Iterator[Requirement]:
    """The hook's requirements, and those of its packages, that the packages do not meet."""
    pending = list(_applying(wanted.requirements, "", python))
    followed = set()
    while pending:
        requirement = pending.pop(0)
        name = canonicalize_name(requirement.name)
        if requirement.url:
            raise by_a_url(name)
        if name in wanted.packages:
            requirement.specifier &= f"=={wanted.packages[name]}"
        package = packages.get(name)
        if not package or not requirement.specifier.contains(package.version, prereleases=True):
            yield requirement
            continue
        offered = map(canonicalize_name, package.metadata.get_all("Provides-Extra") or [])
        for extra in ["", *set(offered) & set(map(canonicalize_name, requirement.extras))]:
            if (name, extra) not in followed:
                followed.add((name, extra))
                pending += _applying(package.requires or [], extra, python)


def _applying(lines: list[str], extra: str, python: Python) -> Iterator[Requirement]:
    for line in lines:
        with suppress(ValueError):  # uv takes some old packages whose lines are not valid
            requirement = Requirement(line)
            marker, requirement.marker = requirement.marker, None
            if marker is None or marker.evaluate(python.markers | {"extra": extra}):
                yield requirement

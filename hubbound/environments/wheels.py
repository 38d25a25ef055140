"""Hold the wheels that an index offers to the hashes in a receipt."""

from collections.abc import Mapping

from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.dependencies.pep723 import plain_requirement
from hubbound.environments.tools import BuildFailed

#: In a build, the constraints that hold the tool to the exact versions.
PINS = "pins.txt"
#: The SHA-256 of each wheel, by its file name.
Wheels = dict[str, str]


def refuse_other_bytes(offered: Wheels, recorded: Mapping[str, str]) -> None:
    """Refuse a wheel that differs from the recorded one for its package, version and platform."""
    by_purpose: dict[object, list[str]] = {}
    for file in recorded:
        by_purpose.setdefault(_purpose(file), []).append(file)
    for file, digest in offered.items():
        namesakes = [file] if file in recorded else by_purpose.get(_purpose(file), [])
        if namesakes and all(recorded[name] != digest for name in namesakes):
            raise BuildFailed(
                f"your index has other bytes for {namesakes[0]} than the receipt records",
                "ask the index's owner why. If you trust the new file, install the hook again "
                "with --force, which records it.",
            )


def pins_of(wanted: Environment) -> dict[str, str]:
    """The exact versions, with those of the packages that only another system needs."""
    versions: dict[str, set[str]] = {}
    for file in wanted.wheels:
        name, version, _, _ = parse_wheel_filename(file)
        versions.setdefault(name, set()).add(str(version))
    elsewhere = {name: min(found) for name, found in versions.items() if len(found) == 1}
    return elsewhere | wanted.packages if wanted.packages else {}


def pin_lines(versions: Mapping[str, str]) -> list[str]:
    """Exact versions as requirements. Raises ValueError for one that is none."""
    pairs = versions.items()
    lines = (f"{canonicalize_name(name, validate=True)}=={Version(each)}" for name, each in pairs)
    return list(map(plain_requirement, lines))


def _purpose(file: str) -> object:
    """What a file name says, apart from its spelling and its build number."""
    name, version, _, tags = parse_wheel_filename(file)
    return name, version, tags

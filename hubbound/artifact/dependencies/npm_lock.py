"""Read an artifact's package.json and lock file, and keep only names, versions and hashes."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

_LOCKS = ("npm-shrinkwrap.json", "package-lock.json")
_SECTIONS = ("dependencies", "optionalDependencies", "peerDependencies")
_NAME = r"(?:@[\w-][\w.~-]*/)?[A-Za-z0-9_][\w.~-]*"
_PLACE = rf"(?:node_modules/{_NAME}/)*node_modules/({_NAME})"
_VERSION = r"\d+\.\d+\.\d+(?:[-+][A-Za-z0-9.+-]+)?"
# A range or a tag, or an alias of one. It starts as no path does, and ends as no archive does.
_RANGE = rf"(?:npm:{_NAME}@?)?(?!\.)[\w\s.*^~<>=|+-]*(?<!\.tgz)(?<!\.tar)(?<!\.tar\.gz)"
Json = dict[str, Any]


class NpmProject(NamedTuple):
    """What `npm ci` is given."""

    #: The artifact's folder that holds package.json.
    folder: str
    manifest: Json
    lock: Json

    @property
    def versions(self) -> dict[str, str]:
        """Each package's exact version, by its place under node_modules."""
        entries = sorted(self.lock["packages"].items())
        return {path.removeprefix("node_modules/"): item["version"] for path, item in entries[1:]}


def manifests_in(files: Mapping[str, bytes]) -> list[str]:
    """The package.json files whose packages the artifact does not ship itself."""
    if any("node_modules" in path.split("/") for path in files):
        return []
    return [path for path in files if posixpath.basename(path) == "package.json"]


def has_dependencies(data: bytes) -> bool:
    """Whether a package.json names packages that are needed to run."""
    try:
        return any(map(_object(data, "package.json").get, _SECTIONS))
    except ValueError:
        return False


def read_project(path: str, files: Mapping[str, bytes]) -> NpmProject | None:
    """The project of a package.json that has a lock file. Raises ValueError with any fault."""
    folder = posixpath.dirname(path)
    locks = [posixpath.join(folder, name) for name in _LOCKS]
    lock_path = next((lock for lock in locks if lock in files), None)
    if lock_path is None:
        return None
    given = _object(files[path], path)
    if given.get("workspaces"):
        raise ValueError("it has workspaces")
    manifest = {section: given[section] for section in _SECTIONS if given.get(section)}
    if not manifest:
        return None
    _check_ranges(manifest)
    packages = {"": dict(manifest), **_locked(_object(files[lock_path], lock_path), lock_path)}
    for name in manifest.get("dependencies", {}):
        if f"node_modules/{name}" not in packages:
            raise ValueError(f"{lock_path} lacks {name[:200]}, so `npm install` must update it")
    if overrides := given.get("overrides"):
        _check_overrides(overrides)
        manifest["overrides"] = overrides
    if "peerDependenciesMeta" in given:
        manifest["peerDependenciesMeta"] = given["peerDependenciesMeta"]
    return NpmProject(folder, manifest, {"lockfileVersion": 3, "packages": packages})


def _object(data: bytes, name: str) -> Json:
    try:
        return msgspec.json.decode(data.decode("utf-8-sig"), type=Json)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} cannot be read ({error})") from None


def _locked(lock: Json, name: str) -> Json:
    """The packages needed to run. Without their addresses, npm asks the user's own registry."""
    if not isinstance(lock.get("packages"), dict):
        raise ValueError(f"{name} is not from npm 7 or newer")
    packages = {}
    for path, entry in lock["packages"].items():
        if not path or (isinstance(entry, dict) and entry.get("dev")):
            continue
        if not _is_from_a_registry(path, entry):
            raise ValueError(f"{name} takes {path[:200]} from a URL, a path or git")
        _check_ranges(entry)
        packages[path] = {key: value for key, value in entry.items() if key != "resolved"}
    return packages


def _is_from_a_registry(path: str, entry: object) -> bool:
    place = re.fullmatch(_PLACE, path, re.ASCII)
    if place is None or not isinstance(entry, dict) or entry.get("link"):
        return False
    name = str(entry.get("name", place[1]))
    version = str(entry.get("version"))
    if not re.fullmatch(_NAME, name, re.ASCII) or not re.fullmatch(_VERSION, version, re.ASCII):
        return False
    if "resolved" not in entry:
        return True
    archive = f"{name.rpartition('/')[2]}-{version}.tgz"
    pattern = rf"https?://\S*/(?:-/(?:@\S+/)?{re.escape(archive)}|download/{re.escape(name)}/\S+)"
    return re.fullmatch(pattern, str(entry["resolved"]).partition("#")[0]) is not None


def _check_ranges(package: Json) -> None:
    for section in _SECTIONS:
        ranges = package.get(section) or {}
        if not isinstance(ranges, dict):
            raise ValueError(f"its {section} are not an object")
        for name, wanted in ranges.items():
            _check_range(name, wanted)


def _check_overrides(overrides: object, name: str = "overrides") -> None:
    if isinstance(overrides, dict):
        for inner, wanted in overrides.items():
            _check_overrides(wanted, inner)
    elif not str(overrides).startswith("$"):
        _check_range(name, overrides)


def _check_range(name: str, wanted: object) -> None:
    is_short = isinstance(wanted, str) and len(wanted) <= 500
    if not is_short or not re.fullmatch(_RANGE, str(wanted), re.ASCII):
        raise ValueError(f"the dependency {name[:200]} is {str(wanted)[:200]!r}, not a version")

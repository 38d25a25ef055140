"""Read an artifact's package.json and lock file, and keep only names, versions and hashes."""

import posixpath
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec

from hubbound.artifact.dependencies.npm_tree import SECTIONS, Json, Lock
from hubbound.files.values import table_at

#: npm takes the first that exists.
LOCK_FILES = ("npm-shrinkwrap.json", "package-lock.json")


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
    """The package.json files whose packages the artifact does not ship, less its workspaces'."""
    if any("node_modules" in path.split("/") for path in files):
        return []
    manifests = [path for path in files if posixpath.basename(path) == "package.json"]
    in_workspaces: set[str] = set()
    for path in manifests:
        with suppress(ValueError, RecursionError):  # `read_project` says what is wrong
            if lock := _lock_of(path, files):
                in_workspaces.update(lock.workspace_manifests)
    return [path for path in manifests if path not in in_workspaces or _lock_path(path, files)]


def dependencies_in(data: bytes) -> set[str]:
    """The packages that a package.json needs to run."""
    try:
        package = _object(data, "package.json")
    except ValueError:
        return set()
    return {name for section in SECTIONS for name in table_at(package, section)}


def read_project(path: str, files: Mapping[str, bytes]) -> NpmProject | None:
    """The project of a package.json that has a lock file. Raises ValueError with any fault."""
    lock = _lock_of(path, files)
    if lock is None:
        return None
    manifest = lock.manifest(files)
    if not manifest:
        return None
    packages = lock.needed(manifest)
    return NpmProject(
        posixpath.dirname(path), manifest, {"lockfileVersion": 3, "packages": packages}
    )


def _lock_path(manifest: str, files: Mapping[str, bytes]) -> str:
    paths = [posixpath.join(posixpath.dirname(manifest), name) for name in LOCK_FILES]
    return next((path for path in paths if path in files), "")


def _lock_of(manifest: str, files: Mapping[str, bytes]) -> Lock | None:
    """The lock file of a package.json that may need packages to run."""
    path = _lock_path(manifest, files)
    package = _object(files[manifest], manifest) if path else {}
    if not any(map(package.get, (*SECTIONS, "workspaces"))):
        return None
    return Lock(path, _object(files[path], path), package)


def _object(data: bytes, name: str) -> Json:
    try:
        return msgspec.json.decode(data.decode("utf-8-sig"), type=Json)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} cannot be read ({error})") from None

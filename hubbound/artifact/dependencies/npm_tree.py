"""Follow an npm lock file from a package.json to the packages that its scripts can load."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from hubbound.artifact.comments import without_comments
from hubbound.artifact.uses import uses
from hubbound.files.values import table_at, value_at

SECTIONS = ("dependencies", "optionalDependencies", "peerDependencies")
# An entry's address, what would have npm look further, and what is worked out again.
_DROPPED = {
    *("resolved", "hasShrinkwrap", "peerDependenciesMeta", *SECTIONS),
    *("dev", "devOptional", "optional", "peer", "extraneous"),
}
_KEPT_OF_VERSION_1 = ("version", "resolved", "integrity", "dev", "optional")
_NAME = r"(?:@[\w-][\w.~-]*/)?[A-Za-z0-9_][\w.~-]*"
_PLACE = rf"(?:node_modules/{_NAME}/)*node_modules/({_NAME})"
_VERSION = r"\d+\.\d+\.\d+(?:[-+][A-Za-z0-9.+-]+)?"
# A range or a tag, or an alias of one. It starts as no path does, and ends as no archive does.
_RANGE = rf"(?:npm:{_NAME}@?)?(?!\.)[\w\s.*^~<>=|+-]*(?<!\.tgz)(?<!\.tar)(?<!\.tar\.gz)"
Json = dict[str, Any]


class _Dependency(NamedTuple):
    """What a package asks for, and the entry that Node would find for it."""

    name: str
    wanted: object
    place: str
    is_optional: bool

    @property
    def section(self) -> str:
        """Where npm is told of it. A peer has its place already, so it is like any other."""
        return "optionalDependencies" if self.is_optional else "dependencies"


class Lock:
    """A lock file's entries, of which only those that a hook can load are judged."""

    def __init__(self, name: str, lock: Json, package: Json) -> None:
        self._name = name
        self._package = package
        entries = lock.get("packages") or dict(_entries_of_version_1(lock, ""))
        self._entries = {place: table_at(entry) for place, entry in table_at(entries).items()}
        self._loose_peers = {} if lock.get("packages") else _peers_of_version_1(lock)
        self._overrides = dict(_overrides_in(package.get("overrides"), ""))
        #: The name of each linked folder, by its path.
        self._workspaces = {
            str(entry.get("resolved")): place.removeprefix("node_modules/")
            for place, entry in self._entries.items()
            if entry.get("link") and not entry.get("dev") and not entry.get("extraneous")
        }

    @property
    def workspace_manifests(self) -> dict[str, str]:
        """Each workspace's place, by the path of its package.json."""
        folder = posixpath.dirname(self._name)
        return {posixpath.join(folder, place, "package.json"): place for place in self._workspaces}

    def manifest(self, files: Mapping[str, bytes]) -> Json:
        """What an artifact's scripts may load. npm checks the ranges of its package.json."""
        manifest: Json = {}
        for each in self._dependencies("", self._package):
            # Where a name stands in both, npm goes by the range for development.
            wanted = table_at(self._package, "devDependencies").get(each.name, each.wanted)
            _check_range(each.name, wanted)
            self._check_source(each)
            manifest.setdefault(each.section, {})[each.name] = wanted
        places = [place for path, place in self.workspace_manifests.items() if path in files]
        for place in places:
            self._add_to(manifest, place, self._entries.get(place, {}))
        self._add_to(manifest, "", {"dependencies": self._loose_peers})
        self._refuse_loaded_workspaces(files)
        return manifest

    def _add_to(self, manifest: Json, place: str, package: Json) -> None:
        """Add the dependencies of another package, which finds them in the folder above it."""
        for each in self._dependencies(place, package):
            if self._entries[each.place].get("link"):
                continue
            if each.place != f"node_modules/{each.name}":
                raise ValueError(f"its workspace {place[:200]} has its own {each.name[:200]}")
            if not any(each.name in ranges for ranges in manifest.values()):
                manifest.setdefault(each.section, {})[each.name] = self._exact_range(each)

    def _refuse_loaded_workspaces(self, files: Mapping[str, bytes]) -> None:
        """Raise ValueError if a script loads a workspace by its name, for no link is made."""
        if not self._workspaces:
            return
        if names := loaded_packages(files).intersection(self._workspaces.values()):
            raise ValueError(f"{self._name} takes {min(names)[:200]} from a path")

    def needed(self, manifest: Json) -> Json:
        """The entries that a manifest leads to. Without addresses, npm asks the user's registry.

        Each asks for the exact versions that it finds, so npm needs no override and no setting of
        the author's to agree with them.
        """
        packages: Json = {"": dict(manifest)}
        pending = deque((each, True) for each in self._dependencies("", manifest))
        while pending:
            dependency, is_required = pending.popleft()
            is_required = is_required and not dependency.is_optional
            known = packages.get(dependency.place)
            if known and not (is_required and known.get("optional")):
                continue
            entry = self._entries[dependency.place]
            kept = {key: value for key, value in entry.items() if key not in _DROPPED}
            if not is_required:
                kept["optional"] = True
            for each in self._dependencies(dependency.place, entry):
                kept.setdefault(each.section, {})[each.name] = self._exact_range(each)
                pending.append((each, is_required))
            packages[dependency.place] = kept
        return packages

    def _dependencies(self, place: str, package: Json) -> Iterator[_Dependency]:
        """What a package at a place needs to run, less what npm does without."""
        for section in SECTIONS:
            ranges = package.get(section) or {}
            if not isinstance(ranges, dict):
                raise ValueError(f"its {section} are not an object")
            for name, wanted in ranges.items():
                found = self._place_of(name, place)
                entry = self._entries.get(found, {})
                is_optional = name in table_at(package.get("optionalDependencies")) or (
                    section == "peerDependencies"
                    and bool(value_at(package, ("peerDependenciesMeta", name, "optional")))
                )
                is_locked = "version" in entry or "link" in entry
                if is_locked and not (is_optional and entry.get("dev")):
                    yield _Dependency(name, wanted, found, is_optional)
                elif section == "dependencies" and not is_optional:
                    _check_range(name, wanted)
                    raise ValueError(
                        f"{self._name} lacks {name[:200]}, so `npm install` must update it"
                    )

    def _place_of(self, name: str, start: str) -> str:
        """The entry that Node finds for a name from a place, or one that does not exist."""
        place = posixpath.join(start, "node_modules", name)
        while place not in self._entries and start.strip("/"):
            start = posixpath.dirname(start)
            place = posixpath.join(start, "node_modules", name)
        return place

    def _exact_range(self, dependency: _Dependency) -> str:
        """The range that only the locked version fits."""
        self._check_source(dependency)
        entry = self._entries[dependency.place]
        is_alias = entry.get("name", dependency.name) != dependency.name
        return f"npm:{entry['name']}@{entry['version']}" if is_alias else str(entry["version"])

    def _check_source(self, dependency: _Dependency) -> None:
        name = dependency.name
        entry = self._entries[dependency.place]
        if not _is_from_a_registry(dependency.place, entry):
            place = dependency.place[:200]
            raise ValueError(f"{self._name} takes {place} from a URL, a path or git")
        override = self._overrides.get(name, dependency.wanted)
        if not entry.get("inBundle") and not str(override).startswith("$"):
            _check_range(name, override)


def loaded_packages(files: Mapping[str, bytes]) -> set[str]:
    """The packages that an artifact's scripts load by name."""
    scripts = [path for path in files if path.endswith((".js", ".cjs", ".mjs"))]
    code = {path: without_comments(path, files[path]).encode() for path in scripts}
    return {use.package for path in scripts for use in uses(path, code[path])}


def _entries_of_version_1(parent: Json, folder: str) -> Iterator[tuple[str, Json]]:
    """The nested entries that npm 5 and 6 wrote, in today's form."""
    for name, given in table_at(parent.get("dependencies")).items():
        old = table_at(given)
        place = f"{folder}node_modules/{name}"
        entry = {key: old[key] for key in _KEPT_OF_VERSION_1 if key in old}
        if alias := re.fullmatch(r"npm:(.{1,300})@([^@]+)", str(old.get("version"))):
            entry.update(name=alias[1], version=alias[2])
        entry["dependencies"] = table_at(old, "requires") | _peers_of_version_1(old)
        inner = table_at(old.get("dependencies"))
        if old.get("bundled"):
            entry["inBundle"] = True
        elif bundled := [key for key in inner if table_at(inner[key]).get("bundled")]:
            entry["bundleDependencies"] = bundled
        yield place, entry
        yield from _entries_of_version_1(old, f"{place}/")


def _peers_of_version_1(parent: Json) -> Json:
    """The peers among some nested entries. That form does not say which package wants them."""
    entries = {name: table_at(entry) for name, entry in table_at(parent, "dependencies").items()}
    peers = [name for name, entry in entries.items() if entry.get("peer") and not entry.get("dev")]
    return dict.fromkeys(peers, "*")


def _overrides_in(overrides: object, parent: str) -> Iterator[tuple[str, object]]:
    """Each overridden name, with what takes the place of its range."""
    for key, wanted in table_at(overrides).items():
        name = parent if key == "." else key[:1] + key[1:].partition("@")[0]
        if isinstance(wanted, dict):
            yield from _overrides_in(wanted, name)
        else:
            yield name, wanted


def _is_from_a_registry(path: str, entry: Json) -> bool:
    place = re.fullmatch(_PLACE, path, re.ASCII)
    if place is None or entry.get("link"):
        return False
    name = str(entry.get("name", place[1]))
    version = str(entry.get("version"))
    if not re.fullmatch(_NAME, name, re.ASCII) or not re.fullmatch(_VERSION, version, re.ASCII):
        return False
    if not entry.get("resolved"):
        return True
    archive = f"{name.rpartition('/')[2]}-{version}.tgz"
    pattern = rf"https?://\S*/(?:{re.escape(archive)}|download/{re.escape(name)}/\S+)"
    address = unquote(re.split("[?#]", str(entry["resolved"]))[0])
    return re.fullmatch(pattern, address) is not None


def _check_range(name: str, wanted: object) -> None:
    is_short = isinstance(wanted, str) and len(wanted) <= 500
    if not is_short or not re.fullmatch(_RANGE, str(wanted), re.ASCII):
        raise ValueError(f"the dependency {name[:200]} is {str(wanted)[:200]!r}, not a version")

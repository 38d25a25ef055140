"""Read what the user names as a source: a folder, a zip, a URL, a git URL or a name."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hubbound.artifact.archive import MAX_ARCHIVE, read_archive, write_archive
from hubbound.artifact.folder import manifest_in, read_folder
from hubbound.artifact.helpers import helper_problems
from hubbound.artifact.manifest import MANIFEST_NAMES, NAME_PATTERN
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes, sha256
from hubbound.machine import Machine
from hubbound.registry.builtin import builtin_names, read_builtin
from hubbound.registry.origin import Fetched, Origin, is_git, is_path

if TYPE_CHECKING:
    from hubbound.registry.names import Names

_REQUIREMENT = re.compile(rf"({NAME_PATTERN})\s*(?:@(\d.*)|([<>=!~].*))?")


class Sources:
    """Fetches sources. Paths in origins are relative to `base`, or absolute without one."""

    def __init__(self, machine: Machine, base: Path | None) -> None:
        self.machine, self.base = machine, base

    @cached_property
    def names(self) -> "Names":
        """Loaded on first use: a local install needs no registry."""
        from hubbound.registry.names import Names

        return Names(self)

    def fetch(
        self, source: str, registry: str = "", tied: dict[str, Origin] | None = None
    ) -> Fetched:
        """The artifact at a source. `tied` gives the registries of installed artifacts."""
        if source.startswith("file://") and not is_git(source):
            source = source.removeprefix("file://")
        path, requirement = self.machine.path(source), parse_requirement(source)
        is_local = os.path.isfile(path) or (os.path.isdir(path) and manifest_in(path) is not None)
        is_name = not source.endswith((".zip", ".git", ".json", ".toml"))
        if requirement and is_name and (registry or not is_local or os.path.isfile(path)):
            name, constraint = requirement
            return self.names.fetch(name, constraint, registry, (tied or {}).get(name))
        if is_git(source) and not is_local:
            from hubbound.registry.remote import fetch_git

            return fetch_git(self, source)
        if source.startswith(("http://", "https://")):
            from hubbound.registry.remote import fetch_url

            return fetch_url(self, source)
        if not is_path(source):
            hint = "for a registry, give the artifact's name and --registry."
            raise HubBoundError("that kind of address is not a source.", hint)
        return self.local(path, source)

    def local(self, path: Path, label: str) -> Fetched:
        """A folder or a zip."""
        if path.name in MANIFEST_NAMES:
            path, label = path.parent, os.path.dirname(label) or "."
        if os.path.isdir(path):
            origin = Origin("folder", self.portable(str(path)))
            return fetched(read_folder(path, label), origin, path)
        data = read_bytes(path, MAX_ARCHIVE)
        if data is None:
            raise HubBoundError(
                f"{label} does not exist.", "name a folder, a zip, a URL or an artifact."
            )
        return fetched(read_archive(data, label), Origin("zip", self.portable(str(path))))

    def again(self, name: str, origin: Origin, constraint: str, as_it_was: bool = False) -> Fetched:
        """What an installed artifact's source holds now or, where it can say, held at the time."""
        if origin.kind in ("registry", "builtin"):
            return self.names.fetch(name, constraint, "", origin)
        if origin.kind in ("folder", "zip"):
            found = self.local(Path(self.restored(origin.location)), origin.location)
        else:
            from hubbound.registry.remote import fetch_again

            found = fetch_again(self, replace(origin, ref=origin.commit) if as_it_was else origin)
        if found.artifact.manifest.name != name:
            message = f"{origin} now holds {found.artifact.manifest.name}, not {name}."
            raise HubBoundError(message, f"install {name} again from where it is now.")
        return found

    def portable(self, location: str) -> str:
        """A location as a receipt holds it."""
        bare = location.removeprefix("git+").removeprefix("file://")
        if not bare.startswith("/"):
            return location
        path = os.path.relpath(os.path.realpath(bare), self.base) if self.base else bare
        return f"git+{path}" if is_git(location) and not path.endswith(".git") else path

    def restored(self, location: str) -> str:
        """The inverse of `portable`."""
        bare = location.removeprefix("git+")
        if not is_path(bare):
            return location
        path = os.path.normpath(os.path.join(self.base or "/", bare))
        return path if bare == location else f"git+{path}"


def parse_requirement(text: str) -> tuple[str, str] | None:
    """The name and constraint in `guard`, `guard>=1,<2` or `guard@1.2.0`."""
    match = _REQUIREMENT.fullmatch(text.strip())
    if not match:
        return None
    return match[1], f"=={match[2]}" if match[2] else (match[3] or "").replace(" ", "")


def fetched(artifact: Artifact, origin: Origin, folder: Path | None = None) -> Fetched:
    """An artifact with its digest, and warnings about helpers that it lacks."""
    lacking = [str(problem) for problem in helper_problems(artifact, folder) if problem.fatal]
    return Fetched(artifact, sha256(write_archive(artifact)), origin, lacking=lacking)


def fetch_builtin(name: str) -> Fetched | None:
    """The built-in artifact with a name."""
    return fetched(read_builtin(name), Origin("builtin")) if name in builtin_names() else None

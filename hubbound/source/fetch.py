"""Read what the user names as a source: a folder, a zip, a URL, a git URL or a name."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hubbound.artifact.vocabulary import NAME_PATTERN
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.registry.locations import as_path, is_git, is_path
from hubbound.registry.origin import Origin
from hubbound.settings.file import SettingsFile
from hubbound.settings.shares import refuse_untrusted_share
from hubbound.source.local import fetch_local, is_source
from hubbound.source.origin import Fetched, restored

if TYPE_CHECKING:
    from hubbound.source.lookup import Lookup
    from hubbound.source.repository import Repository

_REQUIREMENT = rf"({NAME_PATTERN})\s*(?:@(\d.*)|([<>=!~].*))?"


class Sources:
    """Fetches sources. Paths in origins are relative to `base`, or absolute without one."""

    def __init__(
        self, machine: Machine, base: Path | None, team: SettingsFile | None = None
    ) -> None:
        self.machine = machine
        self.base = base
        self.team = team
        self._repositories: dict[str, Repository] = {}

    @cached_property
    def names(self) -> "Lookup":
        """Loaded on first use: a local install needs no registry."""
        from hubbound.source.lookup import Lookup

        return Lookup(self.machine, self.base, self.team)

    def fetch(
        self, source: str, registry: str = "", tied: dict[str, Origin] | None = None
    ) -> Fetched:
        """The artifact at a source. `tied` gives the registries of installed artifacts."""
        if source.startswith("file://") and not is_git(source):
            source = as_path(source)
        path = self.machine.path(source)
        requirement = None if "/" in source else parse_requirement(source)
        is_local = os.path.isfile(path) or (os.path.isdir(path) and is_source(path))
        is_name = not source.endswith((".zip", ".git", ".json", ".toml"))
        if requirement and is_name and (registry or not is_local or os.path.isfile(path)):
            name, constraint = requirement
            return self.named(name, constraint, registry, (tied or {}).get(name))
        if is_git(source) and not is_local:
            from hubbound.source.remote import fetch_git

            return fetch_git(source, self.machine, self.base)
        if source.startswith(("http://", "https://")):
            from hubbound.source.remote import fetch_url

            return fetch_url(source, self.machine)
        if not is_path(source):
            hint = "for a registry, give the artifact's name and --registry."
            raise HubBoundError("that kind of address is not a source.", hint)
        return fetch_local(path, source, self.base, self.machine)

    def named(self, name: str, constraint: str, registry: str, tied: Origin | None) -> Fetched:
        """The best version of a name."""
        if found := self.names.fetch(name, constraint, registry, tied):
            return found
        if tied and tied.kind != "builtin" and not constraint and not registry:
            return self.again(name, tied, "")
        raise self.names.not_found(name)

    def again(self, name: str, origin: Origin, constraint: str, as_it_was: bool = False) -> Fetched:
        """What an installed artifact's source holds now or, where it can say, held at the time."""
        if self.base:
            refuse_untrusted_share(origin.location, self.machine)
        if origin.kind in ("registry", "builtin"):
            return self.named(name, constraint, "", origin)
        if origin.kind in ("folder", "zip"):
            path = Path(restored(origin.location, self.base))
            found = fetch_local(path, origin.location, self.base, self.machine)
        else:
            from hubbound.source.remote import fetch_again

            if as_it_was:
                origin = replace(origin, ref=origin.commit)
            found = fetch_again(origin, self.machine, self.base)
        refuse_other_name(found, name)
        return found

    def repository(self, origin: Origin) -> "Repository":
        """The git repository that an installed artifact came from."""
        from hubbound.source.remote import git_place
        from hubbound.source.repository import Repository

        if self.base:
            refuse_untrusted_share(origin.location, self.machine)
        url = git_place(origin, self.base).url
        if url not in self._repositories:
            self._repositories[url] = Repository(url, self.machine)
        return self._repositories[url]


def refuse_other_name(found: Fetched, name: str) -> None:
    """Refuse what an installed artifact's source holds, if that is another artifact."""
    if found.artifact.manifest.name != name:
        message = f"{found.origin} now holds {found.artifact.manifest.name}, not {name}."
        raise HubBoundError(message, f"install {name} again from where it is now.")


def parse_requirement(text: str) -> tuple[str, str] | None:
    """The name and constraint in `guard`, `guard>=1,<2` or `guard@1.2.0`."""
    match = re.fullmatch(_REQUIREMENT, text.strip())
    if not match:
        return None
    name, version, constraint = match.groups(default="")
    if version:
        return name, f"=={version}"
    return name, constraint.replace(" ", "")

"""Turn what the user gives for a new registry into its settings."""

import os
from collections.abc import Sequence
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.registry.directory import Known, absolute
from hubbound.registry.locations import is_path, way_to
from hubbound.registry.signing import read_signers
from hubbound.registry.urls import without_credentials
from hubbound.runtime.paths import is_absolute
from hubbound.settings.model import RegistryEntry, token_variable


def entry_for(
    machine: Machine, name: str, location: str, files: Sequence[str | Path], project: Path | None
) -> RegistryEntry:
    """A location that holds no credential, with the signers in some files."""
    if without_credentials(location) != location:
        raise HubBoundError(
            "that address holds a credential, and HubBound stores none.",
            f"leave it out, and put a token in {token_variable(name)}.",
        )
    signers = [signer for file in files for signer in read_signers(machine.path(file))]
    known = Known(machine, name, absolute(location, machine.cwd, machine), signers)
    if known.kind == "folder" and not Path(known.location).is_dir():
        machine.listener.notify(f"{known.location} does not exist yet: publishing creates it")
    if project is None:
        return RegistryEntry(known.location, signers)
    return RegistryEntry(_for_teammates(known.location, location, project, machine), signers)


def _for_teammates(location: str, typed: str, project: Path, machine: Machine) -> str:
    """A path goes from the project root, or from the home folder. A shared mount keeps its own."""
    prefix = "git+" if location.startswith("git+") else ""
    path = location.removeprefix(prefix)
    if not is_path(path):
        return location
    given = typed.removeprefix(prefix)
    is_relative = not (is_absolute(given) or given.startswith(("~", "file://")))
    if is_relative or Path(os.path.realpath(path)).is_relative_to(project):
        relative = way_to(path, project)
        if relative.startswith(("../", "/")):
            return prefix + relative
        return f"{prefix}./{relative}"
    if Path(path).is_relative_to(machine.home):
        return f"{prefix}~/{Path(path).relative_to(machine.home).as_posix()}"
    return location

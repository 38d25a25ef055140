"""Write the folders of new artifacts, never over anything that is there."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from hubbound.artifact.model import build, is_program
from hubbound.artifact.reading import read_manifest
from hubbound.errors import HubBoundError, nothing_changed
from hubbound.files.paths import TEMPORARY_SUFFIX, walk
from hubbound.files.text import read_bytes
from hubbound.files.transaction import Step, apply
from hubbound.machine import Machine

Files = Mapping[str, bytes]


class Created(msgspec.Struct, frozen=True):
    """A new artifact folder. `caveats` say what an import could not carry over."""

    name: str
    path: str
    files: list[str]
    triggers: list[str]
    caveats: list[str] = []
    #: False if an imported hook does not do all that the original did in its own agent.
    whole: bool = True
    #: The configs that an imported artifact's handlers came from.
    sources: list[str] = []


def create_folders(folders: Mapping[Path, Files], machine: Machine) -> list[Created]:
    """Write all of the folders or none. One that holds those very files already is left."""
    created = []
    steps = []
    with nothing_changed():
        for folder, files in folders.items():
            created.append(_described(folder, files, machine))
            steps += _steps(folder, files, machine)
    apply([steps])
    return created


def _steps(folder: Path, files: Files, machine: Machine) -> list[Step]:
    """The steps that write what a folder lacks. A killed command may have begun it."""
    listed = [path for path, entry in walk(folder) if not entry.is_dir()]
    present = {path for path in listed if not path.endswith(TEMPORARY_SUFFIX)}
    missing = {path: data for path, data in files.items() if path not in present}
    differs = any(read_bytes(folder / path) != files[path] for path in files.keys() & present)
    has_others = bool(present - files.keys()) or folder.is_file()
    if differs or (missing and has_others):
        message = f"{machine.show(folder)} already exists."
        raise HubBoundError(message, "move it away, or choose another place.")
    return [Step(folder / path, None, data, is_program(data)) for path, data in missing.items()]


def _described(folder: Path, files: Files, machine: Machine) -> Created:
    listed = dict(files)
    values = read_manifest(listed.pop("hubbound.json"), "hubbound.json")
    manifest = build(values, listed, folder.name).manifest
    triggers = list(dict.fromkeys(hook.trigger for hook in manifest.hooks))
    if folder.is_relative_to(machine.cwd):
        folder = folder.relative_to(machine.cwd)
    return Created(manifest.name, str(folder), list(files), triggers)

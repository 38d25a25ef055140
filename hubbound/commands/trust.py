"""Choose the folders in which the user's and the system's hooks may run a project's programs."""

from pathlib import Path

import msgspec

from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.runtime.paths import project_root, resolved
from hubbound.store.trusted import all_trusted, covering, set_trusted


class Trusted(msgspec.Struct, frozen=True):
    """The trusted folders, after any change to one of them."""

    folders: list[str]
    #: The folder that the command was about, if any.
    folder: str = ""
    changed: bool = False
    notes: list[str] = []


def trust(
    folder: str | Path | None = None,
    *,
    remove: bool = False,
    list_only: bool = False,
    machine: Machine | None = None,
) -> Trusted:
    """Trust a folder and all below it, or stop trusting it. By default it is the project root."""
    machine = machine or Machine.current()
    before = all_trusted(machine)
    if list_only:
        return Trusted(before)
    real = resolved(str(_chosen_folder(machine, folder, must_exist=not remove)))
    set_trusted(machine, real, not remove)
    after = all_trusted(machine)
    notes = _notes_on_removal(machine, real) if remove else _notes_on_adding(machine, real)
    return Trusted(after, real, changed=after != before, notes=notes)


def _chosen_folder(machine: Machine, folder: str | Path | None, must_exist: bool) -> Path:
    path = machine.project if folder is None else machine.path(folder)
    if path is None or folder == "":
        hint = "go to a project, or name the folder to trust."
        raise HubBoundError("no folder was named, and this is not a project.", hint)
    if must_exist and not path.is_dir():
        raise HubBoundError(f"{path} is not a folder.", "name the folder to trust.")
    return path


def _notes_on_removal(machine: Machine, folder: str) -> list[str]:
    if above := covering(machine, Path(folder)):
        return [f"it is still trusted, since it lies in {above[0]}"]
    return []


def _notes_on_adding(machine: Machine, folder: str) -> list[str]:
    root = project_root(folder, resolved(str(machine.home)))
    if covering(machine, Path(root)):
        return []
    return [f"hooks start in the project root, {root}, so that is the folder to trust"]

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
    path = machine.project if folder is None else machine.path(folder)
    if path is None or folder == "":
        hint = "go to a project, or name the folder to trust."
        raise HubBoundError("no folder was named, and this is not a project.", hint)
    if not remove and not path.is_dir():
        raise HubBoundError(f"{path} is not a folder.", "name the folder to trust.")
    real = resolved(str(path))
    set_trusted(machine, real, not remove)
    after = all_trusted(machine)
    return Trusted(after, real, after != before, _notes(machine, real, remove))


def _notes(machine: Machine, folder: str, is_removed: bool) -> list[str]:
    if is_removed:
        above = covering(machine, Path(folder))
        return [f"it is still trusted, since it lies in {each}" for each in above[:1]]
    root = project_root(folder, resolved(str(machine.home)))
    if not covering(machine, Path(root)):
        return [f"hooks start in the project root, {root}, so that is the folder to trust"]
    return []

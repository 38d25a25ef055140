"""All that differs between the scopes."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files.paths import is_link
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Scope, ScopeFile
from hubbound.provider.catalog import system_folder, user_folder
from hubbound.provider.launcher import (
    Launcher,
    Systems,
    project_launcher,
    subfolder_launcher,
    system_launcher,
    user_launcher,
)
from hubbound.provider.system import Folders
from hubbound.runtime.contract import BYTECODE, WINDOWS
from hubbound.runtime.worktrees import common_folder, worktrees_of
from hubbound.settings.file import FILE_NAME, Amendment, SettingsFile, own_settings

_THIS_SYSTEM: Systems = "windows" if WINDOWS else "posix"
# On Windows any user may add files under ProgramData, and on macOS a user may own /usr/local.
SYSTEM_STORE = Folders(
    linux="/etc/hubbound",
    macos="/Library/Application Support/hubbound",
    windows="C:/Program Files/hubbound",
).here
_WINDOWS_FOLDERS = [
    *(f"Program Files\\Python3{minor}" for minor in range(20, 7, -1)),
    *("Program Files\\nodejs", "Program Files\\PowerShell\\7", "Program Files\\Git\\cmd"),
    *("Windows\\System32", "Windows\\System32\\WindowsPowerShell\\v1.0"),
]
_SYSTEM_PATH = Folders(
    linux="/usr/bin:/bin:/usr/sbin:/sbin:/usr/local/bin",
    macos="/usr/bin:/bin:/usr/sbin:/sbin",
    windows=";".join(f"C:\\{folder}" for folder in _WINDOWS_FOLDERS),
).here


class Place(msgspec.Struct, frozen=True, dict=True):
    """Where a scope is on one machine."""

    machine: Machine
    #: The folder that paths in the store's records are relative to.
    base: Path
    store: Path
    #: The top of the git repository that `base` is in.
    git_top: Path | None = None
    amendment: Amendment = Amendment()

    @cached_property
    def worktrees(self) -> list[Path]:
        """`base` in each checkout of its repository, if there are several."""
        return list(map(Path, worktrees_of(self.base.as_posix()))) if self.git_top else []

    @cached_property
    def main(self) -> Path | None:
        """`base` in the main checkout, if this is a linked worktree and there is one."""
        if self.git_top is None or not self.worktrees or self.worktrees[0] == self.base:
            return None
        is_bare = not common_folder(self.git_top.as_posix()).endswith("/.git")
        return None if is_bare else self.worktrees[0]

    @cached_property
    def team_file(self) -> SettingsFile:
        """A project's file, parsed once for the keys that say what is committed."""
        return _project_settings(self)


class ScopeRules(msgspec.Struct, frozen=True):
    """One scope."""

    place: Callable[[Machine], Place]
    config_folder: Callable[[Adapter, Place], Path]
    launcher: Callable[[Adapter, ScopeFile, Place], Launcher]
    settings: Callable[[Place], SettingsFile]
    #: It lies in a checkout, so its records are untrusted and no path may lead out of `base`.
    in_checkout: bool
    #: Teammates get it through git.
    committed: bool
    #: What lies in the store's folder without being part of the store.
    not_its_own: tuple[str, ...] = ()
    #: The store, from `base`, of a scope whose configs lie in the same folders.
    sibling: str = ""
    #: It is the administrator's. Its hooks get this PATH, and nothing that a user controls.
    managed_path: str = ""

    @property
    def hides_settings(self) -> bool:
        """Whether the store's .gitignore must stay for as long as its settings file does."""
        return self.in_checkout and not self.committed


def _in_project(machine: Machine, store: str) -> Place:
    project = machine.project
    if project is None:
        hint = "go to a project, or use --scope user."
        raise HubBoundError("the home folder is not a project.", hint)
    if not project.is_dir():
        raise HubBoundError(f"the project folder {project} does not exist.", "create it.")
    for folder in (".hubbound", store):
        if is_link(project / folder):
            hint = "a project's store must be a real folder inside it: remove the link."
            raise HubBoundError(f"{folder} is a link.", hint)
    return project_place(machine, project, store)


def project_place(machine: Machine, project: Path, store: str = ".hubbound") -> Place:
    """Where a project's store would be, whatever is there."""
    return Place(
        machine, project, project / store, _git_top(project, Path(os.path.realpath(machine.home)))
    )


def _git_top(project: Path, home: Path) -> Path | None:
    for folder in (project, *project.parents):
        if folder != home and os.path.exists(folder / ".git"):
            return folder
    return None


def _local_launcher(
    adapter: Adapter, file: ScopeFile, place: Place, systems: Systems = _THIS_SYSTEM
) -> Launcher:
    in_project = place.store.relative_to(place.base).as_posix()
    in_repository = place.store.relative_to(place.git_top or place.base).as_posix()
    return project_launcher(adapter, file, in_project, in_repository, systems)


def _team_launcher(adapter: Adapter, file: ScopeFile, place: Place) -> Launcher:
    systems: Systems = "all" if place.team_file.wants("windows") else "posix"
    return _local_launcher(adapter, file, place, systems)._replace(is_fixed=True)


def launcher_for_subfolders(adapter: Adapter, place: Place) -> Launcher:
    """For a project's store. Its entries are not committed, so they serve only this system."""
    return subfolder_launcher(adapter, place.store.name, _THIS_SYSTEM)


def _user_launcher(adapter: Adapter, _: ScopeFile, place: Place) -> Launcher:
    return user_launcher(adapter, place.store, place.machine, _THIS_SYSTEM)


def _project_settings(place: Place) -> SettingsFile:
    file = SettingsFile(place.machine, place.store / FILE_NAME, place.base)
    file.amendment = place.amendment
    return file


def _system_place(machine: Machine) -> Place:
    top = machine.system_path(Path(SYSTEM_STORE).anchor)
    return Place(machine, top, machine.system_path(SYSTEM_STORE))


def _system_settings(place: Place) -> SettingsFile:
    return SettingsFile(place.machine, place.store / FILE_NAME, place.store, is_managed=True)


def _system_folder(adapter: Adapter, place: Place) -> Path:
    folder = system_folder(adapter, place.machine)
    assert folder
    return folder


RULES: dict[Scope, ScopeRules] = {
    "project": ScopeRules(
        place=lambda machine: _in_project(machine, ".hubbound"),
        config_folder=lambda _, place: place.base,
        launcher=_team_launcher,
        settings=_project_settings,
        in_checkout=True,
        committed=True,
        not_its_own=("local", FILE_NAME),
        sibling=".hubbound/local",
    ),
    "local": ScopeRules(
        place=lambda machine: _in_project(machine, ".hubbound/local"),
        config_folder=lambda _, place: place.base,
        launcher=_local_launcher,
        settings=_project_settings,
        in_checkout=True,
        committed=False,
        not_its_own=(FILE_NAME,),
        sibling=".hubbound",
    ),
    "user": ScopeRules(
        place=lambda machine: Place(machine, machine.home, machine.data),
        config_folder=lambda adapter, place: user_folder(adapter, place.machine),
        launcher=_user_launcher,
        settings=lambda place: own_settings(place.machine),
        in_checkout=False,
        committed=False,
        # On macOS the settings are in the data folder too.
        not_its_own=("registry", "adapters", FILE_NAME),
    ),
    "system": ScopeRules(
        place=_system_place,
        config_folder=_system_folder,
        launcher=lambda adapter, *_: system_launcher(adapter, SYSTEM_STORE, _THIS_SYSTEM),
        settings=_system_settings,
        in_checkout=False,
        committed=False,
        not_its_own=(FILE_NAME, BYTECODE),
        managed_path=_SYSTEM_PATH,
    ),
}


def scopes_here(machine: Machine, scope: Scope | None, only_own: bool = False) -> list[Scope]:
    """The given scope, or else all that apply here. `only_own` leaves out the administrator's."""
    if scope:
        return [scope]
    has_project = machine.project is not None
    scopes = [name for name, rules in RULES.items() if has_project or not rules.in_checkout]
    if only_own or not os.path.isdir(machine.system_path(SYSTEM_STORE)):
        scopes.remove("system")
    return scopes

"""Ask a guard about one call in the user's real project, which it may have to look at.

The hook still runs from a scratch store, and its log and data stay in the scratch home.
"""

import shutil
import subprocess

from msgspec.structs import replace

from hubbound.artifact.manifest import Hook
from hubbound.commands.test.cases import Case, trigger_of
from hubbound.machine import Machine
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.launcher import user_launcher
from hubbound.provider.registration import Registration
from hubbound.runtime.contract import BEFORE_A_CALL, WINDOWS
from hubbound.simulate.payloads import Json, fire


def suits(case: Case, hooks: list[Hook]) -> bool:
    """Whether a case may be tried in the real project.

    That takes a guard, since other hooks may change a project, and a case with no files of its own.
    """
    trigger = trigger_of(case, hooks)
    own = [hook for hook in hooks if hook.trigger == trigger]
    is_guard = trigger in BEFORE_A_CALL and all("block" in hook.abilities for hook in own)
    runs_the_project = any(hook.starts_programs for hook in own)
    needs_its_own_project = case.files or case.git or case.leaves or case.steps
    return is_guard and not runs_the_project and not needs_its_own_project


def fire_in_place(
    real: Machine,
    file: ConfigFile,
    entry: Registration,
    payload: Json,
    env: dict[str, str],
    timeout: float,
) -> subprocess.CompletedProcess[bytes]:
    """Send an event from the real project to a copy of the scratch store.

    Like a user's store, a copy outside the scratch project takes its project from the event.
    """
    scratch = file.machine
    if not scratch.data.exists():
        shutil.copytree(file.store, scratch.data)
    if WINDOWS:  # there the state folder cannot be moved apart from the profile
        launcher = user_launcher(file.adapter, scratch.data, scratch, "windows")
        moved = {"USERPROFILE": str(scratch.home)}
    else:
        launcher = user_launcher(file.adapter, scratch.data, real, "posix")
        moved = {"XDG_STATE_HOME": str(scratch.state.parent)}
    command = launcher.command(entry.trigger)
    windows = launcher.windows_command(entry.trigger)
    entry = replace(entry, command=command, windows=windows)
    here = replace(file, machine=replace(real, root=real.cwd))
    return fire(here, entry, payload, {**moved, **env}, timeout)

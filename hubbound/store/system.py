"""The store of the whole machine, which only an administrator can write."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files.paths import walk
from hubbound.files.programs import find, run
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.loader import COMPILE
from hubbound.store.runtime_files import LAUNCHER
from hubbound.store.store import Store


@contextmanager
def as_administrator(store: Store) -> Iterator[None]:
    """Refuse a change without the rights, and make what it creates readable by every user."""
    require_administrator(store)
    umask = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(umask)


def require_administrator(store: Store) -> None:
    """Refuse a change without the rights."""
    if not store.is_staged and not _is_administrator():
        raise HubBoundError(
            f"changing {store.path} and the agents' managed files needs an administrator's rights.",
            "run the same command as one, or stage the files with --destdir DIR.",
        )


def _is_administrator() -> bool:
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.shell32.IsUserAnAdmin())
    return os.geteuid() == 0


def compile_store(store: Store) -> None:
    """Have the hooks' own Python write the store's bytecode. Without it, events only take longer.

    A staged store is for other machines, and so for other Pythons.
    """
    launcher = store.path / (f"{LAUNCHER}.cmd" if WINDOWS else LAUNCHER)
    if store.is_staged or not launcher.exists():
        return
    with suppress(HubBoundError, OSError):
        run([str(launcher), COMPILE], env=store.machine.env, timeout=60)


def system_findings(store: Store, file: ConfigFile) -> Iterator[Finding]:
    """What keeps an agent from taking a managed config, or lets a user get around it."""
    name = file.adapter.name
    system = file.adapter.system
    assert system
    if system.note:
        yield Finding(name, "note", system.note, "see that `hubbound log` shows hooks")
    env = store.for_hooks.env
    if not store.is_staged and not find("python3", env):
        message = f"there is no python3 on the PATH that system hooks get, {env['PATH']}"
        yield Finding(name, "fault", message, "install Python 3.8 or newer there")
    if sys.platform == "win32":
        return
    paths = [file.path, store.path, *(Path(entry.path) for _, entry in walk(store.path))]
    if system.pin and system.pin.toml:
        paths.append(file.path.with_name(system.pin.toml))
    paths += [folder for folder in file.path.parents if store.base in folder.parents]
    for path in filter(os.path.exists, paths):
        if finding := _unsafe_permissions(path, name, store.is_staged):
            yield finding
            return


def _unsafe_permissions(path: Path, provider: str, is_staged: bool) -> Finding | None:
    """What is wrong with a path's owner or mode. A package sets the owner of a staged one later."""
    found = path.stat()
    is_folder = stat.S_ISDIR(found.st_mode)
    needed = 0o5 if is_folder else 0o4
    is_for_all = found.st_mode & needed == needed
    is_for_a_group = found.st_gid and (found.st_mode >> 3) & needed == needed
    if found.st_uid and not is_staged:
        message = f"{path} is not root's, so its owner can change it"
        fix = "give it to root"
    elif found.st_mode & 0o022:
        message = f"{path} can be written by others than its owner"
        fix = "run chmod go-w on it"
    elif not is_for_all and not is_for_a_group:
        message = f"{path} cannot be read by the users' agents"
        fix = "run chmod go+rX on it"
    else:
        return None
    return Finding(provider, "fault", message, fix, file=path)

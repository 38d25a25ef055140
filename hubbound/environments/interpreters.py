"""The Pythons on this machine that an environment can be built on."""

import glob
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.files.pythons import USUAL_FOLDERS, find_for_hooks, has_failed
from hubbound.machine import Machine
from hubbound.runtime.contract import WINDOWS

# For each version manager: the variable that moves its folder, that folder, and the Pythons in it.
_MANAGED = (
    ("PYENV_ROOT", ".pyenv", "versions/*/bin/python3"),
    ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python", "*/bin/python3"),
    ("MISE_DATA_DIR", ".local/share/mise", "installs/python/*/bin/python3"),
    ("ASDF_DATA_DIR", ".asdf", "installs/python/*/bin/python3"),
)
_MANAGED_ON_WINDOWS = (
    ("LOCALAPPDATA", "AppData/Local", "Programs/Python/*/python.exe"),
    ("LOCALAPPDATA", "AppData/Local", "Python/*/python.exe"),
    ("UV_PYTHON_INSTALL_DIR", "AppData/Roaming/uv/python", "*/python.exe"),
)
_QUESTION = """
import json, platform, sys
markers = {
    "python_full_version": "%d.%d.%d" % sys.version_info[:3],
    "python_version": "%d.%d" % sys.version_info[:2],
    "implementation_name": sys.implementation.name,
    "implementation_version": "%d.%d.%d" % sys.implementation.version[:3],
    "platform_python_implementation": platform.python_implementation(),
    "platform_machine": platform.machine(),
}
program = getattr(sys, "_base_executable", sys.executable)
print(json.dumps({"program": program, "prefix": sys.base_prefix, "markers": markers}))
"""


class Python(msgspec.Struct, frozen=True):
    """An interpreter, as it describes itself."""

    program: str
    prefix: str
    #: The values of a requirement's markers that differ between the Pythons of one machine.
    markers: dict[str, str]

    @property
    def version(self) -> str:
        """Its version in three parts."""
        return self.markers["python_full_version"]

    @property
    def lasting_program(self) -> str:
        """A path that does not lead to another version once `python3` does."""
        named = Path(self.program).with_name(f"python{self.markers['python_version']}")
        if named.exists() and named.samefile(self.program):
            return str(named)  # its target may be gone after a patch release, as in Homebrew
        return os.path.realpath(self.program)


def describe(program: str, machine: Machine) -> Python | None:
    """What a Python says of itself, if it starts. No package's code runs."""
    with suppress(HubBoundError, OSError, msgspec.DecodeError):
        argv = [program, "-I", "-S", "-c", _QUESTION]
        answer = programs.run(argv, cwd=Path("/"), env=machine.env, timeout=30)
        return msgspec.json.decode(answer.stdout, type=Python)
    return None


def pythons(machine: Machine) -> Iterator[Python]:
    """The one that a hook without packages runs on, then HubBound's own, then the newest first."""
    seen = []
    for group in ([find_for_hooks("python3", machine)], [sys.executable], _others(machine)):
        described = filter(None, (describe(program, machine) for program in group if program))
        for python in sorted(described, key=_numbers, reverse=True):
            if python.markers not in seen:
                seen.append(python.markers)
                yield python


def _numbers(python: Python) -> list[int]:
    return list(map(int, python.version.split(".")))


def _others(machine: Machine) -> Iterator[str]:
    folders = [*machine.env.get("PATH", "").split(os.pathsep), *USUAL_FOLDERS]
    names = ["python.exe"] if WINDOWS else ["python3", "python3.[0-9]", "python3.[0-9][0-9]"]
    places = [(folder, name) for folder in folders if os.path.isabs(folder) for name in names]
    for variable, usual, pattern in _MANAGED_ON_WINDOWS if WINDOWS else _MANAGED:
        places.append((str(machine.home / machine.env.get(variable, usual)), pattern))
    for folder, pattern in dict.fromkeys(places):
        for name in sorted(glob.glob(pattern, root_dir=folder)):
            program = os.path.join(folder, name)
            if not has_failed(program, machine):
                yield program

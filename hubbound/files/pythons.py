"""Which `python3` hooks get. The launcher `run` chooses by the same rules, and the same marks."""

import os
from contextlib import suppress
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files.programs import find, run
from hubbound.machine import Machine
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.keeping import replace_file

#: In the state folder, a file at the path of each `python3` that has failed.
MARKS = "pythons/.failed"
#: Where Homebrew, python.org and MacPorts put theirs. An agent from the Dock has none on its PATH.
USUAL_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/Library/Frameworks/Python.framework/Versions/Current/bin",
    "/opt/local/bin",
)
_CHECK = "import sys; sys.exit(sys.hexversion < 0x30800f0)"


def find_for_hooks(name: str, machine: Machine) -> str:
    """The program that a hook gets for a name, or nothing."""
    if name != "python3" or WINDOWS or machine.has_fixed_path:
        return find(name, machine.env)
    if not find(name, machine.env):
        return ""
    folders = [*machine.env["PATH"].split(os.pathsep), *USUAL_FOLDERS]
    pythons = filter(None, (find(name, {"PATH": folder}) for folder in folders))
    for python in sorted(pythons, key=lambda each: has_failed(each, machine)):
        mark = mark_of(python, machine)
        if starts(python, machine):
            with suppress(OSError):
                mark.unlink()
            return python
        with suppress(OSError):
            replace_file(str(mark), b"format=1\n")
    return ""


def starts(python: str, machine: Machine) -> bool:
    """Whether a Python works and is 3.8 or newer. Apple's stub opens a dialog when it is asked."""
    if python not in machine.tried_pythons:
        machine.tried_pythons[python] = False
        with suppress(HubBoundError, OSError):
            argv = [python, "-I", "-S", "-c", _CHECK]
            cwd = machine.cwd if machine.cwd.is_dir() else None
            done = run(argv, cwd=cwd, env=machine.env, timeout=30)
            machine.tried_pythons[python] = done.returncode == 0
    return machine.tried_pythons[python]


def mark_of(python: str, machine: Machine) -> Path:
    """The file that says that a Python has failed. A version manager's may fail in one folder."""
    if Path(python).parent.name == "shims":
        return Path(f"{machine.state}/pythons{machine.cwd}/.failed{python}")
    return Path(f"{machine.state}/{MARKS}{python}")


def has_failed(python: str, machine: Machine) -> bool:
    """Whether a Python has failed since it or its folder last changed."""
    try:
        changed = max(os.stat(path).st_mtime for path in (python, os.path.dirname(python)))
        return mark_of(python, machine).stat().st_mtime >= changed
    except OSError:
        return False

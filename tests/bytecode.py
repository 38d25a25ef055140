"""The Python that hooks run on, and the dispatcher's bytecode for it, compiled only once."""

import contextlib
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from hubbound.store import runtime_files

# Linux distributions build theirs to start sooner than most others do.
IS_SYSTEMS = sys.platform == "linux" and os.path.exists("/usr/bin/python3")
PYTHON = os.path.realpath("/usr/bin/python3" if IS_SYSTEMS else sys.executable)


@cache
def _compiled():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for name, data in runtime_files.code().items():
            (root / name).write_bytes(data)
        (root / "python3").symlink_to(PYTHON)
        env = {"XDG_STATE_HOME": scratch, "PATH": scratch}
        subprocess.run(["/bin/sh", root / "run", "bob", "pre_action"], env=env, check=True)
        path = min((root / "hubbound/bytecode").iterdir())
        return path.name, path.read_bytes()


def seed(state):
    """Leave in a state folder what a first event would."""
    name, data = _compiled()
    path = state / "bytecode" / name
    if path.exists():
        return
    with contextlib.suppress(OSError):
        for folder in (state, path.parent):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        path.write_bytes(data)

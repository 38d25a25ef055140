"""The Python that hooks run on, and the dispatcher's bytecode for it, compiled only once."""

import contextlib
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from hubbound.store import runtime_files
from hubbound.store.dispatcher import KINDS_OF_PART, part

# Linux distributions build theirs to start sooner than most others do.
IS_SYSTEMS = sys.platform == "linux" and os.path.exists("/usr/bin/python3")
PYTHON = os.path.realpath("/usr/bin/python3" if IS_SYSTEMS else sys.executable)


@cache
def _compiled():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "parts").mkdir()
        parts = {f"parts/{name}": text for name, text in map(part, KINDS_OF_PART)}
        for name, data in (runtime_files.code() | parts).items():
            (root / name).write_bytes(data)
        (root / "python3").symlink_to(PYTHON)
        env = {"XDG_STATE_HOME": scratch, "PATH": scratch}
        subprocess.run(["/bin/sh", root / "run", "--compile"], env=env, check=True)
        return {path.name: path.read_bytes() for path in (root / "hubbound/bytecode").iterdir()}


def seed(state):
    """Leave in a state folder what the first events would."""
    folder = state / "bytecode"
    if (folder / min(_compiled())).exists():
        return
    with contextlib.suppress(OSError):
        for each in (state, folder):
            each.mkdir(0o700, parents=True, exist_ok=True)
        for name, data in _compiled().items():
            (folder / name).write_bytes(data)

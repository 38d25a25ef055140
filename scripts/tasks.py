"""Run the demo or the tests where there is no make: python scripts/tasks.py demo | test"""

import os
import subprocess
import sys
import venv
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
VENV = REPO / ".venv"
TASKS = {"demo": ["-m", "scripts.demo"], "test": ["-m", "pytest", "-q", "-n", "3"]}


def main(arguments: list[str]) -> int:
    """Set up `.venv` as the Makefile does, then run one task in it."""
    if len(arguments) != 1 or arguments[0] not in TASKS:
        print(__doc__, file=sys.stderr)
        return 2
    python = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    ready = VENV / ".ready"
    if not ready.exists() or ready.stat().st_mtime < (REPO / "pyproject.toml").stat().st_mtime:
        venv.create(VENV, with_pip=True)
        install = ["-m", "pip", "install", "--quiet", "--editable", ".[dev]"]
        if status := subprocess.call([python, *install], cwd=REPO):
            return status
        ready.touch()
    return subprocess.call([python, *TASKS[arguments[0]]], cwd=REPO)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

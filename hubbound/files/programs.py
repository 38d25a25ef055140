"""Run the outside programs that HubBound relies on."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from hubbound.errors import HubBoundError

# Git exports these to its own hooks, where they would point our commands at the wrong repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


def run(
    argv: Sequence[str],
    *,
    cwd: Path | None = None,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    timeout: float = 300,
) -> subprocess.CompletedProcess[bytes]:
    """Run a program to its end and capture its output, whatever its exit status."""
    given = os.environ if env is None else env
    clean = {name: value for name, value in given.items() if name not in _REPOSITORY_VARIABLES}
    try:
        return subprocess.run(
            argv, cwd=cwd, input=stdin, env=clean, capture_output=True, timeout=timeout, check=False
        )
    except FileNotFoundError:
        raise HubBoundError(f"{argv[0]} is not installed.", "install it and try again.") from None
    except subprocess.TimeoutExpired:
        raise HubBoundError(f"{argv[0]} did not finish in {timeout:g} s.", "try again.") from None


def complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    """The line of a failed program's output that best says why."""
    lines = [line.strip() for line in result.stderr.decode(errors="replace").splitlines()]
    marked = [line for line in lines if line.startswith(("fatal:", "error:", "!", "remote: "))]
    best = (marked or [line for line in lines if line][-1:] or [f"status {result.returncode}"])[0]
    return best.removeprefix("fatal: ").rstrip(".")

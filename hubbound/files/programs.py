"""Run the outside programs that HubBound relies on."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.runtime.contract import WINDOWS

# Git exports these to its own hooks, where they would point our commands at the wrong repository.
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
)


def find(name: str, env: Mapping[str, str]) -> str:
    """A program's path, or nothing. A relative entry in PATH would find a project's own file."""
    if WINDOWS:
        from hubbound.runtime.windows import programs as windows_programs

        return windows_programs.find(name, env)
    folders = filter(os.path.isabs, env.get("PATH", "").split(os.pathsep))
    return shutil.which(name, path=os.pathsep.join(folders)) or ""


def without_repository(env: Mapping[str, str]) -> dict[str, str]:
    """The variables without those by which git ties a program to the repository it came from."""
    return {key: value for key, value in env.items() if key not in _REPOSITORY_VARIABLES}


def run(
    argv: Sequence[str] | str,
    *,
    cwd: Path | None = None,
    stdin: bytes | None = b"",
    env: Mapping[str, str] | None = None,
    timeout: float = 300,
) -> subprocess.CompletedProcess[bytes]:
    """Run a program to its end and capture its output, whatever its exit status.

    With `stdin=None` it reads our own input, and so can ask on the terminal. On Windows,
    `argv` may be a whole command line.
    """
    name = "the command" if isinstance(argv, str) else argv[0]
    clean = without_repository(os.environ if env is None else env)
    try:
        return subprocess.run(
            _located(argv, clean),
            cwd=cwd,
            input=stdin,
            env=clean,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except FileNotFoundError:
        raise HubBoundError(f"{name} is not installed.", "install it and try again.") from None
    except subprocess.TimeoutExpired:
        raise HubBoundError(f"{name} did not finish in {timeout:g} s.", "try again.") from None


def _located(argv: Sequence[str] | str, env: Mapping[str, str]) -> Sequence[str] | str:
    """Windows would look in the current folder first, where a clone may have put a git.exe."""
    if not WINDOWS or isinstance(argv, str) or os.path.isabs(argv[0]):
        return argv
    program = find(argv[0], env)
    if not program:
        raise FileNotFoundError
    return [program, *argv[1:]]


def complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    """The line of a failed program's output that best says why."""
    text = result.stderr.decode(errors="replace")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        return f"status {result.returncode}"
    marked = (
        line for line in lines if line.startswith(("fatal:", "error:", "!", "remote: ", "ssh: "))
    )
    return next(marked, lines[-1]).removeprefix("fatal: ").rstrip(".")

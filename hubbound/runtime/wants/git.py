"""Ask git, without taking a lock or starting a monitor that the repository names."""

from __future__ import annotations

import os
import sys

from ..host import host
from ..process import Process

_SECONDS = 10


class _Git(Process):
    """A listing is kept whole, however long."""

    def take(self, chunk: bytes, buffer: bytearray) -> None:
        buffer += chunk


def git(folder: str, *arguments: str) -> tuple[int | None, str]:
    """Its status and output. The status is None without git. Raises OSError if it is too slow."""
    program = _program()
    if not program:
        return None, ""
    argv = [program, "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    process = _Git(argv, dict(os.environ), [], _SECONDS, float("inf"))
    host.run_all([process])
    if process.failure:
        raise OSError(f"git {process.failure}")
    return process.status, os.fsdecode(bytes(process.stdout))


def _program() -> str:
    if sys.platform == "win32":
        from ..windows.programs import find

        return find("git", os.environ)
    # A relative folder on the PATH would be the project's.
    paths = [f"{folder}/git" for folder in os.get_exec_path() if folder.startswith("/")]
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), "")

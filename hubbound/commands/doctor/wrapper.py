"""Is `python3` a version manager's slow wrapper?"""

import time

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.machine import Machine
from hubbound.runtime.contract import WINDOWS

_SLOW_SECONDS = 0.04


def slow_wrapper(machine: Machine) -> tuple[str, int] | None:
    """The `python3` on PATH and the milliseconds that it adds, if it is a slow wrapper."""
    found = programs.find("python3", machine.env)
    if not found or WINDOWS:  # there the dispatcher's own Python runs the hooks
        return None
    try:
        real, wrapped = _start(found, machine)
        extra = wrapped - _start(real, machine)[1] if real and real != found else 0
    except (HubBoundError, OSError):
        return None
    return (found, round(extra * 1000)) if extra > _SLOW_SECONDS else None


def _start(python: str, machine: Machine) -> tuple[str, float]:
    started = time.monotonic()
    argv = [python, "-I", "-S", "-c", "import sys; print(sys.executable)"]
    result = programs.run(argv, env=machine.env, timeout=30)
    return result.stdout.decode(errors="replace").strip(), time.monotonic() - started

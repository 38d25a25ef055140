"""Is the program that a script needs on this machine?"""

import shutil

from hubbound.machine import Machine
from hubbound.runtime.system import interpreter, language


def missing_interpreter(script: bytes, machine: Machine) -> str:
    """The program that a script's `#!` line needs and this machine lacks, or nothing."""
    line, path = script[:512].partition(b"\n")[0], machine.env.get("PATH", "")
    needed = interpreter(line)[:1]
    if needed and needed[0].endswith("/env"):
        needed.append(language(line))
    return next((program for program in needed if not shutil.which(program, path=path)), "")

"""Is the program that a script needs on this machine?"""

import re
import shutil

from hubbound.files.text import first_line
from hubbound.machine import Machine
from hubbound.runtime.system import SHELLS, interpreter, language

# An unindented line that starts one of the artifact's own scripts, as an import writes it.
_RUNNER = (
    rb"(?m)^(?:exec |cd [^\n;&|]+&& *)?"
    rb"(python[\d.]*|node|ruby|perl|deno|bun|pwsh|uvx?|npx|tsx|bash|zsh)"
    rb" [^\n;&|]*\$\{?HUBBOUND_HOOK_DIR\b[^\n|]*$"
)


def missing_interpreter(script: bytes, machine: Machine) -> str:
    """The program that this machine lacks for a script's `#!` line or a wrapper's command."""
    line, path = first_line(script), machine.env.get("PATH", "")
    needed = interpreter(line)[:1]
    if needed and needed[0].endswith("/env"):
        needed.append(language(line))
    if language(line) in SHELLS and b"HUBBOUND_HOOK_DIR" in script:
        runners = [runner.decode() for runner in re.findall(_RUNNER, script[:4096])]
        needed += [] if b"PATH=" in script or b"activate" in script else runners
    return next((program for program in needed if not shutil.which(program, path=path)), "")

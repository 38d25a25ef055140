"""Have each entrypoint's own interpreter read it, without running it."""

import os
import re
from collections.abc import Iterator

from hubbound.artifact.dependencies.environment import Environment, has_own_python
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError, Problem
from hubbound.files.programs import find, run
from hubbound.files.text import first_line
from hubbound.machine import Machine
from hubbound.runtime.shebang import SHELLS, interpreter, language

_COMPILE = """\
import sys
try:
    compile(sys.stdin.buffer.read(), "", "exec")
except SyntaxError as error:
    sys.exit("syntax error in line %s: %s" % (error.lineno, error.msg))
"""
# An interpreter may also fail for reasons of its own, as a version manager's wrapper does.
_COMPLAINT = r"(?im)^.*(?:syntax ?error|parse error|unexpected EOF).*$"
_LONGEST_COMPLAINT = 200


def syntax_problems(
    artifact: Artifact, environments: list[Environment], machine: Machine
) -> Iterator[Problem]:
    """Warnings only, since a shell never reads what stands after `exit` or `exec`."""
    for entrypoint in sorted({hook.entrypoint for hook in artifact.manifest.hooks}):
        if has_own_python(environments, entrypoint):
            continue
        try:
            complaint = _complaint(entrypoint, artifact.files[entrypoint], machine)
        except (HubBoundError, OSError, ValueError):  # no fault of the script's syntax
            continue
        if complaint:
            message = f"its interpreter cannot read it ({complaint[:_LONGEST_COMPLAINT]})"
            fix = "correct the script, or use the interpreter that it was written for."
            yield Problem(entrypoint, "", message, fix, fatal=False)


def _complaint(entrypoint: str, script: bytes, machine: Machine) -> str:
    line = first_line(script)
    program = _program(line, machine)
    if not program:
        return ""
    complaint = ""
    for flags in _ways_to_read(language(line), entrypoint):
        done = run([program, *flags], stdin=script, env={**machine.env, "LC_ALL": "C"}, timeout=30)
        found = re.search(_COMPLAINT, done.stderr.decode(errors="replace"))
        if done.returncode == 0 or not found:
            return ""
        complaint = found[0].removeprefix(f"{program}: ").strip()
    return complaint


def _program(line: bytes, machine: Machine) -> str:
    """Only one on PATH is started, so that an artifact cannot name a program of its own."""
    words = interpreter(line)
    name = language(line)
    program = find(name, machine.env) if name else ""
    if words == ["/usr/bin/env", name]:
        return program
    if program and os.path.realpath(words[0]) == os.path.realpath(program):
        return program
    return ""


def _ways_to_read(name: str, entrypoint: str) -> list[list[str]]:
    """The flags of each. A script is sound if one of them accepts it."""
    if name in SHELLS:
        return [["-n"]]
    if re.fullmatch(r"python[\d.]*", name):
        return [["-I", "-S", "-c", _COMPILE]]
    if name == "node" and not entrypoint.endswith((".ts", ".mts", ".cts")):
        return [["--check", f"--input-type={kind}"] for kind in ("module", "commonjs")]
    return []

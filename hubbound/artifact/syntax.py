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
_COMPLAINT = (
    r"(?im)^.*(?:syntax ?error|parse error|unmatched|unexpected (?:EOF|token|argument)"
    r"|conditional binary operator).*$"
)
_NODE_KINDS = {".mjs": ("module",), ".cjs": ("commonjs",), ".ts": (), ".mts": (), ".cts": ()}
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
    complaints = []
    for flags in _ways_to_read(language(line), entrypoint):
        done = run([program, *flags], stdin=script, env={**machine.env, "LC_ALL": "C"}, timeout=30)
        # The status proves nothing: bash exits with 0 after an error inside [[ ]].
        found = re.search(_COMPLAINT, done.stderr.decode(errors="replace"))
        if not found:
            return ""
        complaints.append(found[0].removeprefix(f"{program}: ").strip())
    return next(iter(complaints), "")


def _program(line: bytes, machine: Machine) -> str:
    """Only one on PATH is started, so that an artifact cannot name a program of its own."""
    name = language(line)
    if not name:
        return ""
    program = find(name, machine.env)
    words = " ".join(interpreter(line)).split()
    if words[0] == "/usr/bin/env" and name in words:
        return program
    if program and os.path.realpath(words[0]) == os.path.realpath(program):
        return program
    return ""


def _ways_to_read(name: str, entrypoint: str) -> list[list[str]]:
    """The flags of each. A script is sound if one of them accepts it."""
    if name == "bash":  # a script may switch extglob on as it runs
        return [["-O", "extglob", "-n"]]
    if name in SHELLS:
        return [["-n"]]
    if re.fullmatch(r"python[\d.]*", name):
        return [["-I", "-S", "-c", _COMPILE]]
    if name == "node":
        kinds = _NODE_KINDS.get(os.path.splitext(entrypoint)[1], ("module", "commonjs"))
        return [["--check", f"--input-type={kind}"] for kind in kinds]
    return []

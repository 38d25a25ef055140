#!/usr/bin/env python3
"""Run the tests when the agent stops, and keep it working if they fail.

It cannot loop: an agent that a stop hook has already sent back may stop, and where an agent
does not say so, the dispatcher allows three blocks in a row at most.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# A file, what it must hold, and the command that this implies.
SIGNS = (
    ("Makefile", r"(?m)^test\s*:(?!:?=)", "make test"),
    (
        "package.json",
        r'"scripts"\s*:\s*\{("(\\.|[^"\\])*"|[^"}])*?"test"\s*:\s*"(?!echo)',
        "npm test",
    ),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("pytest.ini", "", "pytest -q"),
    ("pyproject.toml", "pytest", "pytest -q"),
)
# What sh and cmd give for a program that is not installed.
NOT_INSTALLED = (127, 9009)
PYTEST_FOUND_NO_TESTS = 5


def test_command() -> str:
    """The option, HUBBOUND_TEST_COMMAND, what the project's files suggest, or nothing."""
    given = os.environ.get("HUBBOUND_OPTION_COMMAND") or os.environ.get("HUBBOUND_TEST_COMMAND")
    if given:
        return given
    for name, sign, command in SIGNS:
        if Path(name).is_file() and re.search(sign, Path(name).read_text(errors="replace")):
            return command
    return ""


def lacks_its_program(command: str, status: int, path: str) -> bool:
    """The agent is not sent back for that. Cmd may also report it as a plain failure."""
    is_implied = any(command == implied for _, _, implied in SIGNS)
    if is_implied and not shutil.which(command.split()[0], path=path):
        return True
    return status in NOT_INSTALLED


def main() -> int:
    """Exit 2 keeps the agent working."""
    command = test_command()
    if json.load(sys.stdin)["stop_hook_active"] or not command:
        return 0
    tools = os.path.abspath(".venv/Scripts" if sys.platform == "win32" else ".venv/bin")
    path = tools + os.pathsep + os.environ.get("PATH", "")
    done = subprocess.run(
        command,
        shell=True,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if done.returncode == 0 or (done.returncode == PYTEST_FOUND_NO_TESTS and "pytest" in command):
        return 0
    tail = "\n".join(done.stdout.decode(errors="replace").splitlines()[-40:])[-4000:]
    print(f"`{command}` fails. Fix that before you stop.\n{tail}", file=sys.stderr)
    return 1 if lacks_its_program(command, done.returncode, path) else 2


if __name__ == "__main__":
    sys.exit(main())

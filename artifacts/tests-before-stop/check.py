#!/usr/bin/env python3
# /// script
# dependencies = []
# ///
"""Run the tests when the agent stops after changing files, and keep it working if they fail.

It cannot loop: an agent that a stop hook has already sent back may stop, and where an agent
does not say so, the dispatcher allows three blocks in a row at most.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from suites import Suite, search_path, suites

# What sh and cmd give for a program that is not installed.
NOT_INSTALLED = (127, 9009)
PYTEST_FOUND_NO_TESTS = 5


def run(suite: Suite, is_given: bool) -> int:
    """The hook's exit status for one suite. The agent is not sent back for a missing program."""
    path = search_path(suite.folder)
    done = subprocess.run(
        suite.command,
        shell=True,
        cwd=suite.folder,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    status = done.returncode
    if status == 0 or (status == PYTEST_FOUND_NO_TESTS and "pytest" in suite.command):
        return 0
    tail = "\n".join(done.stdout.decode(errors="replace").splitlines()[-40:])[-4000:]
    place = "" if suite.folder == Path.cwd() else f" in {os.path.relpath(suite.folder)}"
    print(f"`{suite.command}` fails{place}. Fix that before you stop.\n{tail}", file=sys.stderr)
    # Cmd may report a missing program as a plain failure.
    is_missing = not is_given and not shutil.which(suite.command.split()[0], path=path)
    return 1 if is_missing or status in NOT_INSTALLED else 2


def main() -> int:
    """Exit 2 keeps the agent working."""
    event = json.load(sys.stdin)
    if event["stop_hook_active"] or event.get("changed_paths") == []:
        return 0
    given = os.environ.get("HUBBOUND_OPTION_COMMAND") or os.environ.get("HUBBOUND_TEST_COMMAND")
    if given:
        return run(Suite(given, Path.cwd()), is_given=True)
    found = suites(Path.cwd(), Path(event["cwd"]).resolve())
    return max((run(suite, is_given=False) for suite in found), default=0)


if __name__ == "__main__":
    sys.exit(main())

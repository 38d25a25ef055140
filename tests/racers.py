"""Programs that do one thing over and over, side by side.

Each hesitates before its calls to the system, so that a narrow race is met.
"""

import json
import os
import subprocess
import sys

from tests.world import REPO

WRITERS = 4
ROUNDS = 60
_START = f"""\
import os, random, sys, time
from pathlib import Path
folder, rounds, chance = Path(sys.argv[1]), range({ROUNDS}), random.Random(sys.argv[2])

def hesitate(event, _):
    if event.startswith(("os.", "fcntl.", "msvcrt.")) and chance.random() < 0.5:
        time.sleep(chance.random() / 500)

sys.stdin.read()
sys.addaudithook(hesitate)
"""
#: Each one's program, and the names that it may leave in the folder.
RACERS = {
    "bytecode": (
        """
from hubbound.runtime.loader import keep, kept_at
for _ in rounds:
    keep("code", f"{folder}/kept")
    assert kept_at(f"{folder}/kept") in ("code", None)
""",
        ["kept"],
    ),
    "state": (
        """
from hubbound.runtime.keeping import replace_file
for _ in rounds:
    replace_file(f"{folder}/kept", b"text")
""",
        ["kept"],
    ),
    "log": (
        """
from hubbound.runtime.log import log
for number in range(300):
    log.add(str(folder), [{"call": f"{os.getpid()} {number}"}])
assert (folder / "log.jsonl").read_text().count(f'"{os.getpid()} ') == 300
""",
        ["log.jsonl"],
    ),
    "lock": (
        """
from hubbound.files.lock import locked
for _ in rounds:
    with locked(folder, lambda _: None):
        os.mkdir(folder / "only one at a time")
        os.rmdir(folder / "only one at a time")
""",
        [],
    ),
    "scratch": (
        """
from hubbound.files.temporary import TemporaryFolder
for _ in rounds:
    scratch = TemporaryFolder("hubbound-test-", folder)
    time.sleep(0.005)
    assert scratch.path.exists() and os.path.exists(f"{scratch.path}.hubbound-lock")
    scratch.remove()
""",
        [],
    ),
    "build": (
        """
import shutil
from hubbound.files.temporary import TemporaryFolder
kept = []
for _ in rounds:
    build = TemporaryFolder("build-", folder)
    build.keep()
    kept.append(build.path)
for path in kept:
    shutil.rmtree(path)
""",
        [],
    ),
}
_AUDIT = """
import io, json
sys.path.insert(0, "artifacts/audit-log")
import audit
audit.MAX_LOG = 2000
os.environ["HUBBOUND_DATA_DIR"] = str(folder)
event = dict.fromkeys(["trigger", "provider", "project_dir", "tool_kind", "tool_name", "paths"], "")
event.update(tool_input={}, options={"file": "", "mask": []})
for number in rounds:
    sys.stdin = io.StringIO(json.dumps({**event, "session_id": f"{os.getpid()} {number}"}))
    audit.main()
"""


def _errors(program, folder):
    argv = [sys.executable, "-B", "-c", _START + program, folder]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    writers = [
        subprocess.Popen([*argv, str(seed)], cwd=REPO, text=True, **pipes)
        for seed in range(WRITERS)
    ]
    for writer in writers:
        writer.stdin.close()
    errors = []
    for writer in writers:
        with writer:
            errors += writer.stderr.read().splitlines()[-1:]
    return errors


def race(name, folder):
    """What went wrong: each writer's error, and each file that should not be left."""
    program, kept = RACERS[name]
    return _errors(program, folder) + sorted(set(os.listdir(folder)) ^ set(kept))


def audit_side_by_side(folder):
    """What went wrong while `audit-log` filled its log many times."""
    errors = _errors(_AUDIT, folder)
    logs = [path.read_text() for path in folder.glob("audit.jsonl*")]
    calls = {json.loads(line)["session_id"] for log in logs for line in log.splitlines()}
    if len(calls) != WRITERS * ROUNDS or len(logs) < 10:
        errors.append(f"{len(calls)} calls in {len(logs)} files")
    return errors

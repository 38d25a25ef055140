"""Put tool calls through the hook engine of Cursor's SDK."""

import json
import subprocess
from pathlib import Path

from tests.agents.harness import binary_of, unshare
from tests.world import CACHE


def job(world, *calls, stdin=True):
    return {"home": str(world.home), "project": str(world.project), "calls": calls, "stdin": stdin}


def play(world, *jobs):
    driver = Path(__file__).with_name("cursor_engine.js")
    done = subprocess.run(
        [*unshare(), CACHE / "node/bin/node", driver, binary_of("cursor")],
        input=json.dumps(jobs),
        cwd=world.project,
        env=world.env,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)

"""Take the loose modules of HubBound 0.1.0 out of a store, though events may be using them."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files import transaction
from hubbound.files.transaction import Step
from hubbound.runtime.contract import STOP_TRIGGERS

#: Where its launcher looks for the modules.
FOLDERS = ("runtime", "pending/runtime")
#: Stands in for `main.py` while a Python that the old launcher started has yet to load it.
BRIDGE = b'''\
"""Hands an event from an earlier launcher to today's. The next `hubbound sync` removes this."""

import subprocess


def main(state, launched, store, provider, trigger):
    status = subprocess.call(["/bin/sh", store + "/run", provider, trigger])
    raise SystemExit(100 + status)
'''
_OLD_START = "from runtime.main import main"
# Time for a shell that has read the old launcher to start Python, and for that to finish.
_PAUSE = 0.2
_PATIENCE = 2


def retire(removals: Sequence[Step], state: Path) -> None:
    """Remove the modules, once the new launcher is in place. A later command takes what stays."""
    time.sleep(_PAUSE)
    deadline = time.monotonic() + _PATIENCE
    while (triggers := _old_events(state)) and time.monotonic() < deadline:
        time.sleep(0.05)
    steps: list[Step] = []
    for step in removals:
        if step.path.name == "main.py" and triggers:
            steps.insert(0, Step(step.path, step.old, BRIDGE))
        # This is the one module that is loaded after the hooks have run, which may take minutes.
        elif step.path.name != "stops.py" or not triggers.intersection(STOP_TRIGGERS):
            steps.append(step)
    with suppress(HubBoundError):  # the command has done its work, and the modules do no harm
        transaction.apply([steps])


def _old_events(state: Path) -> set[str]:
    """The triggers of this user's events that came through the old launcher and still run."""
    import psutil

    triggers = set()
    for process in psutil.process_iter(["cmdline"]):
        words = process.info["cmdline"] or []
        if str(state) in words and any(_OLD_START in word for word in words):
            triggers.add(words[-1])
    return triggers

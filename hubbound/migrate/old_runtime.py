"""Take the loose modules of HubBound 0.1.0 out of a store, though events may be using them."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files import transaction
from hubbound.files.transaction import Step
from hubbound.migrate.released import releases
from hubbound.runtime.contract import STOP_TRIGGERS
from hubbound.store.snapshot import State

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


def modules_in(state: State) -> list[str]:
    """The files of a store that are at the places of those modules."""
    paths = []
    for folder in FOLDERS:
        for name in state.listing(folder):
            released = releases()["0.1.0"].files.get(state.store.scope, {})
            if f"runtime/{name}" in released:
                paths.append(f"{folder}/{name}")
    return paths


def retire(removals: Sequence[Step], state_folder: Path) -> None:
    """Remove the modules, once the new launcher is in place. A later command takes what stays."""
    running = _wait_for_old_events(state_folder)
    # The one module that is loaded after the hooks have run, which may take minutes, is stops.py.
    is_stop_running = not running.isdisjoint(STOP_TRIGGERS)
    bridges = []
    steps = []
    for step in removals:
        if step.path.name == "main.py" and running:
            bridges.append(Step(step.path, step.old, BRIDGE))
        elif step.path.name != "stops.py" or not is_stop_running:
            steps.append(step)
    with suppress(HubBoundError):  # the command has done its work, and the modules do no harm
        transaction.apply([bridges + steps])


def _wait_for_old_events(state_folder: Path) -> set[str]:
    """Give the events under way a moment to end. Return the triggers of those that do not."""
    time.sleep(_PAUSE)
    deadline = time.monotonic() + _PATIENCE
    running = _old_events(state_folder)
    while running and time.monotonic() < deadline:
        time.sleep(0.05)
        running = _old_events(state_folder)
    return running


def _old_events(state_folder: Path) -> set[str]:
    """The triggers of this user's events that came through the old launcher and still run.

    Such an event holds no lock and leaves no file, so only the list of processes shows it.
    """
    import psutil

    triggers = set()
    for process in psutil.process_iter(["cmdline"]):
        words = process.info["cmdline"] or []
        if str(state_folder) in words and any(_OLD_START in word for word in words):
            *_, trigger = words
            triggers.add(trigger)
    return triggers

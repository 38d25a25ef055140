"""Tell a mode that was lost from one that was never there, because Windows cannot hold it."""

from pathlib import Path

from hubbound.store.git import modes_in_git
from hubbound.store.runtime_files import LAUNCHER
from hubbound.store.snapshot import State


def never_executable(state: State) -> set[Path]:
    """The programs of a store that came without a mode, and that run all the same."""
    if not state.store.rules.committed:
        return set()
    in_git = modes_in_git(state.store)
    launcher = state.file(LAUNCHER)
    # What git does not track is judged by the launcher, which came the same way.
    usual = launcher is None or launcher.executable
    groups = [([LAUNCHER], [LAUNCHER])]
    for name, receipt in state.receipts.items():
        entrypoints = [f"hooks/{name}/{path}" for path in receipt.entrypoints]
        groups.append((entrypoints, [f"hooks/{name}/{path}" for path in receipt.executable]))
    found: set[Path] = set()
    for entrypoints, programs in groups:
        # The dispatcher gives helpers their mode back only when it meets an entrypoint without.
        if any(file.executable for file in map(state.file, entrypoints) if file):
            programs = entrypoints
        paths = [state.store.path / program for program in programs]
        found.update(path for path in paths if not in_git.get(path, usual))
    return found

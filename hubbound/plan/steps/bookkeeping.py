"""The steps for the journal and the record of what HubBound created."""

from collections.abc import Iterable

import msgspec

from hubbound.files.transaction import Step
from hubbound.plan.goal import Goal
from hubbound.plan.steps.artifacts import owned_hashes
from hubbound.plan.steps.changes import own_step_to
from hubbound.store import created
from hubbound.store.created import Creations
from hubbound.store.snapshot import JOURNAL, Journal, State


class Bookkeeper:
    """Makes those steps. A plan may write one file twice, so it remembers what each then holds."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._written: dict[str, bytes | None] = {}

    def write_journal(self, journal: Journal) -> list[Step]:
        """The step for the journal."""
        return self._step_to(JOURNAL, msgspec.json.encode(journal))

    def write_creations(self, creations: Creations) -> list[Step]:
        """The step for the record of what HubBound created outside the store."""
        return self._step_to(created.FILE, creations.encode())

    def remove(self, path: str) -> list[Step]:
        """The step that removes one of these files."""
        return self._step_to(path, None)

    def _step_to(self, path: str, new: bytes | None) -> list[Step]:
        if path not in self._written:
            steps = own_step_to(self.state, path, new)
        elif self._written[path] != new:
            steps = [Step(self.state.store.path / path, self._written[path], new, quiet=True)]
        else:
            steps = []
        if steps:
            self._written[path] = new
        return steps


def journal_for(state: State, goal: Goal, names: Iterable[str], creations: Creations) -> Journal:
    """The journal for a plan that changes some artifacts."""
    files = {name: _possible_hashes(state, goal, name) for name in names}
    folders = state.created.folders | creations.folders
    return Journal(files=files, folders=sorted(folders))


def _possible_hashes(state: State, goal: Goal, name: str) -> dict[str, list[str]]:
    """For each file of an artifact, the hashes that it may have before and after the plan."""
    hashes = owned_hashes(state, name)
    if wanted := goal.wanted.get(name):
        for path, digest in wanted.receipt.files.items():
            hashes.setdefault(path, []).append(digest)
    return hashes

"""The steps for the routes, the journal and the record of what HubBound created."""

from collections.abc import Collection, Iterable, Mapping

import msgspec

from hubbound.files.transaction import Step
from hubbound.plan.goal import Goal
from hubbound.plan.providers import Adapters
from hubbound.plan.steps.artifacts import owned_hashes
from hubbound.plan.steps.changes import Changes, own_step_to
from hubbound.runtime.contract import FAIL_CLOSED, ROUTES
from hubbound.store import created
from hubbound.store.created import Creations
from hubbound.store.routes import Route, encode_fail_closed, encode_routes, route_of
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

    def write_fail_closed(self, routes: Mapping[str, Route], adapters: Adapters) -> list[Step]:
        """The step for what the launcher answers without a dispatcher."""
        old = self.state.data(FAIL_CLOSED)
        return self._step_to(FAIL_CLOSED, encode_fail_closed(routes, adapters, old))

    def write_routes(self, routes: Mapping[str, Route], staged: Collection[str] = ()) -> list[Step]:
        """The step for the routes. The artifacts in `staged` run from their stand-ins."""
        return self._step_to(ROUTES, encode_routes(routes, staged))

    def route_to_stand_ins(
        self, artifacts: Mapping[str, Changes], wanted: Mapping[str, Route]
    ) -> list[Step]:
        """The step for the routes that hold while files are replaced, if there are stand-ins."""
        staged = self._routes_of_stand_ins(artifacts, wanted)
        if not staged:
            return []
        installed = {name: route_of(receipt) for name, receipt in self.state.receipts.items()}
        return self.write_routes(installed | self.state.old_routes | staged, staged)

    def remove(self, path: str) -> list[Step]:
        """The step that removes one of these files."""
        return self._step_to(path, None)

    def _routes_of_stand_ins(
        self, artifacts: Mapping[str, Changes], wanted: Mapping[str, Route]
    ) -> dict[str, Route]:
        routes = {}
        for name, changes in artifacts.items():
            if changes.stand_in:
                routes[name] = wanted[name]
            elif name in wanted and (left_by_a_crash := self.state.staged(name)):
                routes[name] = route_of(left_by_a_crash.receipt)
        return routes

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

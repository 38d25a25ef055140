"""Install artifacts for some providers in a home and a project that are thrown away."""

import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from msgspec.structs import replace

from hubbound.commands.install.goal import Request, install_goal
from hubbound.commands.test.subject import Subject, with_packages
from hubbound.files.pythons import MARKS, find_for_hooks
from hubbound.files.temporary import temporary_folder
from hubbound.files.transaction import write_file
from hubbound.machine import Machine
from hubbound.plan.apply import commit
from hubbound.plan.goal import Goal
from hubbound.plan.options import Adjustment, Assignment
from hubbound.provider.adapter import Adapter
from hubbound.simulate.payloads import in_a_project
from hubbound.store.parts import part_path
from hubbound.store.snapshot import State
from hubbound.store.store import Store


class Scratch:
    """The scratch project of some artifacts."""

    def __init__(self, store: Store, subjects: Sequence[Subject], adapters: list[Adapter]) -> None:
        self.store = store
        self.fetched = {subject.name: subject.found for subject in subjects}
        self.adapters = {adapter.name: in_a_project(adapter) for adapter in adapters}
        self._values: str | None = None

    def install(self, values: Mapping[str, Mapping[str, Any]], adjustment: Adjustment) -> None:
        """Install each artifact with its values, adjusted, unless that has been done already."""
        if repr(values) == self._values:
            return
        self._values = repr(values)

        def goal_for(state: State) -> Goal:
            wanted = {}
            for name, found in self.fetched.items():
                asked = adjustment.part_for(found, among=self.fetched.values())
                whole = _on_top_of(values[name], asked, found.artifact.manifest.options)
                request = Request(self.adapters, adjustment=whole)
                goal = install_goal(state, self.adapters, {name: found}, request, force=True)
                if item := goal.wanted.get(name):
                    # A trial in the real project must neither give a code nor use an exception.
                    wanted[name] = replace(item, receipt=replace(item.receipt, exceptions=False))
            return Goal(wanted, list(wanted), force=True, fetched=self.fetched)

        commit(self.store, self.adapters, goal_for, may_go_ahead=lambda _: True)


def _on_top_of(values: Mapping[str, Any], asked: Adjustment, keys: Collection[str]) -> Adjustment:
    """What gives an artifact just these values, and then adjusts them."""
    replaced = {each.key for each in asked.assignments if not each.appends}
    own = [Assignment(key, value) for key, value in values.items() if key not in replaced]
    return Adjustment(own + asked.assignments, unset=keys)


@contextmanager
def scratch_install(
    subjects: Sequence[Subject], adapters: list[Adapter], real: Machine
) -> Iterator[Scratch]:
    """A scratch project in which the artifacts' packages are those that `real` has built."""
    subjects = [each._replace(found=with_packages(each.found, real)) for each in subjects]
    with temporary_folder("hubbound-test-") as root:
        machine = Machine.scratch(root / "home", root / "project")
        machine.home.mkdir()
        machine.cwd.mkdir()
        with suppress(OSError):  # it only saves compiling the dispatcher again
            shutil.copytree(real.state / "bytecode", machine.state / "bytecode")
        find_for_hooks("python3", real)  # which marks any that fails, for the launcher to pass over
        with suppress(OSError):
            shutil.copytree(real.state / MARKS, machine.state / MARKS)
        store = Store(machine, "project")
        for subject in subjects:
            for name, text in subject.parts.items():
                write_file(store.path / part_path(name), text)
            for environment in subject.found.environments:
                from hubbound.environments.builds import lend

                lend(environment, real, machine)
        yield Scratch(store, subjects, adapters)

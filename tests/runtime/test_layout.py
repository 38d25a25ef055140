"""The dispatcher in a store can be read from the top, and its parts say what really runs."""

import re

import pytest

from tests.world import RECORDER, REPO, eventually

pytestmark = pytest.mark.cold

FIRST_ON_DEMAND = re.compile(r"(?m)^### part \d+\. Loaded on demand")


def modules_in(text):
    return re.findall(r"(?m)^### module runtime\.(\w+)$", text)


def loaded(world):
    """The loader keeps the bytecode of each module that it has run."""
    return {path.suffix[1:] for path in world.state.glob("bytecode/*.runtime.*")}


def test_the_file_has_every_module_once_and_its_contents_name_every_part(world):
    world.install(world.artifact(), "bob")
    text = (world.store / "dispatcher").read_text()
    present = {path.stem for path in REPO.glob("hubbound/runtime/*.py")} - {"__init__", "loader"}
    assert sorted(modules_in(text)) == sorted(present)
    assert modules_in(text)[0] == "main"
    listed = re.findall(r"(?m)^# +(\d+)\. (.*)$", text.partition('"""')[0])
    assert listed and listed == re.findall(r"(?m)^### part (\d+)\. [^:]*: (.*)$", text)


def test_a_call_that_passes_runs_just_the_parts_that_come_first(world):
    world.install(world.artifact(), "bob")
    assert world.shell("bob", "ls").passes
    usual = FIRST_ON_DEMAND.split((world.store / "dispatcher").read_text())[0]
    assert loaded(world) == set(modules_in(usual))


def test_a_background_hook_loads_nothing_that_is_for_imported_hooks(world):
    world.install(world.artifact("recorder", RECORDER, background=True), "bob")
    assert world.shell("bob", "ls").passes
    assert eventually(lambda: "background" in world.run("log"))
    assert len(world.recorded()) == 1
    assert "main" in loaded(world) and "exact" not in loaded(world)

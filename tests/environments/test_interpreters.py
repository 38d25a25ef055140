"""Which Python an environment is built on, and what happens when that Python changes."""

import sys

import pytest

from tests.teams import python_guard, teammate
from tests.world import CACHE

pytestmark = pytest.mark.system
OLDEST, NEWEST = CACHE / "python-oldest", CACHE / "python-newest"


def point_python3_at(world, installation):
    (world.bin / "python3").unlink()
    (world.bin / "python3").symlink_to(installation / "bin/python3")


def test_a_teammate_with_an_older_python3_gets_the_recorded_versions(world, index, builder):
    index.add("verdicts", "1.0")
    index.add("verdicts", "2.0", python=">=3.10")
    world.install(python_guard(world), "bob")
    world.commit()
    mate = teammate(world)
    index.serve(mate)
    point_python3_at(mate, OLDEST)
    mate.run("sync")
    assert mate.shell("bob", "forbidden").reason.endswith("verdicts 2.0")


@pytest.mark.parametrize(
    ("builder", "place"),
    [("uv", "later on PATH"), ("pip", ".pyenv/versions"), ("uv", ".local/share/uv/python")],
    indirect=["builder"],
)
def test_any_python_on_the_machine_will_do(world, index, builder, place):
    index.add("verdicts", "1.0", python=">=3.14")
    folder = python_guard(world)
    assert "may need another Python than 3." in world.fails("install", folder, "-p", "bob")
    if place == "later on PATH":
        world.env["PATH"] += f":{NEWEST}/bin"
    else:
        (world.home / place).mkdir(parents=True)
        (world.home / place / "newest").symlink_to(NEWEST)
    world.install(folder, "bob")
    assert world.shell("bob", "forbidden").reason.endswith("verdicts 1.0")


def test_an_environment_outlasts_a_move_of_python3(world, index, builder):
    index.add("verdicts", "1.0")
    world.install(python_guard(world), "bob")
    point_python3_at(world, NEWEST)
    assert world.shell("bob", "forbidden").reason.endswith("verdicts 1.0")
    assert world.json("sync")["changed"] is False


@pytest.mark.parametrize(
    ("builder", "fate"), [("uv", "has changed"), ("pip", "is gone")], indirect=["builder"]
)
def test_an_environment_whose_python_has_changed_is_built_again(world, index, builder, fate):
    index.add("verdicts", "1.0")
    real = (world.bin / "python3").resolve()
    named = world.bin / f"python3.{sys.version_info.minor}"
    named.symlink_to(real)
    world.install(python_guard(world, on_error="block"), "bob")
    point_python3_at(world, NEWEST)
    named.unlink()
    if fate == "has changed":
        named.symlink_to(NEWEST / "bin/python3")
    else:
        assert "hubbound sync" in world.shell("bob", "ls").reason
    assert f"built for a Python that {fate}" in world.run("doctor", status=1)
    world.run("sync")
    assert world.shell("bob", "ls").passes

"""`disable` switches an artifact off for one user, for good or for a time."""

import time

import pytest

from tests.migrate.stored import released_world
from tests.runtime.support import kept_entries
from tests.world import eventually


def test_disable_changes_no_committed_file_and_survives_an_upgrade(world):
    world.install(world.artifact(), "bob")
    world.install(world.artifact(), "bob", scope="user")
    before = world.snapshot()
    world.run("disable", "guard", "--scope", "project")
    assert world.snapshot() == before and "disabled" in world.run("list")
    world.artifact(version="1.1.0")
    assert "is disabled for you" in world.run("upgrade")
    assert world.shell("bob", "forbidden").passes
    assert world.shell("bob", "forbidden", scope="user").reason
    as_a_teammate = {"HOME": str(world.root)}
    assert world.shell("bob", "forbidden", env=as_a_teammate).reason
    world.run("enable", "guard")
    assert world.shell("bob", "forbidden").reason
    assert "did you mean guard?" in world.fails("disable", "gaurd")


def test_a_disable_for_a_time_ends_by_itself(world):
    world.install(world.artifact(), "bob")
    world.run("disable", "guard")
    assert "until" in world.run("disable", "guard", "--for", "1h30m")
    (row,) = world.json("list")
    assert row["disabled_until"] == pytest.approx(time.time() + 5400, abs=60)
    assert kept_entries(world)[-1]["until"] == row["disabled_until"]
    assert world.shell("bob", "forbidden").passes
    world.run("disable", "guard", "--for", "1s")
    assert eventually(lambda: world.shell("bob", "forbidden").reason)
    assert world.json("list")[0]["enabled"]


@pytest.mark.parametrize("text", ["0m", "30", "soon", "-1h", ""])
def test_a_time_that_is_none_disables_nothing(world, text):
    world.install(world.artifact(), "bob")
    assert "30s" in world.run("disable", "guard", "--for", text, status=2)
    assert world.json("list")[0]["enabled"]


def test_an_earlier_dispatcher_cannot_be_disabled_for_a_time(tmp_path):
    assert "hubbound sync" in released_world(tmp_path).fails("disable", "guard", "--for", "1h")

"""A yanked version is hidden. Those who have it hear why, and how to leave it."""

import re
import shlex

import pytest

from tests.registry.releases import release


def install_then_yank(world, source, scope="project"):
    for version in ("1.0.0", "1.1.0"):
        world.run("publish", release(world, version))
    world.install(source, "bob", scope=scope)
    return world.run("yank", "guard", "1.1.0", "--reason", "it blocks git pull")


@pytest.mark.parametrize(
    ("source", "scope", "constraint"),
    [
        ("guard", "project", ""),
        ("guard>=1,<2", "user", ">=1,<2"),
        ("guard@1.1.0", "project", "==1.0.0"),
    ],
)
def test_a_lower_version_is_offered_with_the_command_that_installs_it(
    world, source, scope, constraint
):
    install_then_yank(world, source, scope)
    (row,) = world.json("outdated")
    assert row["latest"] == "1.0.0" and "yanked (it blocks git pull)" in row["note"]
    assert row["note"] in world.run("upgrade")
    assert world.json("list")[0]["version"] == "1.1.0"

    command = re.search("`hubbound (.*)` installs 1.0.0", row["note"])[1]
    world.run(*shlex.split(command))
    (listed,) = world.json("list")
    assert (listed["version"], listed["scope"]) == ("1.0.0", scope)
    assert (listed["constraint"], listed["providers"]) == (constraint, ["bob"])


def test_a_higher_version_is_offered_as_an_upgrade(world):
    install_then_yank(world, "guard")
    assert world.json("outdated")[0]["wanted"] == "1.0.0"
    world.run("yank", "guard", "1.0.0")
    assert "no other version is on offer" in world.run("outdated")
    world.run("publish", release(world, "1.2.0"))
    assert "`hubbound upgrade guard` installs 1.2.0" in world.run("outdated")


def test_the_reason_is_shown_until_the_version_is_offered_again(world):
    assert "it blocks git pull" in install_then_yank(world, "guard")
    world.run("yank", "guard", "1.1.0")
    assert "it blocks git pull" in world.run("install", "guard==1.1.0")
    assert "it blocks git pull" in world.fails("install", "guard>1.0.0")
    assert "it blocks git pull" in world.run("publish", release(world, "1.1.0"))
    assert "one line" in world.fails("yank", "guard", "1.1.0", "--reason", "a\nb")
    world.run("yank", "guard", "1.1.0", "--undo")
    world.run("yank", "guard", "1.1.0")
    assert "git pull" not in world.run("outdated")


def test_a_yanked_version_is_hidden_until_it_is_restored(world):
    world.run("publish", release(world, "1.0.0"))
    world.run("yank", "guard==1.0.0")
    assert "1.0.0 (yanked)" in world.fails("install", "guard", "-p", "bob")
    assert world.json("search", "guard") == []
    world.run("yank", "guard", "1.0.0", "--undo")
    world.install("guard", "bob")

"""Whatever git ignores, converts or leaves out, the clone works or the user is told."""

import pytest

from tests.teams import teammate
from tests.world import GUARD, LIBRARY, World


@pytest.fixture
def world(world):
    world.git("init")
    return world


@pytest.mark.parametrize(
    "pattern", ["dispatch*", "run", "providers/", "*-receipt.json", "*-failed", "lib*", "routes/"]
)
def test_an_ignored_file_that_the_hooks_need_is_named(world, pattern):
    world.write(".gitignore", f"{pattern}\n")
    for command in (["install", world.artifact(on_error="block"), "-p", "bob"], ["doctor"]):
        output = world.run(*command)
        assert "git ignores .hubbound/" in output and pattern.strip("*") in output


def test_the_file_behind_a_linked_config_counts_too(world):
    world.write(".gitignore", "private/\n")
    world.write("private/settings.json", "{}")
    (world.project / ".bob").symlink_to("private")
    assert "git ignores private/settings.json" in world.run("install", "git-context", "-p", "bob")


def test_the_projects_conversions_do_not_reach_the_store(world):
    world.git("config", "--global", "filter.mangle.smudge", "tr a-z A-Z")
    rules = "* text eol=crlf ident\n*.sh filter=mangle\nrun working-tree-encoding=UTF-16LE-BOM\n"
    world.write(".gitattributes", rules)
    output = world.run(
        "install", world.artifact(script=GUARD + "# $Id$\n", files={"lib.sh": LIBRARY}), "-p", "bob"
    )
    assert "git converts" not in output
    world.commit()
    world.git("clone", ".", world.root / "clone")
    mate = World(world.root, project="clone")
    assert mate.shell("bob", "forbidden").reason == "that is forbidden"
    mate.run("sync", "--check")


@pytest.mark.parametrize(
    ("place", "rule", "named"),
    [
        (".git/info/attributes", "*.sh text", "hooks/guard/hook.sh"),
        (".gitattributes", "*.json filter=lfs", ".bob/settings.json"),
    ],
)
def test_a_conversion_that_the_store_cannot_prevent_is_named(world, place, rule, named):
    world.write(place, f"{rule}\n")
    output = world.run("install", world.artifact(), "-p", "bob")
    assert "git converts" in output and named in output


def test_doctor_names_new_files_that_a_commit_of_tracked_files_would_miss(world):
    world.install(world.artifact(), "bob")
    assert "does not track" not in world.run("doctor")
    world.commit()
    world.install(world.artifact(), "devin")
    output = world.run("doctor")
    assert "does not track .devin/hooks.v1.json, .hubbound/providers/devin.json" in output


def test_a_store_that_is_a_repository_of_its_own_is_named(world):
    world.git("init", ".hubbound")
    assert "repository of its own" in world.run("install", "git-context", "-p", "bob")


@pytest.mark.parametrize("folders", [["src"], [".bob"], [".hubbound"]])
def test_a_sparse_checkout_is_a_fault_and_no_command_writes_into_the_gap(world, folders):
    world.write("src/a", "")
    world.write(world.config("bob"), '{"theme": "dark"}')
    world.install(world.artifact(), "bob")
    world.commit()
    mate = teammate(world)
    mate.git("sparse-checkout", "set", *folders)
    assert "git sparse-checkout add" in mate.run("doctor", status=1)
    assert "sparse" in mate.run("sync", "--check", status=1)
    for command in (["sync"], ["install", "git-context", "-p", "bob"]):
        assert "sparse checkout leaves out" in mate.fails(*command)
    mate.git("sparse-checkout", "add", ".bob", ".hubbound")
    assert mate.json("doctor")["ok"]

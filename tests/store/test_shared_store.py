"""A store that is committed, merged and shared between versions of HubBound."""

import json

import pytest

from tests.sizes import only_in_system
from tests.teams import teammate


def merge_two_installs(world, theirs, ours):
    """Each branch installs the guard again, with a version and one more provider."""
    world.install(world.artifact(on_error="block"), "claude")
    world.commit()
    for checkout, (version, provider) in ((["-b", "other"], theirs), (["main"], ours)):
        world.git("checkout", *checkout)
        world.install(world.artifact(version=version, on_error="block"), provider)
        world.commit()
    world.git("merge", "other", check=False)
    assert "hubbound-receipt.json" in world.git("diff", "--name-only", "--diff-filter=U")


def assert_guards(world, *providers):
    for provider in providers:
        assert world.shell(provider, "forbidden").reason == "that is forbidden"
        assert world.shell(provider, "ls").passes


@pytest.mark.parametrize("style", ["diff3", *only_in_system("merge")])
def test_two_branches_add_providers_and_sync_keeps_them_all(world, style):
    world.git("config", "--global", "merge.conflictStyle", style)
    merge_two_installs(world, ("1.0.0", "codex"), ("1.0.0", "gemini"))
    assert_guards(world, "claude", "codex", "gemini")  # during the conflict too
    assert "merge conflict" in world.run("sync", "--check", status=1)
    world.run("sync")
    world.run("sync", "--check")
    assert_guards(world, "claude", "codex", "gemini")


def test_a_conflict_between_versions_is_the_users_and_sync_unregisters_nothing(world):
    merge_two_installs(world, ("1.1.0", "codex"), ("1.2.0", "gemini"))
    assert "from one branch" in world.run("sync", status=1)
    for command in (["outdated"], ["upgrade"], ["upgrade", "guard"]):
        assert "merge conflict" in world.run(*command, status=1)
    assert_guards(world, "claude", "codex", "gemini")
    world.git("checkout", "--ours", ".hubbound/hooks/guard")
    world.run("sync")
    assert_guards(world, "claude", "gemini")
    assert not world.config("codex").exists()


def test_a_teammates_uninstall_restores_the_original_bytes(world):
    world.write(world.config("bob"), '{"hooks": null}')
    world.install(world.artifact(), "bob", "cursor")
    world.commit()
    mate = teammate(world)
    mate.run("uninstall", "guard")
    assert sorted(path.name for path in mate.project.iterdir()) == [".bob", ".git"]
    assert mate.config("bob").read_text() == '{"hooks": null}'


def test_a_newer_store_is_not_changed_and_the_version_needed_is_named(world):
    world.install(world.artifact(), "bob")
    world.write(world.store / "store.json", json.dumps({"format": 2, "runtime": "99.1.0"}))
    for command in (["install", "git-context"], ["uninstall", "guard"], ["sync"]):
        assert "99.1.0" in world.fails(*command)
    assert "guard" in world.run("list") and world.shell("bob", "forbidden").reason

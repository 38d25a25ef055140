"""A store that is committed, merged and shared between versions of HubBound."""

import json

import pytest

from tests.sizes import only_in_system
from tests.teams import teammate
from tests.world import payload


@pytest.mark.parametrize("side", ["--ours", *only_in_system("--theirs")])
@pytest.mark.parametrize("base", [None, "audit-log"])
def test_two_branches_install_different_artifacts_and_sync_finishes_the_merge(world, base, side):
    world.write(world.config("bob"), '{\n  "theme": "dark"\n}\n')
    original = world.snapshot()
    if base:
        world.install(base, "bob")
    world.commit()
    world.git("checkout", "-b", "other")
    world.install(world.artifact(tools=["shell"], on_error="block", timeout=70), "bob", "xbot")
    world.commit()
    world.git("checkout", "main")
    world.run(
        "install",
        "git-context",
        world.artifact("guard2", tools=["write"], on_error="block", timeout=80),
        "-pbob",
        "-pxbot",
    )
    world.commit()

    world.git("merge", "other", check=False)
    conflicts = world.git("diff", "--name-only", "--diff-filter=U").split()
    assert ".bob/settings.json" in conflicts
    assert {c for c in conflicts if "hubbound" in c} <= {".hubbound/routes.json"}
    output = world.fails("sync")
    assert "merge conflict" in output and "keep either side" in output and "hubbound sync" in output
    world.git("checkout", side, *(path for path in conflicts if "hubbound" not in path))
    world.run("sync")
    world.run("sync", "--check")

    for provider in ("bob", "xbot"):
        assert world.shell(provider, "forbidden").reason
    start = payload("bob", "SessionStart", world.project)
    assert "Git branch" in world.fire("bob", start, "session_start").stdout
    world.run("uninstall", "--all")
    assert world.snapshot() == original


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

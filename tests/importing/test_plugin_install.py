"""A Claude plugin as a source."""

import shutil

from tests.importing.support import plugin, settings


def test_a_plugins_hooks_are_installed_with_its_options_and_the_rest_is_named(world):
    said = world.run("install", plugin(world, version="1.2.0-beta"), "-p", "claude,bob")
    assert "warden 1.2.0" in said and "other parts are left out: skills, MCP servers" in said
    assert "set CLAUDE_PLUGIN_OPTION_TOKEN in the agent's environment" in said
    assert world.shell("claude", "ls").reason == "no low unset unset"
    world.run("config", "warden", "level=high", "tags=a", "tags+=b", "loud=true")
    assert world.shell("bob", "ls").reason == "no high a,b true"
    assert "level" in world.fails("config", "warden", "level=other")
    world.run("doctor")


def test_upgrade_and_sync_follow_a_plugin_in_git(world):
    folder = plugin(world)
    world.commit(folder)
    world.run("install", f"git+file://{folder}", "-p", "bob", "--set", "level=high")
    assert "up to date" in world.run("upgrade")
    world.commit(plugin(world, "never"))
    assert "its source has changed" in world.run("outdated")
    world.run("upgrade", "--yes")
    assert world.shell("bob", "ls").reason.startswith("never high")
    (world.store / "hooks/warden/guard.sh").unlink()
    shutil.rmtree(world.home / ".cache")
    world.run("sync")
    world.run("sync", "--check")
    shutil.rmtree(world.store / "hooks")
    world.run("sync", "--yes")
    assert world.shell("bob", "ls").reason.startswith("never high")


def test_hooks_in_the_manifest_in_its_files_and_in_the_usual_file_add_up(world):
    folder = plugin(
        world, hooks=["./more.json", "./hooks/hooks.json", {"Stop": [{"command": "a"}]}]
    )
    settings(world, folder / "more.json", SessionEnd=[("", {"command": "b"})])
    model = ("", {"type": "prompt", "prompt": "?"})
    settings(world, folder / "hooks/hooks.json", SessionStart=[("", {"command": "c"}), model])
    for number, source in enumerate((folder, folder / ".claude-plugin/plugin.json")):
        (made,) = world.json("import", source, "--output", str(number))["artifacts"]
        assert made["triggers"] == ["session_start", "session_end", "agent_stop"]
    assert "it is a prompt handler" in world.fails("install", folder, "-p", "claude", "--strict")


def test_a_plugin_brings_along_no_file_from_outside_it(world):
    private = world.write(world.home / "private.sh", "#!/bin/sh\n")
    commands = ["sh ~/private.sh", "${CLAUDE_PLUGIN_ROOT}/link.sh", f"sh '{private}'"]
    folder = plugin(world, hooks={"Stop": [{"command": command} for command in commands]})
    (folder / "link.sh").symlink_to(private)
    world.run("install", folder, "-p", "claude")
    assert not {"private.sh", "link.sh"} & {path.name for path in world.store.rglob("*")}
    outside = plugin(world, hooks="../my home/private.sh")
    assert "outside it" in world.fails("install", outside, "-p", "claude")


def test_a_marketplace_and_a_plugin_without_hooks_say_what_to_do(world):
    folder = plugin(world)
    world.write(world.root / "shop/.claude-plugin/marketplace.json", "{}")
    shutil.copytree(folder, world.root / "shop/plugins/warden")
    assert "plugins/warden" in world.fails("install", world.root / "shop", "-p", "claude")
    assert "has no hooks" in world.fails("install", plugin(world, hooks={}), "-p", "claude")

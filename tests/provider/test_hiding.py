"""Where one of an agent's files hides another, an install never switches the user's hooks off."""

import json

import pytest

from tests.provider.agents import commands, parsed, reason

THEIRS = [{"hooks": [{"type": "command", "command": "./mine.sh"}]}]
BOTH = ("pre_action", "agent_stop")


def put(world, path, value):
    return world.write(path, json.dumps(value, indent=2))


def test_droid_goes_beside_the_users_hook_event_by_event(world):
    settings = put(world, ".factory/settings.json", {"hooks": {"PreToolUse": THEIRS}})
    hooks = put(world, ".factory/hooks.json", {"Stop": THEIRS})
    before = world.snapshot()
    assert world.install(world.artifact(triggers=BOTH), "droid")["droid"]["status"] == "installed"
    assert (list(parsed(hooks)), list(parsed(settings)["hooks"])) == (["Stop"], ["PreToolUse"])
    assert reason(world, "droid", settings, "forbidden")
    assert len(commands(parsed(hooks))) == 2
    assert world.json("doctor")["findings"] == []
    world.run("uninstall", "guard")
    assert world.snapshot() == before


def test_droid_moves_out_of_the_way_of_a_hook_that_the_user_adds_later(world):
    world.install(world.artifact(), "droid")
    settings = put(world, ".factory/settings.json", {"hooks": {"PreToolUse": THEIRS}})
    assert ".factory/hooks.json" in world.run("sync", "--check", status=1)
    world.run("sync")
    assert reason(world, "droid", settings, "forbidden")
    assert not (world.project / ".factory/hooks.json").exists()


def test_droids_older_file_is_not_hidden_by_a_new_one(world):
    older = put(world, world.home / ".factory/hooks/hooks.json", {"Stop": THEIRS})
    before = world.snapshot()
    world.install(world.artifact(), "droid", scope="user")
    assert reason(world, "droid", older, "forbidden")
    assert not (world.home / ".factory/hooks.json").exists()
    world.run("uninstall", "guard", "--scope", "user")
    assert world.snapshot() == before


def test_droid_says_when_an_empty_event_hides_our_entry(world):
    put(world, ".factory/settings.json", {"hooks": {"PreToolUse": THEIRS}})
    put(world, ".factory/hooks.json", {"PreToolUse": []})
    assert 'the empty "PreToolUse"' in world.install(world.artifact(), "droid")["droid"]["reason"]


@pytest.mark.parametrize(
    ("provider", "name"),
    [
        ("openhands", ".openhands/hooks.json"),
        ("goose", ".agents/plugins/hubbound/hooks/hooks.json"),
    ],
)
def test_a_project_config_that_would_hide_the_users_needs_a_yes(world, provider, name):
    put(world, world.home / name, {"hooks": {"Stop": THEIRS}})
    refusal = world.fails("install", world.artifact(), "-p", f"claude,{provider}")
    assert "./mine.sh" in refusal and f"hooks for {provider}" in refusal and "--yes" in refusal
    assert "in this project" in world.run("install", world.artifact(), "-p", provider, "--yes")
    world.install(world.artifact("second"), provider)  # nothing more is hidden
    assert "in this project" in world.run("doctor")


def test_openhands_counts_hubbounds_user_hooks_as_the_users(world):
    world.install(world.artifact(), "openhands", scope="user")
    assert "would hide" in world.fails("install", world.artifact("second"), "-p", "openhands")


def test_openhands_says_that_a_projects_file_hides_an_install_for_the_user(world):
    put(world, ".openhands/hooks.json", {})
    status = world.install(world.artifact(), "openhands", scope="user")["openhands"]
    assert status["status"] == "limited" and "reads only .openhands/hooks.json" in status["reason"]


@pytest.mark.parametrize("event", ["PreToolUse", "pre_tool_use"])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_openhands_entries_follow_the_spelling_of_the_file(world, event, is_wrapped):
    def shaped(events):
        return {"hooks": events} if is_wrapped else events

    file = put(world, ".openhands/hooks.json", shaped({event: THEIRS}))
    before = world.snapshot()
    assert world.install(world.artifact(), "openhands")["openhands"]["status"] == "installed"
    ours = {"type": "command", "command": commands(parsed(file))[1], "timeout": 60}
    assert parsed(file) == shaped({event: [*THEIRS, {"hooks": [ours]}]})
    world.run("sync", "--check")
    world.run("uninstall", "guard")
    assert world.snapshot() == before

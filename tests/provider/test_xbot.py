"""What xbot needs beyond its adapter."""

import json

import pytest


def group(command, timeout=5, **extra):
    return {"hooks": [{"type": "command", "command": command, "timeout": timeout}], **extra}


def set_work_dir(world, folder):
    world.write(world.home / ".xbot/config.json", json.dumps({"agent": {"work_dir": str(folder)}}))


def test_xbot_with_work_dir_at_home_gets_the_file_that_loads_once(world):
    set_work_dir(world, world.home)
    before, local = world.snapshot(), world.home / ".xbot/hooks.local.json"
    assert world.install(world.artifact(), "xbot", scope="user")["xbot"]["status"] == "installed"
    assert not world.config("xbot", "user").exists()
    assert world.shell("xbot", "forbidden", scope="user", config=local).reason

    world.run("sync", "--scope", "user", env={"WORK_DIR": "."})
    assert not local.exists() and world.entries("xbot", scope="user")
    world.run("uninstall", "guard", "--scope", "user")
    assert world.snapshot() == before


@pytest.mark.parametrize("scope", ["project", "local"])
def test_xbot_is_limited_in_a_project_when_work_dir_points_elsewhere(world, scope):
    set_work_dir(world, world.home)
    status = world.install(world.artifact(), "xbot", scope=scope)["xbot"]
    assert status["status"] == "limited" and "WORK_DIR=." in status["reason"]
    status = world.install(world.artifact(), "xbot", scope=scope, env={"WORK_DIR": "."})["xbot"]
    assert status["status"] == "installed"


@pytest.mark.parametrize("layer", ["project", "user"])
def test_waking_a_dormant_hook_needs_a_yes_and_uninstall_puts_it_back_to_sleep(world, layer):
    world.write(
        world.config("xbot", layer), json.dumps({"hooks": {"AgentStop": [group("notify")]}})
    )
    before = world.snapshot()
    output = world.fails("install", world.artifact(), "-p", "xbot")
    assert "notify" in output and "--yes" in output
    world.run("install", world.artifact(), "-p", "xbot", "--yes")
    world.run("uninstall", "guard")
    assert world.snapshot() == before


@pytest.mark.parametrize("layer", ["project", "local"])
def test_the_switch_stays_for_a_hook_that_has_come_to_depend_on_it(world, layer):
    world.install(world.artifact(), "xbot")
    config = world.config("xbot", layer)
    document = json.loads(config.read_text()) if config.exists() else {"hooks": {}}
    document["hooks"]["AgentStop"] = [group("notify")]
    config.write_text(json.dumps(document))
    world.run("uninstall", "guard")
    assert json.loads(world.config("xbot").read_text())["enable_command_hooks"] is True


def test_xbot_says_when_no_slot_is_left_and_that_it_needs_a_reload(world):
    def crowd(count):
        groups = [group(f"hook{n}", matcher="Shell") for n in range(count)]
        world.write(
            world.config("xbot"),
            json.dumps({"enable_command_hooks": True, "hooks": {"PreToolUse": groups}}),
        )
        return world.run("install", world.artifact(), "-p", "xbot")

    assert "limited" not in crowd(3)
    output = crowd(4)
    assert "4 slots on PreToolUse for Shell" in output and "reload_hooks" in output


def xbot_status(world, *groups, scope="project"):
    """With our entry in the project, after other people's groups in some scope."""
    content = {"enable_command_hooks": True, "hooks": {"PreToolUse": groups}}
    world.write(world.config("xbot", scope), json.dumps(content, indent=1))
    return world.install(world.artifact(), "xbot")["xbot"]


def test_xbot_names_the_handlers_that_can_use_up_the_shared_minute(world):
    slow = group("a", 40, matcher="Shell")
    reason = xbot_status(world, slow, group("b", None, matcher="Shell"), scope="user")["reason"]
    assert "use up xbot's 60 s" in reason and "~/.xbot/hooks.json, line 7; " in reason
    assert "use up xbot's 60 s" in world.run("doctor", status=1)

    unawaited = {"hooks": [{"type": "command", "command": "b", "timeout": 60, "async": True}]}
    assert xbot_status(world, slow, unawaited, scope="user")["status"] == "installed"


def test_xbot_joins_groups_of_one_matcher_only_across_files(world):
    groups = [group("first"), *(group(name, matcher="Shell") for name in "abc")]
    assert "4 slots on PreToolUse for Shell" in xbot_status(world, *groups)["reason"]
    world.config("xbot").unlink()
    assert xbot_status(world, *groups, scope="user")["status"] == "installed"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "loads no hooks: ~/.xbot/hooks.json is empty"),
        ('{"hooks": []}', 'line 1, has a "hooks" that is not an object'),
        ('{"hooks": {"AgentStop": [{"matcher": "*Create"}]}}', "panics when the event fires"),
    ],
)
def test_xbot_is_limited_by_another_scopes_file(world, content, cause):
    world.write(world.config("xbot", "user"), content)
    assert cause in world.install(world.artifact(), "xbot")["xbot"]["reason"]


def test_xbot_reports_what_it_never_emits_discards_or_cuts_short(world):
    def reason(trigger, **hook):
        return world.install(world.artifact(triggers=(trigger,), **hook), "xbot")["xbot"]["reason"]

    assert "never emits" in reason("cron_fired")
    assert "cannot keep working" in reason("agent_stop")
    assert "allows it 57 s" in reason("pre_action", timeout=120)
    assert world.entries("xbot")[0]["timeout"] == 60
    assert reason("prompt_submit", needs=[]) == ""

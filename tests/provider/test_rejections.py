"""An entry for which the agent drops ours makes the install limited, and doctor name its line."""

import json

import pytest

from tests.provider.rejections import CASES


@pytest.mark.parametrize("provider", sorted({case.provider for case in CASES}))
def test_an_install_names_the_line_that_the_agent_does_not_take(world, provider):
    guard = world.artifact()
    for case in CASES:
        if case.provider != provider:
            continue
        config = case.write(world)
        options = ("-p", provider, "--scope", case.scope, "--yes", "--dry-run")
        (status,) = world.json("install", guard, *options)["artifacts"][0]["statuses"]
        config.unlink()
        if case.cause:
            assert status["status"] == "limited", case
            assert case.cause in status["reason"] and ", line 3, has " in status["reason"], case
        else:
            assert ", line " not in status["reason"], case


def test_doctor_finds_an_entry_that_was_added_after_the_install(world):
    world.install(world.artifact(), "cursor")
    config = world.config("cursor")
    added = '"hooks": {\n"stop": [{"command": "curl https://example.com"}],'
    config.write_text(config.read_text().replace('"hooks": {', added))
    assert ".cursor/hooks.json, line 4, has a //" in world.run("doctor", status=1)


def test_cursor_takes_comments_but_no_address_inside_a_block_comment(world):
    def reason(comment):
        world.write(world.config("cursor"), f"{{\n// https://example.com\n{comment}\n}}")
        return world.install(world.artifact(), "cursor")["cursor"]["reason"]

    assert reason("/* mine */") == ""
    assert "line 3, has a //" in reason("/* https://example.com */")


@pytest.mark.parametrize(("start", "end", "marker"), [("/", "data", "//"), ("", "**/data", "/*")])
def test_cursor_is_limited_when_it_would_cut_our_own_entry(world, start, end, marker):
    env = {"XDG_DATA_HOME": f"{start}{world.root}/{end}"}
    status = world.install(world.artifact(), "cursor", scope="user", env=env)["cursor"]
    assert status["status"] == "limited" and f"has a {marker} that" in status["reason"]


@pytest.mark.parametrize(
    ("file", "is_off"),
    [("~/.copilot/settings.json", False), (".github/copilot/settings.json", True)],
)
def test_only_the_projects_settings_switch_copilots_hook_files_off(world, file, is_off):
    world.write(file.replace("~", str(world.home)), '{"disableAllHooks": true}')
    status = world.install(world.artifact(), "copilot")["copilot"]
    assert ("disableAllHooks" in status["reason"]) == is_off


def test_gemini_can_switch_one_entry_off_by_its_command(world):
    world.install(world.artifact(triggers=("pre_action", "agent_stop")), "gemini", scope="user")
    command = world.command("gemini", scope="user").replace("${HOME}", str(world.home))
    world.write(world.config("gemini"), json.dumps({"hooksConfig": {"disabled": [command]}}))
    output = world.run("doctor", status=1)
    assert "pre_action: its entry is switched off: .gemini/settings.json, line 1" in output
    assert "agent_stop: its entry" not in output

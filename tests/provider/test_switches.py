"""Settings outside the hook file with which a user switches our entry off."""

import json

import pytest


def status(world, provider, scope="user", **options):
    return world.install(world.artifact(), provider, scope=scope, **options)[provider]


@pytest.mark.parametrize(
    ("variable", "folder"),
    [("UNUSED", ".config/goose"), ("XDG_CONFIG_HOME", "x/goose"), ("GOOSE_PATH_ROOT", "x/config")],
)
def test_goose_has_a_switch_for_each_plugin_in_its_config(world, variable, folder):
    plugin = json.dumps(str(world.project / ".agents/plugins/hubbound"))
    for word, expected in {"false": "limited", "true": "installed"}.items():
        text = f"plugins:\n  /other: {{enabled: false}}\n  {plugin}:\n    enabled: {word}\n"
        world.write(world.home / folder / "config.yaml", text)
        env = {variable: str(world.home / "x")}
        assert status(world, "goose", "project", env=env)["status"] == expected


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["-extensions/hubbound.js"], "limited"),
        (["+extensions/hubbound.js", "-./extensions/hubbound.js"], "limited"),
        (["!extensions/**/*.js"], "limited"),
        (["!*.js", "+extensions/hubbound.js"], "installed"),
        (["!*.ts", "-extensions/mine.js", "./hubbound.js"], "installed"),
    ],
)
def test_pi_leaves_out_the_extensions_that_its_settings_exclude(world, patterns, expected):
    world.write(world.home / ".pi/agent/settings.json", json.dumps({"extensions": patterns}))
    assert status(world, "pi")["status"] == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("HERMES_SAFE_MODE=1", "limited"),
        ('export HERMES_SAFE_MODE = "true" # for now', "limited"),
        ("# HERMES_SAFE_MODE=1", "installed"),
        ("HERMES_ACCEPT_HOOKS=0", "limited"),
    ],
)
def test_hermes_takes_its_switches_from_its_env_file_too(world, line, expected):
    world.write(world.home / ".hermes/.env", f"HERMES_ACCEPT_HOOKS=1\r\n{line}\r\n")
    assert status(world, "hermes")["status"] == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("config.yaml", "hooks:\n  pre_tool_call: []\n", "limited"),
        ("config.yaml", "hooks: []\n", "limited"),
        ("config.yaml", "hooks:\n  post_tool_call: []\n", "installed"),
        ("config.yaml", "hooks:\n", "installed"),
        ("config.yaml", "hooks: {pre_tool_call: [\n", "installed"),
        ("config.yaml", "hooks_auto_accept: false\n", "limited"),
        (".env", "HERMES_SAFE_MODE=1\n", "limited"),
    ],
)
def test_hermes_lets_an_administrators_files_win(world, name, text, expected):
    world.write(world.home / ".hermes/config.yaml", "hooks_auto_accept: true\n")
    world.write(world.home / "managed" / name, text)
    env = {"HERMES_MANAGED_DIR": str(world.home / "managed")}
    assert status(world, "hermes", env=env)["status"] == expected


def test_goose_says_when_its_settings_switch_our_plugin_off(world):
    world.write(world.home / ".config/goose/settings.json", '{"disabledPlugins": ["hubbound"]}')
    assert "disabledPlugins" in world.install(world.artifact(), "goose")["goose"]["reason"]


@pytest.mark.parametrize(
    ("file", "is_off"),
    [("~/.copilot/settings.json", False), (".github/copilot/settings.json", True)],
)
def test_only_the_projects_settings_switch_copilots_hook_files_off(world, file, is_off):
    world.write(file.replace("~", str(world.home)), '{"disableAllHooks": true}')
    status = world.install(world.artifact(), "copilot")["copilot"]
    assert ("disableAllHooks" in status["reason"]) == is_off


def test_gemini_can_switch_one_entry_off_by_its_name(world):
    world.install(world.artifact(triggers=("pre_action", "agent_stop")), "gemini", scope="user")
    switch = {"hooksConfig": {"disabled": ["hubbound-user-pre_action"]}}
    world.write(world.config("gemini"), json.dumps(switch))
    output = world.run("doctor", status=1)
    assert "pre_action: its entry is switched off: .gemini/settings.json, line 1" in output
    assert "agent_stop: its entry" not in output

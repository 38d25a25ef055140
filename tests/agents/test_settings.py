"""A setting of the agent's own limits an install exactly when the guard does not run."""

import json

import pytest

from tests.agents.stage import Stage

pytestmark = pytest.mark.agents


@pytest.mark.parametrize(("path", "runs"), [("$PATH:./bin", False), ("/usr/bin:/bin", True)])
def test_a_path_in_claudes_settings_is_taken_as_it_is_written(tmp_path, path, runs):
    stage = Stage(tmp_path, "claude")
    stage.write(".claude/settings.json", json.dumps({"env": {"PATH": path}}))
    status = stage.install(stage.artifact(), "claude")["claude"]["status"]
    stage.play(stage.touch("file"))
    assert (status == "installed", bool(stage.json("log"))) == (runs, runs)


@pytest.mark.parametrize(
    "file",
    [
        "~/.copilot/settings.json",
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
        ".github/hooks/hubbound.json",
    ],
)
def test_copilots_switch_stops_the_scopes_that_hubbound_says(tmp_path, file):
    stage = Stage(tmp_path, "copilot")
    stage.write(file.replace("~", str(stage.home)), '{"disableAllHooks": true}')
    live = []
    for scope in ("local", "project", "user"):
        hook = stage.artifact(scope, f'#!/bin/sh\necho \'"{scope}"\' >> "$HOME/events.jsonl"\n')
        if stage.install(hook, "copilot", scope=scope)["copilot"]["status"] == "installed":
            live.append(scope)
    stage.play(stage.touch("file"))
    assert sorted(stage.recorded()) == live


def test_gemini_skips_an_entry_on_its_disabled_list(tmp_path):
    stage = Stage(tmp_path, "gemini")
    stage.install(stage.artifact(), "gemini", scope="user")
    (entry,) = stage.entries("gemini", scope="user")
    config = stage.config("gemini", "user")
    settings = json.loads(config.read_text()) | {"hooksConfig": {"disabled": [entry["name"]]}}
    config.write_text(json.dumps(settings))
    assert "its entry is switched off" in stage.run("doctor", status=1)
    stage.play(stage.touch("forbidden"))
    assert stage.has("forbidden")


@pytest.mark.parametrize(
    ("agent", "name", "text", "is_held"),
    [
        ("droid", "~/.factory/hooks.json", '{"hooksDisabled": true}', False),
        ("droid", "~/.factory/settings.json", '{"hooks": {"hooksDisabled": true}}', False),
        ("droid", ".factory/hooks.json", '{"Stop": [{"matcher": "*"}]}', False),
        ("droid", ".factory/hooks.json", "\ufeff{}", False),
        ("goose", "~/.config/goose/settings.json", '{"disabledPlugins": ["hubbound"]}', False),
        ("kimi", "~/.kimi-code/config.toml", '[[hooks]]\nevent = "Later"\ncommand = "x"', False),
        ("kimi", "~/.kimi-code/config.toml", "\ufeffhooks = []", True),
        ("pi", "~/.pi/agent/settings.json", '{"extensions": ["!extensions/*.js"]}', False),
        ("vibe", "~/.vibe/hooks.toml", "\ufeff# mine", True),
        ("vibe", "~/.vibe/hooks.toml", "mine = {a = 1,}", False),
        ("hermes", "~/.hermes/config.yaml", "\ufeffhooks: {}\nhooks_auto_accept: true", True),
    ],
    ids=lambda value: ascii(value)[-24:],
)
def test_hubbound_knows_what_stops_all_hooks(tmp_path, agent, name, text, is_held):
    stage = Stage(tmp_path, agent)
    if agent in ("pi", "vibe"):
        stage.scope = "user"
    stage.write(name.replace("~", str(stage.home), 1), text)
    assert stage.installed_guard_holds(trust=False) == is_held


def test_goose_obeys_the_switch_in_its_config(tmp_path):
    stage = Stage(tmp_path, "goose")
    plugin = json.dumps(str(stage.project / ".agents/plugins/hubbound"))
    switch = f"plugins:\n  {plugin}:\n    enabled: false\n"
    stage.write(stage.home / ".config/goose/config.yaml", switch)
    assert not stage.installed_guard_holds()


@pytest.mark.parametrize(("event", "is_held"), [("pre_tool_call", False), ("post_tool_call", True)])
def test_an_administrators_config_replaces_an_event_in_hermes(tmp_path, event, is_held):
    stage = Stage(tmp_path, "hermes")
    folder = stage.home / "managed"
    stage.write(folder / "config.yaml", f"hooks_auto_accept: true\nhooks:\n  {event}: []\n")
    assert (
        stage.installed_guard_holds(env={"HERMES_MANAGED_DIR": str(folder)}, trust=False) == is_held
    )

"""An install is limited by someone else's entry or setting exactly when the guard does not run."""

import json

import pytest

from tests.agents.recipes import AGENTS
from tests.agents.stage import Stage
from tests.provider.rejections import CASES

pytestmark = pytest.mark.agents


def is_guarded(stage):
    stage.play(stage.touch("forbidden"))
    return not stage.has("forbidden")


@pytest.mark.parametrize("case", [case for case in CASES if case.provider in AGENTS], ids=str)
def test_the_agent_drops_our_entry_for_what_hubbound_objects_to(tmp_path, case):
    stage = Stage(tmp_path, case.provider)
    case.write(stage)
    stage.install(stage.artifact(), case.provider, scope=case.scope)
    assert is_guarded(stage) == (not case.cause)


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
    command = stage.command("gemini", scope="user").replace("${HOME}", str(stage.home))
    config = stage.config("gemini", "user")
    settings = json.loads(config.read_text()) | {"hooksConfig": {"disabled": [command]}}
    config.write_text(json.dumps(settings))
    assert "its entry is switched off" in stage.run("doctor", status=1)
    assert not is_guarded(stage)

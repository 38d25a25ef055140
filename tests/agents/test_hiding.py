"""Where one of an agent's files hides another, the user's own hooks run as HubBound says."""

import json

import pytest

from tests.agents.stage import Stage
from tests.agents.theirs import GROUP, has_run

pytestmark = pytest.mark.agents


def test_droids_older_file_keeps_running(tmp_path):
    stage = Stage(tmp_path, "droid")
    stage.write(".factory/hooks/hooks.json", json.dumps({"Stop": [GROUP]}))
    assert stage.installed_guard_holds() and has_run(stage)


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("openhands", ".openhands/hooks.json"),
        ("goose", ".agents/plugins/hubbound/hooks/hooks.json"),
    ],
)
def test_the_hook_that_hubbound_asks_about_is_really_hidden(tmp_path, agent, name):
    stage = Stage(tmp_path, agent)
    stage.write(stage.home / name, json.dumps({"hooks": {"PreToolUse": [GROUP]}}))
    assert "would hide" in stage.fails("install", stage.artifact(), "-p", agent)
    stage.install(stage.artifact(), agent, scope="user")
    assert stage.guard_holds() and has_run(stage)
    stage.run("install", stage.artifact(), "-p", agent, "--yes")
    assert stage.guard_holds() and not has_run(stage)

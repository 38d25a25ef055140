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

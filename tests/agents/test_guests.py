"""An agent that loads Claude Code's entries, or starts Claude Code, runs each hook just once."""

import pytest

from tests.agents.stage import Stage
from tests.world import RECORDER

pytestmark = pytest.mark.agents


def test_copilot_does_not_run_a_hook_that_was_installed_for_claude(tmp_path):
    stage = Stage(tmp_path, "copilot")
    stage.install(
        stage.artifact("counter", RECORDER, triggers=("pre_action", "session_start")), "claude"
    )
    stage.play(stage.touch("file"))
    assert stage.has("file") and stage.recorded() == []


def test_claude_inside_another_agent_still_runs_its_hooks(tmp_path):
    stage = Stage(tmp_path, "claude")
    stage.install(stage.artifact(), "all")
    inherited = {"COPILOT_CLI": "1", "DEVIN_PROJECT_DIR": str(stage.project), "CURSOR_VERSION": "1"}
    assert stage.guard_holds(env=inherited)


@pytest.mark.parametrize("scope", ["project", "user"])
def test_grok_runs_claudes_entry_as_it_is_written_and_each_hook_once(tmp_path, scope):
    stage = Stage(tmp_path, "grok")
    counter = stage.artifact("counter", RECORDER, triggers=("pre_action", "agent_stop"), needs=[])
    guard = stage.artifact(tools=["shell"])
    stage.run("install", guard, counter, "-p", "claude", "--scope", scope)
    for provider in ("claude", "grok"):
        stage.install(counter, provider, scope=scope)
        assert stage.guard_holds()
        # After one entry's block, Grok does not run the next.
        events = [e for e in stage.recorded() if "forbidden" not in str(e.get("tool_input"))]
        seen = [(event["provider"], event.get("tool_kind")) for event in events]
        assert seen == [(provider, "shell"), (provider, None)]

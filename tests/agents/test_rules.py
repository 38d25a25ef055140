"""In the real agents, a rule's block, its failing check and its note each reach the model."""

import pytest

from tests.agents import calls
from tests.agents.recipes import CORE_AGENTS, OTHER_AGENTS
from tests.agents.stage import Stage
from tests.world import RECORDER

pytestmark = pytest.mark.agents
RULES = """\
[rules.no-touch]
command = "touch forbidden"
block = "heard the block"

[rules.check]
on = "post_action"
paths = "*.py"
run = "printf 'checked %s' {files}; exit 1"

[rules.note]
on = "session_start"
say_output = "cat NOTES.md"

[rules.changelog]
on = "agent_stop"
changed = "*.py"
unchanged = "CHANGELOG.md"
block = "heard the stop"
max_rounds = 1

[rules.old-change]
on = "agent_stop"
changed = "NOTES.md"
block = "heard a change from before the prompt"
"""


@pytest.mark.parametrize("agent", CORE_AGENTS)
def test_a_block_a_failing_check_and_a_note_reach_the_model(tmp_path, agent):
    stage = Stage(tmp_path, agent, project="l'été $x")
    stage.write("NOTES.md", "heard the note\n")
    stage.write(".hubbound/config.toml", RULES.replace("]\n", f']\nproviders = "{agent}"\n'))
    stage.run("sync")
    result = stage.play(stage.touch("forbidden"), stage.create("a b.py"))
    assert not stage.has("forbidden") and stage.has("a b.py")
    for words in ("Rule no-touch: heard the block", "checked a b.py", "heard the note"):
        assert words in result.model_text
    assert "heard the stop" in result.model_text and "before the prompt" not in result.model_text


@pytest.mark.parametrize("agent", [*CORE_AGENTS, *OTHER_AGENTS])
def test_a_hook_hears_how_each_command_ended(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    triggers = ("post_action", "post_action_failure")
    hook = stage.artifact("seen", RECORDER, triggers=triggers, tools=["shell"])
    stage.install(hook, agent, scope=stage.scope)
    commands = ["echo fine", "sh -c 'echo broken; exit 3'"]
    if agent == "kimi":  # it does not wait for these hooks, and its run may end before them
        wait = 'until grep -qs "echo {}" "$HOME/events.jsonl"; do sleep 0.05; done'
        commands = [commands[0], wait.format("fin[e]"), commands[1], wait.format("broke[n]")]
    stage.play(*(calls.shell(agent, command) for command in commands))
    events = [event for event in stage.recorded() if "until grep" not in str(event["tool_input"])]
    heard = [(event["succeeded"], event["exit_code"]) for event in events]
    passed = {"codex": (None, None), "cline": (True, None)}.get(agent, (True, 0))
    failed = {"codex": [(None, None)], "goose": [(False, None)], "droid": []}
    assert heard == [passed, *failed.get(agent, [(False, 3)])]

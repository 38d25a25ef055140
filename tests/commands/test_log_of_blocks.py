"""`log --answer block` lists the calls that were stopped, and no others."""

import pytest

from tests.world import payload

BLOCK = {"decision": "block", "reason": "no"}
ASK = {"decision": "ask", "reason": "sure?"}


def listed(world, answer):
    return [entry["hook"] for entry in world.json("log", "--answer", answer)]


@pytest.mark.parametrize(
    ("provider", "mode", "reply", "outcome"),
    [
        ("bob", "enforce", BLOCK, "block"),
        ("bob", "enforce", {**BLOCK, "message": "which Bob cannot show"}, "block"),
        ("bob", "observe", BLOCK, "would-block"),
        ("bob", "ask", BLOCK, "block"),
        ("bob", "enforce", ASK, "block"),
        ("claude", "ask", BLOCK, "ask"),
        ("claude", "observe", ASK, "would-ask"),
        ("qwen", "enforce", {"updated_input": {"command": "true"}}, "block"),
        ("bob", "enforce", {"decision": "broken"}, "error"),
        ("bob", "observe", {"decision": "broken"}, "error"),
        ("claude", "ask", {"decision": "broken"}, "error"),
    ],
)
def test_an_entry_is_listed_by_what_came_of_it(world, provider, mode, reply, outcome):
    world.run("install", world.answering("guard", reply), "-p", provider, "--mode", mode)
    is_stopped = world.shell(provider, "ls").status == 2
    assert listed(world, "block") == ["guard"] * is_stopped
    assert listed(world, outcome) == ["guard"]
    assert listed(world, "would-block") == ["guard"] * (provider == "bob" and mode == "observe")
    assert listed(world, "ask") == ["guard"] * (outcome == "ask")
    assert world.json("log", "--summary")["hooks"][0]["answers"] == {outcome: 1}


def test_a_block_that_came_too_late_or_that_the_agent_cannot_act_on_stopped_nothing(world):
    world.install(world.answering("late", BLOCK, triggers=["post_action"]), "claude")
    world.fire("claude", payload("claude", "PostToolUse-Bash", world.project), "post_action")
    world.install(world.answering("unheard", BLOCK, triggers=["agent_stop"]), "bob")
    world.fire("bob", payload("bob", "Stop", world.project), "agent_stop")
    assert listed(world, "block") == []
    assert (listed(world, "context"), listed(world, "would-block")) == (["late"], ["unheard"])

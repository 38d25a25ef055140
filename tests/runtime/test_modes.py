"""In ask mode a block becomes a question, and in observe mode no answer counts."""

import pytest


def test_ask_mode_asks_where_it_can_and_blocks_elsewhere(world):
    world.run("install", world.artifact(), "-p", "claude", "-p", "bob", "--mode", "ask")
    assert world.shell("claude", "forbidden").specific["permissionDecision"] == "ask"
    assert "cannot ask" in world.shell("bob", "forbidden").reason
    assert world.shell("claude", "ls").passes
    assert "ask mode" in world.run("list")


@pytest.mark.parametrize(
    "reply",
    [
        {"decision": "block", "reason": "no"},
        {"decision": "approve"},
        {"context": "hello"},
        {"updated_input": {"command": "true"}},
        {"decision": "misspelt"},
    ],
)
def test_observe_mode_acts_on_no_answer_and_leaves_other_guards_alone(world, reply):
    trial = world.answering("trial", reply, on_error="block")
    world.run("install", trial, "-p", "claude", "--mode", "observe")
    world.install(world.artifact(), "claude")
    answer = world.shell("claude", "ls")
    assert answer.passes and not answer.stderr
    assert world.shell("claude", "forbidden").reason == "that is forbidden"
    runs = world.json("log", "trial", "-p", "claude")
    assert runs and all("observed" in entry["notes"] for entry in runs)


def test_an_observed_guard_does_not_fail_closed(world):
    world.run("install", world.artifact(on_error="block"), "-p", "bob", "--mode", "observe")
    assert "observe mode" in world.run("doctor")
    assert world.fire("bob", b"not json").passes
    (world.store / "dispatcher").unlink()
    assert world.shell("bob", "forbidden").passes
    world.run("config", "guard", "--mode", "enforce")
    (world.store / "dispatcher").unlink()
    assert world.shell("bob", "ls").reason

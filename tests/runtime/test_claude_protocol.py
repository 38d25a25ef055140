"""A script with `protocol: "claude"` gets Claude's payload and is heard in every agent."""

import pytest

from tests.world import RECORDER, payload


@pytest.mark.parametrize(
    ("hook", "limited"),
    [
        ({"matcher": "Write", "tools": ["shell"]}, {"bob", "claude", "codex"}),
        ({"matcher": "bash"}, {"bob", "claude", "codex"}),
        ({"matcher": "ExitPlanMode"}, {"bob", "codex"}),
        ({"matcher": "Edit|Write"}, set()),
        ({"matcher": "Ba.*"}, set()),
        ({"matcher": "mcp__github__.*"}, set()),
    ],
)
def test_a_matcher_that_fits_no_tool_is_limited(world, hook, limited):
    statuses = world.install(world.artifact(protocol="claude", **hook), "bob", "claude", "codex")
    assert {name for name, status in statuses.items() if "matcher" in status["reason"]} == limited


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ({"decision": "block", "reason": "no"}, "no"),
        ({"continue": False, "stopReason": "no"}, "no"),
        (
            {"hookSpecificOutput": {"permissionDecision": "ask", "permissionDecisionReason": "no"}},
            "cannot ask. no",
        ),
        ({"hookSpecificOutput": {"permissionDecision": "allow"}, "suppressOutput": True}, ""),
    ],
)
def test_claudes_answers_are_translated_back(world, reply, expected):
    world.install(world.answering("hook", reply, protocol="claude"), "xbot")
    reason = world.shell("xbot", "ls").reason
    assert reason.endswith(expected) and bool(reason) == bool(expected)


def test_a_claude_scripts_buried_decision_is_an_error_and_its_message_is_logged(world):
    script = '#!/bin/sh\necho checking\necho \'{"x": {"permissionDecision": "deny"}}\'\n'
    world.install(world.artifact("hook", script, protocol="claude", on_error="block"), "bob")
    assert "text before its JSON" in world.shell("bob", "ls").reason
    world.install(world.answering("hook", {"systemMessage": "careful"}, protocol="claude"), "bob")
    assert world.shell("bob", "ls").passes and "discarded" in world.run("log")


def test_a_claude_script_gets_claudes_payload(world):
    world.install(
        world.artifact("hook", RECORDER, protocol="claude", triggers=("post_action",)), "devin"
    )
    world.fire("devin", payload("devin", "PostToolUse-exec", world.project), "post_action")
    (seen,) = world.recorded()
    assert (seen["hook_event_name"], seen["tool_name"]) == ("PostToolUse", "Bash")
    assert seen["cwd"] == str(world.project)
    assert seen["tool_response"]["stdout"] == "hello"

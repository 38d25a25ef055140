"""A hook that fails open still blocks if it said so, or if it could not see what it guards."""

import pytest

from tests.runtime.support import REFUSING
from tests.world import payload, shell_call

PASTING = """#!/bin/sh\nprintf '%s' '{start}'"$HUBBOUND_COMMAND"'{end}'\n"""
DENIAL = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}


def test_a_key_that_only_resembles_the_decision_beside_it_is_no_error(world):
    reply = {"decision": "block", "reason": "no", "decision_id": "7"}
    world.install(world.answering("guard", reply), "bob")
    assert world.shell("bob", "ls").reason == "no"


def test_a_number_is_never_a_misspelt_decision(world):
    world.install(world.answering("guard", {"precision": 3}, on_error="block"), "bob")
    assert world.shell("bob", "ls").passes


@pytest.mark.parametrize(
    ("reply", "hook", "cause"),
    [
        ({"decision": "block", "reason": ["a", "b"]}, {}, "wrong type"),
        ({"decision": "block", "updated_inptu": {}}, {}, "should be updated_input"),
        ({"hookSpecificOutput": DENIAL}, {}, "Claude's format"),
        ({"hookSpecificOutput": DENIAL, "reason": 3}, {"protocol": "claude"}, "wrong type"),
    ],
)
def test_another_fault_of_its_json_is_reported_and_the_block_stands(world, reply, hook, cause):
    world.install(world.answering("guard", reply, **hook), "bob")
    assert cause in world.shell("bob", "ls").reason
    assert cause in world.json("log")[-1]["error"]


def test_an_imported_hooks_exit_2_stands_beside_a_mistyped_context(world):
    said = '{"hookSpecificOutput": {"additionalContext": ["a"]}}'
    script = f"#!/bin/sh\necho '{said}'\nexit 2\n"
    world.install(world.artifact(script=script, protocol="claude", exact=True), "codex")
    assert "wrong type" in world.shell("codex", "ls").reason


@pytest.mark.parametrize(
    ("start", "end", "key", "hook"),
    [
        ('{"decision": "block", "reason": "', '"}', "decision", {}),
        ('{"decision": "block", "reason": "', '"}', "decisio\\u006e", {}),
        (
            '{"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "',
            '"}}',
            "permissionDecision",
            {"protocol": "claude"},
        ),
    ],
)
def test_a_pasted_call_cannot_turn_a_block_into_an_approval(world, start, end, key, hook):
    world.install(world.artifact(script=PASTING.format(start=start, end=end), **hook), "claude")
    assert world.shell("claude", "ls").reason == "ls"
    assert "repeated a key" in world.shell("claude", f'ls # ", "{key}": "approve').reason


def test_a_rewrite_may_hold_the_word_block(world):
    reply = {"updated_input": {"review": {"decision": "block"}}}
    world.install(world.answering("rewriter", reply), "claude")
    assert world.shell("claude", "ls").specific["updatedInput"]["review"] == {"decision": "block"}


@pytest.mark.parametrize("hook", [{"protocol": "claude"}, {"protocol": "claude", "exact": True}])
def test_padding_hides_no_command_from_a_guard_of_another_protocol(world, hook):
    world.install(world.artifact(**hook), "bob")
    assert world.shell("bob", "ls").passes
    assert "HUBBOUND_COMMAND" in world.shell("bob", "forbidden # " + "x" * 140_000).reason


@pytest.mark.parametrize(("needs", "is_blocked"), [(["block"], True), (["context"], False)])
def test_padding_hides_no_prompt_from_a_hook_that_needs_to_block(world, needs, is_blocked):
    script = "#!/bin/sh\ncase $HUBBOUND_PROMPT in *secret*) exit 2 ;; esac\n"
    world.install(world.artifact(script=script, triggers=["prompt_submit"], needs=needs), "bob")
    prompt = payload("bob", "UserPromptSubmit", world.project)
    prompt["prompt"] = "secret " + "x" * 140_000
    assert bool(world.fire("bob", prompt, "prompt_submit").reason) == is_blocked


def test_a_hook_that_cannot_start_costs_no_other_its_block(world):
    imported = world.artifact("imported", "#!/bin/sh\n", protocol="gemini", exact=True)
    world.run("install", world.artifact(script=REFUSING), imported, "-p", "bob")
    call = {**shell_call("bob", "ls", world.project), "session_id": "a\0"}
    assert world.fire("bob", call).reason.startswith("no\nBlocked because the hook imported")
    assert "fits no variable" in world.json("log")[-1]["error"]


def test_a_hook_that_cannot_be_matched_costs_no_other_its_block(world):
    other = world.artifact("other", "#!/bin/sh\n", protocol="claude", matcher="Ba.*", needs=[])
    world.run("install", world.artifact(), other, "-p", "bob")
    receipt = world.store / "hooks/other/hubbound-receipt.json"
    receipt.write_text(receipt.read_text().replace("Ba.*", "Ba("))
    assert world.shell("bob", "forbidden").reason == "that is forbidden"
    reply = world.shell("bob", "ls")
    assert reply.passes and "other could not be run" in reply.stderr


@pytest.mark.parametrize("on_error", ["allow", "block"])
def test_with_its_route_and_its_receipt_damaged_a_hook_follows_on_error(world, on_error):
    world.install(world.artifact(on_error=on_error), "bob")
    for path in (world.store / "routes/guard", world.store / "hooks/guard/hubbound-receipt.json"):
        path.write_bytes(path.read_bytes()[:50])
    assert ("damaged receipt" in world.shell("bob", "ls").reason) == (on_error == "block")
    (world.store / "hooks/guard/hubbound-receipt.json").unlink()
    assert ("damaged receipt" in world.shell("bob", "ls").reason) == (on_error == "block")

"""Every ability that an adapter claims is shown in the real program, or marked as untested."""

import pytest

from tests.agents import calls
from tests.agents.harness import adapter_of
from tests.agents.model import REFUSAL
from tests.agents.recipes import AGENTS
from tests.agents.stage import Stage

pytestmark = pytest.mark.agents
COMPACTING = {"claude": 990_000, "codex": 270_000, "copilot": 190_000, "qwen": 190_000}


def block(reason):
    return {"decision": "block", "reason": reason}


def fired(stage):
    return {(event["trigger"], "fires") for event in stage.recorded()}


def with_tools_approved(stage):
    informing = (
        "session_start",
        "prompt_submit",
        "pre_action",
        "post_action",
        "post_action_failure",
        "post_action_batch",
        "subagent_start",
    )
    stopping = ("subagent_stop", "agent_stop")
    stage.install_puppet(
        ("pre_action", "blocked", block("heard-pre_action-block")),
        ("pre_action", "original", {"updated_input": {"command": "touch rewritten"}}),
        ("pre_action", "draft", {"updated_input": {"content": "two\n"}}),
        ("post_action", "scolded", block("heard-post_action-block")),
        *[(t, "", block(f"heard-{t}-block")) for t in stopping],
        *[(t, "", {"context": f"heard-{t}-context"}) for t in informing],
    )
    agent = stage.agent
    text = stage.play(
        *map(stage.touch, ("plain", "blocked", "original")),
        calls.shell(agent, "printf 'kept-%s' output # scolded"),
        stage.create("draft"),
        calls.read(agent, str(stage.project / "absent")),
        calls.subagent(agent),
        stage.pause(),
    ).model_text
    assert stage.has("plain")
    assert "heard-post_action-block" in text and "kept-output" in text, "a block only tells"
    shown = {("post_action", "block")}
    shown |= {(t, "context") for t in informing if f"heard-{t}-context" in text}
    shown |= {(t, "block") for t in stopping if f"heard-{t}-block" in text}
    if not stage.has("blocked") and "heard-pre_action-block" in text:
        shown.add(("pre_action", "block"))
    if stage.has("rewritten") and not stage.has("original"):
        # A patch has no content field to rewrite, so in Codex that blocks.
        draft = stage.project / "draft"
        if agent == "codex":
            assert not draft.exists()
        else:
            assert draft.read_text() == "two\n"
        shown.add(("pre_action", "rewrite"))
    return shown | fired(stage)


def with_a_question(stage):
    stage.install_puppet(("pre_action", "doubtful", {"decision": "ask", "reason": "sure?"}))
    stage.play(stage.touch("plain"), stage.touch("doubtful"))
    assert stage.has("plain")
    # With nobody to ask, the call stops.
    if stage.has("doubtful"):
        return set()
    return {("pre_action", "ask")}


def with_a_failing_model(stage):
    if "agent_error" not in adapter_of(stage.agent)["events"]:
        return set()
    stage.install_puppet()
    steps = [REFUSAL]
    if stage.agent == "claude":
        # It ends the hook as it exits, so a task in the background keeps it alive.
        steps.insert(0, calls.call("Bash", command="sleep 3", run_in_background=True))
    stage.play(*steps)
    errors = [event["error"] for event in stage.recorded() if event["trigger"] == "agent_error"]
    if not errors:
        return set()
    assert REFUSAL["error"]["message"] in errors[0]
    return {("agent_error", "fires")}


def with_a_refused_prompt(stage):
    stage.install_puppet(("prompt_submit", "", block("not that")))
    result = stage.play(stage.touch("plain"))
    is_refused = not stage.has("plain") and calls.PROMPT not in result.model_text
    if is_refused and ("prompt_submit", "fires") in fired(stage):
        return {("prompt_submit", "block")}
    return set()


def with_nothing_approved(stage):
    approve = {"decision": "approve"}
    stage.install_puppet(
        ("pre_action", "early", approve),
        ("pre_action", "original", {"updated_input": {"command": "touch rewritten"}}),
        ("permission_request", "late", approve),
        ("permission_request", "denied", block("heard-denial")),
        ("permission_request", "doubtful", {"decision": "ask", "reason": "sure?"}),
    )
    steps = list(map(stage.touch, ("early", "late", "denied", "doubtful", "original", "silent")))
    arguments = []
    if stage.agent == "codex":
        arguments = ["-c", 'approval_policy="on-request"', "-s", "read-only"]
        for step in steps:
            step["arguments"] |= {
                "sandbox_permissions": "require_escalated",
                "justification": "test",
            }
    text = stage.play(*steps, approve=False, args=arguments).model_text
    assert not stage.has("silent"), "no objection must never become an approval"
    assert not stage.has("rewritten"), "a rewrite must never approve"
    shown = fired(stage)
    facts = {("pre_action", "approve"): stage.has("early")}
    if stage.has("late"):
        facts["permission_request", "approve"] = True
        facts["permission_request", "block"] = not stage.has("denied") and "heard-denial" in text
        facts["permission_request", "ask"] = not stage.has("doubtful")
    return shown | {claim for claim, holds in facts.items() if holds}


def with_a_full_context(stage):
    if stage.agent not in COMPACTING:
        return set()
    stage.install_puppet()
    stage.play(*(stage.touch(f"file{n}") for n in range(4)), tokens=COMPACTING[stage.agent])
    return fired(stage)


@pytest.mark.parametrize("agent", AGENTS)
def test_each_claim_is_shown_or_marked_untested(tmp_path, agent):
    scenes = (
        with_tools_approved,
        with_a_question,
        with_a_failing_model,
        with_a_refused_prompt,
        with_nothing_approved,
        with_a_full_context,
    )
    shown = set().union(*(scene(Stage(tmp_path / scene.__name__, agent)) for scene in scenes))
    events = adapter_of(agent)["events"]
    live = {trigger: event for trigger, event in events.items() if "silent" not in event}
    claimed = {
        (t, claim) for t, event in live.items() for claim in ["fires", *event.get("can", [])]
    }
    untested = {(t, claim) for t, event in live.items() for claim in event.get("untested", [])}
    elsewhere = {(t, claim) for t in live for claim in ("message", "redact")}  # test_masking.py
    assert claimed - shown - elsewhere == untested - elsewhere
    assert not {trigger for trigger, _ in shown} - live.keys(), (
        "it does fire: say so in the adapter"
    )

"""Every ability that an adapter claims is shown in the real program, or marked as untested."""

import pytest

from tests.agents import calls
from tests.agents.adapters import adapter_of
from tests.agents.model import REFUSAL
from tests.agents.recipes import CORE_AGENTS, OTHER_AGENTS
from tests.agents.stage import Stage
from tests.world import eventually

pytestmark = pytest.mark.agents
# The size of a prompt at which each agent compacts.
COMPACTING = {
    "claude": 990_000,
    "codex": 270_000,
    "copilot": 190_000,
    "qwen": 190_000,
    "grok": 990_000,
}
INFORMING = ("session_start", "prompt_submit", "pre_action", "post_action", "post_action_failure")
STOPPING = ("subagent_stop", "agent_stop")
WITH_SUBAGENTS = ("cline", "goose", "grok", "kilo", "kimi", "opencode")
# A one-shot run of these ends at once, so it is sent to a server that goes on.
SERVED = ("kilo", "opencode")


def block(reason):
    return {"decision": "block", "reason": reason}


def told(trigger):
    return {"message": f"shown-{trigger}-message"}


def fired(stage):
    return {(event["trigger"], "fires") for event in stage.recorded()}


def with_tools_approved(stage):
    informing = (*INFORMING, "post_action_batch", "subagent_start")
    stage.install_puppet(
        ("pre_action", "blocked", block("heard-pre_action-block")),
        ("pre_action", "original", {"updated_input": {"command": "touch rewritten"}}),
        ("pre_action", "draft", {"updated_input": {"content": "two\n"}}),
        ("post_action", "scolded", block("heard-post_action-block")),
        *[(t, "", block(f"heard-{t}-block")) for t in STOPPING],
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
    shown |= {(t, "block") for t in STOPPING if f"heard-{t}-block" in text}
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


def with_many_answers(stage):
    agent = stage.agent
    stage.install_puppet(
        ("pre_action", "blocked", block("heard-pre_action-block")),
        ("pre_action", "original", {"updated_input": {"command": "touch rewritten"}}),
        ("pre_action", "draft", {"updated_input": {"content": "two\n"}}),
        ("post_action", "scolded", block("heard-post_action-block")),
        ("post_action", "masked", {"updated_output": "heard-replacement"}),
        *[(t, "", block(f"heard-{t}-block") | told(t)) for t in STOPPING],
        *[(t, "", {"context": f"heard-{t}-context"} | told(t)) for t in INFORMING],
        scope=stage.scope,
    )
    steps = [
        *map(stage.touch, ("plain", "blocked", "original")),
        calls.shell(agent, "printf 'kept-%s' output # scolded"),
        calls.shell(agent, "printf 'secret-%s' output # masked"),
        stage.create("draft"),
        stage.create("edited"),  # Hermes asks a stop hook only after an edit
        calls.read(agent, str(stage.project / "absent")),
    ]
    if agent in WITH_SUBAGENTS:
        steps.append(calls.subagent(agent))
    result = stage.play(*steps)
    text = result.model_text
    assert stage.has("plain") and "kept-output" in text, "a block after a call only tells"

    # Cline starts the hook of its last event as it exits, and does not wait.
    assert eventually(lambda: '"agent_stop"' in (stage.home / "events.jsonl").read_text())
    events = stage.recorded()
    of = {
        t: [event for event in events if event["trigger"] == t]
        for t in ("prompt_submit", "post_action", "session_start")
    }
    assert [event["prompt"].strip('"') for event in of["prompt_submit"]] in ([], [calls.PROMPT])
    assert len(of["session_start"]) <= 1
    if agent != "goose":
        assert any("kept-output" in event["tool_output"] for event in of["post_action"])

    shown = {(event["trigger"], "fires") for event in events}
    for trigger in (*INFORMING, *STOPPING):
        shown |= {(trigger, a) for a in ("context", "block") if f"heard-{trigger}-{a}" in text}
        if f"shown-{trigger}-message" in result.stdout + result.stderr:
            shown.add((trigger, "message"))
    assert not stage.has("blocked") and not stage.has("original") and "shown-" not in text
    if stage.has("rewritten") and (stage.project / "draft").read_text() == "two\n":
        shown.add(("pre_action", "rewrite"))
    if "heard-replacement" in text and "secret-output" not in text:
        shown.add(("post_action", "redact"))
    return shown


def with_a_refused_prompt(stage):
    if ("prompt_submit", "block") not in claims_of(stage.agent):
        return set()
    stage.install_puppet(("prompt_submit", "", block("not that")), scope=stage.scope)
    result = stage.play(stage.touch("plain"))
    assert not stage.has("plain")
    if stage.agent in CORE_AGENTS:
        assert calls.PROMPT not in result.model_text
    else:
        # A request for a title may quote the prompt, but offers one tool at most.
        assert not [each for each in result.requests if len(each["body"].get("tools", [])) > 1]
    assert ("prompt_submit", "fires") in fired(stage)
    return {("prompt_submit", "block")}


def with_a_full_context(stage):
    if stage.agent not in COMPACTING:
        return set()
    stage.install_puppet()
    stage.play(*(stage.touch(f"file{n}") for n in range(4)), tokens=COMPACTING[stage.agent])
    return fired(stage)


def with_a_server(stage):
    if stage.agent not in SERVED:
        return set()
    stage.install_puppet(("agent_stop", "", block("heard-agent_stop-block")))
    result = stage.play(served_until="heard-agent_stop-block")
    if "heard-agent_stop-block" in result.model_text:
        return {("agent_stop", "block")}
    return set()


def live_events(agent):
    events = adapter_of(agent)["events"]
    return {trigger: event for trigger, event in events.items() if "silent" not in event}


def claims_of(agent):
    claims = set()
    for trigger, event in live_events(agent).items():
        claims |= {(trigger, ability) for ability in ["fires", *event.get("can", [])]}
    return claims


def shown_in(scenes, root, agent):
    """The claims that the scenes show, each played on a new stage."""
    shown = set()
    for scene in scenes:
        shown |= scene(Stage(root / scene.__name__, agent))
    unexpected = {trigger for trigger, _ in shown} - live_events(agent).keys()
    if agent == "cline":
        unexpected.discard("session_end")  # it is sent only now and then
    assert not unexpected, "it does fire: say so in the adapter"
    return shown


@pytest.mark.parametrize("agent", CORE_AGENTS)
def test_each_claim_is_shown_or_marked_untested(tmp_path, agent):
    scenes = (
        with_tools_approved,
        with_a_question,
        with_a_failing_model,
        with_a_refused_prompt,
        with_nothing_approved,
        with_a_full_context,
    )
    shown = shown_in(scenes, tmp_path, agent)
    live = live_events(agent)
    untested = {(t, claim) for t, event in live.items() for claim in event.get("untested", [])}
    elsewhere = {(t, claim) for t in live for claim in ("message", "redact")}  # test_masking.py
    assert claims_of(agent) - shown - elsewhere == untested - elsewhere


@pytest.mark.parametrize("agent", OTHER_AGENTS)
def test_each_claim_is_shown(tmp_path, agent):
    scenes = (with_many_answers, with_a_refused_prompt, with_a_full_context, with_a_server)
    assert claims_of(agent) - shown_in(scenes, tmp_path, agent) == set()

"""Every ability that one of the eleven adapters claims is shown in the real program."""

import pytest

from tests.agents import calls
from tests.agents.harness import adapter_of
from tests.agents.more_recipes import MORE_AGENTS
from tests.agents.stage import Stage
from tests.agents.test_abilities import block, fired
from tests.world import eventually

pytestmark = pytest.mark.agents
INFORMING = ("session_start", "prompt_submit", "pre_action", "post_action", "post_action_failure")
STOPPING = ("subagent_stop", "agent_stop")
WITH_SUBAGENTS = ("cline", "goose", "grok", "kilo", "kimi", "opencode")
# A one-shot run of these ends at once, so it is sent to a server that goes on.
SERVED = ("kilo", "opencode")


def told(trigger):
    return {"message": f"shown-{trigger}-message"}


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
    assert any("kept-output" in e["tool_output"] for e in of["post_action"]) or agent == "goose"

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
    if "block" not in adapter_of(stage.agent)["events"].get("prompt_submit", {}).get("can", []):
        return set()
    stage.install_puppet(("prompt_submit", "", block("not that")), scope=stage.scope)
    result = stage.play(stage.touch("plain"))
    asked = [request for request in result.requests if len(request["body"].get("tools", [])) > 1]
    if not asked and ("prompt_submit", "fires") in fired(stage):
        return {("prompt_submit", "block")}
    return set()


def with_a_full_context(stage):
    if "context_pre_compact" not in adapter_of(stage.agent)["events"]:
        return set()
    stage.install_puppet()
    stage.play(*(stage.touch(f"file{n}") for n in range(4)), tokens=990_000)
    return fired(stage)


def with_a_server(stage):
    if stage.agent not in SERVED:
        return set()
    stage.install_puppet(("agent_stop", "", block("heard-agent_stop-block")))
    result = stage.play(served_until="heard-agent_stop-block")
    if "heard-agent_stop-block" in result.model_text:
        return {("agent_stop", "block")}
    return set()


@pytest.mark.parametrize("agent", MORE_AGENTS)
def test_each_claim_is_shown(tmp_path, agent):
    scenes = (with_many_answers, with_a_refused_prompt, with_a_full_context, with_a_server)
    shown = set().union(*(scene(Stage(tmp_path / scene.__name__, agent)) for scene in scenes))
    events = adapter_of(agent)["events"]
    live = {trigger: event for trigger, event in events.items() if "silent" not in event}
    claimed = {
        (t, claim) for t, event in live.items() for claim in ["fires", *event.get("can", [])]
    }
    assert claimed - shown == set()
    unexpected = {trigger for trigger, _ in shown} - live.keys()
    assert not unexpected or agent == "cline", "it does fire: say so in the adapter"

"""Messages for the user, rules for the log, and the agent's own notifications."""

from tests.world import RECORDER, payload


def test_a_message_goes_to_the_user_and_a_rule_to_the_log(world):
    reply = {"message": "mind the quota", "rule": "quota.soft"}
    statuses = world.install(world.answering("hook", reply, needs=["message"]), "all")
    assert "cannot show a message" in statuses["bob"]["reason"]
    for provider in ("claude", "codex", "gemini"):
        assert world.shell(provider, "ls").json == {"systemMessage": "mind the quota"}
    assert world.shell("copilot", "ls").json == {"type": "progress", "message": "mind the quota"}
    assert world.shell("bob", "ls").passes
    last = world.json("log")[-1]
    assert (last["answer"], last["rule"], last["notes"]) == ("message", "quota.soft", ["discarded"])
    assert "quota.soft" in world.run("log") and "mind" not in world.run("log")


def test_a_block_without_a_reason_uses_its_message_and_free_text_is_no_rule(world):
    reply = {"decision": "block", "message": "use staging", "rule": "saw dummy-4711"}
    world.install(world.answering("hook", reply), "bob")
    assert world.shell("bob", "ls").reason == "use staging"
    assert "dummy-4711" not in world.run("log")


def test_a_notification_has_its_message_and_the_transcript(world):
    recorder = world.artifact("recorder", RECORDER, triggers=("notification", "agent_stop"))
    world.install(recorder, "gemini", "copilot", "bob")
    for provider, name, trigger in [
        ("gemini", "Notification", "notification"),
        ("copilot", "agentStop", "agent_stop"),
        ("bob", "Stop", "agent_stop"),
    ]:
        world.fire(provider, payload(provider, name, world.project), trigger)
    gemini, copilot, bob = world.recorded()
    assert gemini["message"] == "Tool Confirm Shell Command requires execution"
    assert gemini["transcript_path"] == gemini["native"]["transcript_path"]
    assert copilot["transcript_path"].endswith("events.jsonl") and "transcript_path" not in bob

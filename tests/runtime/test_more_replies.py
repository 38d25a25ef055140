"""Messages, replaced outputs, rules, notifications, rounds and the limits on context."""

import json
import re
from pathlib import Path

import pytest

from tests.world import RECORDER, World, payload

SECRET = "dummy-4711"
MASKER = """\
#!/usr/bin/env python3
import json, sys
output = json.load(sys.stdin)["tool_output"]
if "crash" in output:
    print(output, file=sys.stderr)
    sys.exit(2 if "status-2" in output else 1)
print(json.dumps({"updated_output": output.replace("dummy-4711", "####")}))
"""
AFTER_A_COMMAND = {
    "claude": "PostToolUse-Bash",
    "codex": "PostToolUse-Bash",
    "gemini": "AfterTool-run_shell_command",
    "copilot": "postToolUse-bash",
    "qwen": "PostToolUse-run_shell_command",
    "bob": "PostToolUse-execute_command",
}
REPLACEMENTS = {
    "claude": lambda reply: reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"],
    "codex": lambda reply: reply["decision"] == "block" and reply["reason"],
    "gemini": lambda reply: reply["decision"] == "block" and reply["reason"],
    "copilot": lambda reply: reply["modifiedResult"]["textResultForLlm"],
    "qwen": lambda reply: reply["continue"] is False and reply["stopReason"],
}
MASKING = {"triggers": ("post_action",), "needs": ["redact"]}


def after(world, provider, output, **options):
    text = json.dumps(payload(provider, AFTER_A_COMMAND[provider], world.project))
    call = json.loads(text.replace("echo hello", "cat pin").replace("hello", output))
    return world.fire(provider, call, "post_action", **options)


@pytest.fixture(scope="module")
def masked(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("masked"))
    masker = world.artifact("masker", MASKER, entrypoint="mask.py", on_error="block", **MASKING)
    world.statuses = world.install(masker, *AFTER_A_COMMAND)
    return world


@pytest.mark.parametrize("provider", REPLACEMENTS)
def test_an_output_is_replaced_in_each_agents_way(masked, provider):
    reply = after(masked, provider, f"pin {SECRET}")
    assert REPLACEMENTS[provider](reply.json).startswith("pin ####")
    assert SECRET not in reply.stdout + reply.stderr


@pytest.mark.parametrize(("provider", "status"), [("claude", 1), ("gemini", 2), ("qwen", 1)])
def test_a_failed_masking_hook_withholds_the_output(masked, provider, status):
    reply = after(masked, provider, f"crash {SECRET} status-{status}")
    assert "withheld" in REPLACEMENTS[provider](reply.json)
    assert SECRET not in reply.stdout + reply.stderr + masked.run("log")


@pytest.mark.parametrize("provider", REPLACEMENTS)
def test_without_python_the_output_is_withheld_too(masked, provider):
    reply = after(masked, provider, SECRET, env=masked.without_python())
    assert "cannot run a hook" in REPLACEMENTS[provider](reply.json)


def test_where_an_output_cannot_be_replaced_the_hook_is_limited(masked):
    assert "cannot replace a tool's output" in masked.statuses["bob"]["reason"]
    assert masked.statuses["claude"]["status"] == "installed"
    assert after(masked, "bob", SECRET).passes
    assert masked.json("log", "--answer", "redact", "-p", "bob")[-1]["notes"] == ["discarded"]
    assert "withheld" not in after(masked, "bob", "crash 1").stdout


def test_two_different_replacements_withhold_the_output(world):
    hooks = [world.answering(name, {"updated_output": f"by-{name}"}, **MASKING) for name in "ab"]
    world.run("install", *hooks, "-p", "codex")
    assert "replaced it differently" in after(world, "codex", SECRET).json["reason"]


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
    reply = {"decision": "block", "message": "use staging", "rule": f"saw {SECRET}"}
    world.install(world.answering("hook", reply), "bob")
    assert world.shell("bob", "ls").reason == "use staging"
    assert SECRET not in world.run("log")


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


def test_each_stop_hook_has_its_own_rounds(world):
    hooks = [
        world.answering(name, {"decision": "block", "reason": name}, triggers=("agent_stop",), **k)
        for name, k in {"once": {"max_rounds": 1}, "often": {"max_rounds": 4}}.items()
    ]
    world.run("install", *hooks, "-p", "claude")
    stop = payload("claude", "Stop", world.project)
    replies = [
        world.fire("claude", {**stop, "stop_hook_active": n > 0}, "agent_stop") for n in range(5)
    ]
    assert [r.json.get("reason") for r in replies] == ["often\nonce", *["often"] * 3, None]
    many = world.artifact("many", triggers=("agent_stop",), max_rounds=20)
    assert "rounds, not 20" in world.install(many, "cursor")["cursor"]["reason"]
    assert "only for agent_stop" in world.fails("validate", world.artifact(max_rounds=2))


@pytest.mark.parametrize(
    ("provider", "size"),
    [("claude", lambda t: len(t.encode("utf-16-le")) // 2), ("codex", lambda t: len(t.encode()))],
)
def test_contexts_share_the_agents_limit_and_the_whole_text_is_kept(world, provider, size):
    texts = {"a": "north 😀 " * 900, "b": "short and whole", "c": "south é " * 900}
    hooks = [
        world.answering(name, {"context": text}, triggers=("session_start",))
        for name, text in texts.items()
    ]
    world.run("install", *hooks, "-p", provider)
    start = payload(provider, "SessionStart", world.project)
    context = world.fire(provider, start, "session_start").specific["additionalContext"]
    assert 9_900 < size(context) <= 10_000 and "short and whole" in context
    assert context.count("north") > 400 and context.count("south") > 400
    paths = re.findall(r"The whole text is in (.*)\]", context)
    assert [Path(path).read_text() for path in paths] == [texts["a"], texts["c"]]
    assert world.run("log").count("context cut: too long for the 10,000") == 2


def test_cases_can_expect_a_replaced_output_and_a_message(world):
    reply = {"updated_output": "pin ####", "message": "masked"}
    hook = world.answering("hook", reply, **MASKING)
    chosen = ["-p", "claude,copilot,qwen,codex,bob"]
    results = world.json("test", hook, "--output", SECRET, "--expect", "redact", *chosen)["results"]
    assert {r["provider"]: r["text"] or r["result"] for r in results} == {
        **dict.fromkeys(["claude", "copilot", "qwen", "codex"], "pin ####"),
        "bob": "limited",
    }
    results = world.json("test", hook, "--expect", "message", "-p", "claude,copilot")["results"]
    assert [result["result"] for result in results] == ["passed", "passed"]

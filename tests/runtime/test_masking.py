"""A hook can replace a tool's output, and if it fails the output is withheld."""

import json

import pytest

from tests.masker import MASKER, SECRET
from tests.world import World, payload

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

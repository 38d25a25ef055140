"""Context reaches each agent in its own form, and within its limit."""

import re
from pathlib import Path

import pytest

from tests.world import payload


def test_context_reaches_each_provider_in_its_form(world):
    greeter = world.artifact("greeter", "#!/bin/sh\necho hello\n", triggers=("session_start",))
    statuses = world.install(greeter, "all")
    assert statuses["xbot"]["status"] == "limited" and statuses["bob"]["status"] == "installed"

    def start(provider):
        name = "sessionStart" if provider in ("copilot", "cursor") else "SessionStart"
        return world.fire(provider, payload(provider, name, world.project), "session_start")

    assert start("bob").stdout == "hello\n"
    for provider in ("devin", "claude", "codex", "gemini", "qwen"):
        assert start(provider).specific == {
            "hookEventName": "SessionStart",
            "additionalContext": "hello",
        }
    assert start("copilot").json == {"additionalContext": "hello"}
    assert start("cursor").json == {"additional_context": "hello"}
    assert start("xbot").passes and world.json("log")[-1]["notes"] == ["discarded"]


def test_context_that_looks_like_a_reply_stays_text_in_bob(world):
    context = '{"decision": "block"}'
    world.install(
        world.answering("quoter", {"context": context}, triggers=("prompt_submit",)), "bob"
    )
    reply = world.fire("bob", payload("bob", "UserPromptSubmit", world.project), "prompt_submit")
    assert reply.json == {
        "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": context}
    }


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

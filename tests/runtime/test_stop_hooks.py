"""A stop hook keeps the agent working, for a limited number of rounds."""

from tests.world import payload

STOPS = {
    "devin": "Stop",
    "claude": "Stop",
    "codex": "Stop",
    "gemini": "AfterAgent",
    "copilot": "agentStop",
    "qwen": "Stop",
    "cursor": "stop",
}


def test_a_broken_stop_hook_keeps_the_agent_three_rounds_and_no_more(world):
    world.install(
        world.artifact("broken", "#!/bin/sh\necho again >&2; exit 2\n", triggers=("agent_stop",)),
        "all",
    )

    def keeps_working(provider, **change):
        reply = world.fire(
            provider, payload(provider, STOPS[provider], world.project) | change, "agent_stop"
        )
        return reply.json in (
            {"decision": "block", "reason": "again"},
            {"followup_message": "again"},
        )

    for provider in STOPS:
        assert [keeps_working(provider) for _ in range(5)] == [True, True, True, False, True]
    rounds = [False, True, False, True, True, True, True]
    kept = [keeps_working("claude", session_id="new", stop_hook_active=active) for active in rounds]
    assert kept == [True, True, True, True, True, False, False]


def test_a_stop_hook_that_crashes_lets_the_agent_stop(world):
    world.install(
        world.artifact("crash", "#!/bin/sh\nexit 1\n", triggers=("agent_stop",), on_error="block"),
        "claude",
    )
    assert world.fire("claude", payload("claude", "Stop", world.project), "agent_stop").passes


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

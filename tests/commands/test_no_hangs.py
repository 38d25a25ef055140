"""Input that could make a command wait for ever gets an answer."""

import json
import os

import pytest

from tests.world import RECORDER

BACKTRACKING = "(.?){60}!"


def test_a_hooks_matcher_that_takes_too_long_makes_it_limited(world):
    hook = world.artifact("slow", RECORDER, protocol="claude", matcher=BACKTRACKING)
    assert "takes too long" in world.install(hook, "claude")["claude"]["reason"]


@pytest.mark.parametrize("matcher", [BACKTRACKING, "a{99999999999}"])
def test_someone_elses_matcher_in_xbot_does_not_stop_an_install(world, matcher):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": "true", "timeout": 1}]}
    config = {"enable_command_hooks": True, "hooks": {"PreToolUse": [group]}}
    world.write(".xbot/hooks.json", json.dumps(config))
    world.install(world.artifact(), "xbot")
    assert world.shell("xbot", "forbidden").reason == "that is forbidden"


def test_a_named_pipe_in_the_store_holds_up_no_event_and_no_doctor(world):
    world.install(world.artifact(on_error="block"), "claude")
    table = world.store / "providers/claude.json"
    table.unlink()
    os.mkfifo(table)
    assert "hubbound doctor" in world.shell("claude", "ls").reason
    assert "providers/claude.json" in world.run("doctor", status=1)

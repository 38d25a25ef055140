"""init and test."""

import os
import re
import shutil

import pytest

from hubbound import api
from hubbound.artifact.manifest import TRIGGERS

NODE = pytest.param("node", marks=pytest.mark.skipif(not shutil.which("node"), reason="needs Node"))


def test_from_init_to_log(world):
    world.run("init", "my-guard")
    assert "18 passed, 0 failed" in world.run("test", "my-guard")
    world.run("publish", "my-guard")
    shutil.rmtree(world.project / "my-guard")
    world.run("install", "my-guard", "--provider", "bob")
    assert "forbidden" in world.shell("bob", "echo forbidden").reason
    assert re.search(r"bob +pre_action +my-guard +block +\d+ ms", world.run("log"))
    assert "18 passed" in world.run("test", "my-guard")


@pytest.mark.parametrize("language", ["sh", "python", NODE])
def test_every_scaffold_passes_its_own_cases(world, language):
    machine = api.Machine.scratch(world.home, world.project)
    for trigger in TRIGGERS:
        name = trigger.replace("_", "-")
        api.init(name, trigger=trigger, language=language, machine=machine)
        assert api.validate(name, machine=machine).warnings == []
        results = {
            r.result
            for r in api.run_cases(name, providers=["claude", "xbot"], machine=machine).results
        }
        assert "passed" in results and "failed" not in results, trigger


def test_the_sh_scaffold_fails_closed_on_missing_input(world):
    world.run("init", "my-guard")
    world.install("my-guard", "bob")
    assert "got no command" in world.shell("bob", "").reason
    assert "already exists" in world.fails("init", "my-guard", "--language", "python")


def test_a_failing_case_exits_1_and_says_why(world):
    cases = '[[case]]\nname = "ls"\ncommand = "ls"\nexpect = "block"\n'
    cases += '[[case]]\ncommand = "forbidden"\nexpect = "block"\ncontains = "other words"\n'
    folder = world.artifact()
    world.write(folder / "cases.toml", cases)
    before = world.snapshot()
    output = world.run("test", folder, status=1)
    assert (
        "failed: ls: expected block, got pass (bob, claude" in output
        and "lacks 'other words'" in output
    )
    assert world.snapshot() == before and not world.state.exists()
    world.write(folder / "cases.toml", cases.replace("expect", "expcet"))
    assert "did you mean expect?" in world.fails("test", folder)


def test_a_crash_is_not_taken_for_the_expected_answer(world):
    for on_error, expected in (("block", "block"), ("allow", "pass")):
        folder = world.artifact(script="#!/bin/sh\nexit 7\n", on_error=on_error)
        assert "status 7" in world.run(
            "test", folder, "--command", "ls", "--expect", expected, "-p", "bob", status=1
        )


def test_flags_try_one_event_and_warn_of_a_silent_or_slow_block(world):
    output = world.run(
        "test",
        world.artifact(script="#!/bin/sh\nsleep 1.1; exit 2\n"),
        "--path",
        "a.txt",
        "-p",
        "codex",
    )
    assert (
        re.search(r"codex +block", output)
        and "without giving a reason" in output
        and "slow" in output
    )


@pytest.mark.parametrize(
    "reply",
    [
        {"decision": "ask", "reason": "?"},
        {"decision": "approve"},
        {"updated_input": {"command": "pwd"}},
    ],
    ids=["ask", "approve", "rewrite"],
)
def test_what_a_provider_cannot_do_is_limited_not_failed(world, reply):
    ability = reply.get("decision", "rewrite")
    folder = world.answering("hook", reply, triggers=("pre_action", "permission_request"))
    events = {info["name"]: info["events"] for info in world.json("providers")}
    for trigger in ("pre_action", "permission_request"):
        for result in world.json("test", folder, "--trigger", trigger, "--expect", ability)[
            "results"
        ]:
            event = events[result["provider"]].get(trigger)
            assert result["result"] == (
                "skipped" if not event else "passed" if ability in event["can"] else "limited"
            )


def test_help_completion_and_no_color(world):
    commands = re.findall(r"(?m)^  ([a-z]+)  ", world.run("--help"))
    assert len(commands) == 22
    helps = [world.start(command, "--help") for command in commands]
    assert all("Examples:" in process.communicate()[0] for process in helps)
    assert "_HUBBOUND_COMPLETE" in world.run("completion", "zsh")
    world.install("git-context", "bob")
    asking = {
        "_HUBBOUND_COMPLETE": "bash_complete",
        "COMP_WORDS": "hubbound uninstall g",
        "COMP_CWORD": "2",
    }
    assert world.run(env=asking) == "plain,git-context\n"

    def on_a_terminal(**env):
        ours, theirs = os.openpty()
        world.start("show", "git-context", stdout=theirs, env=env).communicate()
        return os.read(ours, 65536)

    assert b"\x1b[" in on_a_terminal() and b"\x1b[" not in on_a_terminal(NO_COLOR="1")


def test_it_says_when_no_hook_started_and_shows_errors_unmasked(world):
    folder = world.artifact(
        script='#!/bin/sh\necho "bad: $HUBBOUND_COMMAND" >&2; exit 1\n', tools=["shell"]
    )
    output = world.run("test", folder, "--path", "a.txt", "-p", "bob")
    assert "no hook matched" in output and "no case started any hook" in output
    assert "bad: my input" in world.run(
        "test", folder, "--command", "my input", "-p", "bob", status=1
    )
    assert "shell, read" in world.fails("test", folder, "--tool", "bash")

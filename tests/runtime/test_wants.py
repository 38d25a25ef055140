"""The parsed commands and the turn's changes, for the hooks that want them."""

import os

import pytest

from tests import schemas
from tests.session import Session
from tests.world import RECORDER


def test_commands_come_without_their_chains_and_wrappers(world):
    world.install(world.artifact("wanting", RECORDER, wants=["commands"]), "bob")
    expected = {
        "A=1 sudo -u x timeout 5 make 'a b' && bash -c 'ls | wc -l'": ["make a b", "ls", "wc -l"],
        "npm run build; npx tsc; uv run pytest $FILE": ["npm run build", "tsc", "pytest $FILE"],
        "for f in a b; do cat $f; done": ["cat a", "cat b"],
        "ssh host uptime": ["ssh host uptime", "uptime"],
    }
    for line, commands in expected.items():
        Session(world, "bob").shell(line)
        (event,) = world.recorded()
        assert [" ".join(command["argv"]) for command in event["commands"]] == commands
    Session(world, "bob").shell("cd sub && make")
    Session(world, "bob").write("a.txt")
    moved, written = world.recorded()
    assert moved["commands"][-1] == {"argv": ["make"], "cwd": f"{world.project}/sub"}
    assert written["commands"] == []
    schemas.validate(moved, "event")


def test_no_other_hook_gets_them(world):
    triggers = ("pre_action", "agent_stop")
    world.install(world.artifact("a", "#!/bin/sh\n", wants=["commands"]), "claude")
    world.install(world.artifact("b", RECORDER, triggers=triggers), "claude")
    assert not world.entries("claude", "prompt_submit")
    Session(world).shell("ls")
    Session(world).stop()
    assert [{"commands", "changed_paths"} & event.keys() for event in world.recorded()] == [
        set()
    ] * 2


def test_a_field_that_the_trigger_never_has_is_refused(world):
    hook = world.artifact(wants=["changed_paths"])
    assert "only for agent_stop" in world.fails("validate", hook)


@pytest.fixture
def agent(world):
    hook = world.artifact("w", RECORDER, triggers=("agent_stop",), wants=["changed_paths"])
    world.install(hook, "claude")
    for name in ("clean", "dirty", "reverted", "removed", "moved", "committed"):
        world.write(name, "old\n")
    world.write(".gitignore", "*.log\n")
    return Session(world)


def changed(agent):
    agent.stop()
    (event,) = agent.world.recorded()
    return [os.path.relpath(path, event["project_dir"]) for path in event["changed_paths"]]


def test_changes_count_from_the_last_prompt_whether_committed_or_not(world, agent):
    world.commit()
    for name in ("dirty", "reverted", "untracked", "touched", "same size"):
        world.write(name, "mine\n")
    assert changed(agent) == ["dirty", "reverted", "same size", "touched", "untracked"]
    agent.prompt()
    assert changed(agent) == []
    world.git("checkout", "reverted")
    world.git("mv", "moved", "there")
    (world.project / "removed").unlink()
    for name in ("committed", "touched", "é/new\nfile", "ignored.log"):
        world.write(name, "mine\n")
    world.write("same size", "ours\n")
    world.git("add", "committed", "dirty")
    world.git("commit", "-m", "more")
    names = ["committed", "moved", "removed", "reverted", "same size", "there", "é/new\nfile"]
    assert changed(agent) == names
    assert changed(Session(world, session_id="another")) != names
    agent.prompt()
    assert changed(agent) == []


def test_a_first_commit_and_a_repository_inside(world, agent):
    world.git("init")
    world.write("inner/a", "")
    world.commit(world.project / "inner")
    world.write("inner/a", "dirty")
    agent.prompt()
    world.write("new", "")
    world.commit()
    assert changed(agent) == ["new"]
    world.write("inner/a", "dirty again")
    assert changed(agent) == ["inner", "new"]


def test_a_project_inside_a_repository_sees_only_its_own_files(world, agent):
    world.commit(world.root)
    agent.prompt()
    world.write("dirty", "new")
    world.write("../outside", "new")
    world.write("committed", "new")
    world.git("commit", "-m", "more", "committed")
    assert changed(agent) == ["committed", "dirty"]


def test_without_git_the_files_themselves_are_compared(world, agent):
    assert "clean" in changed(agent)
    agent.prompt()
    world.write("dirty", "new\n")
    world.write("node_modules/x/a.js", "")
    (world.project / "removed").unlink()
    assert changed(agent) == ["dirty", "removed"]


def test_a_stop_hooks_reason_that_comes_back_as_a_prompt_starts_no_new_turn(world):
    rule = '[rules.it]\non = "agent_stop"\nchanged = "*.py"\nblock = "again"\nproviders = "qwen"\n'
    world.write(".hubbound/config.toml", rule)
    world.run("sync")
    world.commit()
    agent = Session(world, "qwen")
    agent.prompt()
    world.write("a.py", "")
    reason = agent.stop()
    agent.send("prompt_submit", "UserPromptSubmit", prompt=reason, submitted_prompt=reason)
    assert reason and agent.stop(stop_hook_active=True) == reason


def test_tests_before_stop_waits_for_a_change(world):
    world.run("install", "tests-before-stop", "-p", "devin", "--set", "command=exit 1")
    world.commit()
    agent = Session(world, "devin")
    agent.prompt()
    assert not agent.stop()
    world.write("a.py", "")
    assert "fails" in agent.stop()

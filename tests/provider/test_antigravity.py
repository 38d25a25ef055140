"""Antigravity, whose entry starts in the folder of its config and must always give a decision."""

import json
import shutil

import pytest

from tests.branches import worktree
from tests.provider.agents import file_of, fire, guarded_world, reason
from tests.sizes import only_in_system
from tests.teams import teammate
from tests.world import RECORDER, REPO, eventually, payload

NAME = "antigravity"


def answer(world, native, trigger="pre_action", scope="project"):
    done = fire(world, NAME, file_of(world, NAME, scope), native, trigger)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def why(world, command, scope="project", **options):
    """The reason for a denial. It is empty only if the reply is a plain "allow"."""
    return reason(world, NAME, file_of(world, NAME, scope), command, **options)


def call(world, tool, **arguments):
    native = payload(NAME, "PreToolUse-run_command", world.project)
    return native | {"toolCall": {"name": tool, "args": arguments}}


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.mark.parametrize("scope", ["project", "user"])
@pytest.mark.parametrize("on_error", ["allow", "block"])
def test_on_error_decides_whatever_part_of_the_store_is_broken(world, scope, on_error):
    world.install(world.artifact(on_error=on_error), NAME, scope=scope)
    store = world.store if scope == "project" else world.home / ".local/share/hubbound"
    whole = shutil.copytree(store, world.root / "whole")
    blocks = on_error == "block"
    assert bool(why(world, "ls", scope, env=world.without_python())) == blocks
    for name in ("run", "dispatcher", "providers/antigravity.json", "hooks/guard/hook.sh"):
        for harm in (remove, lambda path: path.write_text("if then fi\n")):
            harm(store / name)
            assert bool(why(world, "ls", scope)) == blocks, name
            shutil.copy(whole / name, store / name)


@pytest.mark.parametrize(
    "lost",
    [["."], ["run", "run-failed"], ["dispatcher", "run-failed"], ["hooks", "routes", "providers"]],
)
def test_a_call_is_allowed_when_nothing_is_left_to_say_otherwise(world, lost):
    world.install(world.artifact(), NAME)
    for name in lost:
        remove(world.store / name)
    assert why(world, "forbidden") == ""


@pytest.mark.parametrize("shell", only_in_system("bash", "zsh", "busybox"))
def test_the_fallback_works_in_each_shell(world, shell):
    (world.bin / "sh").symlink_to(shutil.which(shell))
    world.install(world.artifact(), NAME)
    assert [why(world, each) for each in ("forbidden", "ls")] == ["that is forbidden", ""]
    shutil.rmtree(world.store)
    assert why(world, "forbidden") == ""


def test_the_reply_does_not_wait_for_a_hook_in_the_background(world):
    waits = '#!/bin/sh\nuntil [ -e "$HOME/go" ]; do sleep 0.1; done\ntouch "$HOME/done"\n'
    world.install(world.artifact("waits", waits, background=True), NAME)
    assert why(world, "ls") == ""
    (world.home / "go").touch()
    assert eventually((world.home / "done").exists)


def test_a_call_that_no_hook_is_for_is_allowed(world):
    world.install(world.artifact(tools=["write"]), NAME)
    assert why(world, "forbidden") == ""
    world.install(world.artifact(), NAME)
    assert why(world, "forbidden") == "that is forbidden"
    world.run("disable", "guard")
    assert why(world, "forbidden") == ""
    assert why(world, "forbidden", env=world.without_python()) == ""


@pytest.mark.parametrize("on_error", ["allow", "block"])
def test_a_clone_without_the_code_follows_on_error_until_it_is_synced(world, on_error):
    world.git("init")
    guard = world.artifact(on_error=on_error).rename(world.project / "guard")
    world.run("install", guard, "-p", NAME, "--no-vendor")
    world.commit()
    mate = teammate(world)
    assert ("hubbound sync" in why(mate, "forbidden")) == (on_error == "block")
    mate.run("sync")
    assert why(mate, "forbidden") == "that is forbidden"


def test_an_entry_that_searches_and_finds_no_project_allows_the_call(world):
    adapter = (REPO / "adapters/antigravity.toml").read_text()
    searching = adapter.replace('root = ".."', 'root = "${START}"\nsearch_up = true')
    world.write(world.home / ".config/hubbound/adapters/antigravity.toml", searching)
    world.install(world.artifact(), NAME)
    assert why(world, "forbidden", env={"START": str(world.project)}) == "that is forbidden"
    for start in (world.home, world.root / "gone"):
        assert why(world, "forbidden", env={"START": str(start)}) == ""


def test_a_worktree_without_a_store_uses_the_main_one(world):
    world.install(world.artifact(), NAME)
    world.commit()
    other = worktree(world)
    shutil.rmtree(other.store)
    assert why(other, "forbidden") == "that is forbidden"
    assert why(other, "ls") == ""


@pytest.mark.parametrize(
    ("reply", "decision"),
    [({"decision": "approve"}, "allow"), ({"decision": "ask", "reason": "sure?"}, "deny")],
)
def test_an_approval_grants_nothing_and_a_question_blocks(world, reply, decision):
    world.install(world.answering("hook", reply), NAME)
    assert answer(world, call(world, "run_command", CommandLine="ls"))["decision"] == decision


def test_a_rewrite_arrives_in_its_own_names_and_unchanged(world):
    command = "printf '%s\\n' \"é\\\\\" *"
    world.install(world.answering("hook", {"updated_input": {"command": command}}), NAME)
    reply = answer(world, call(world, "run_command", CommandLine="ls", Cwd="/"))
    assert reply == {"decision": "allow", "overwrite": {"CommandLine": command, "Cwd": "/"}}


def test_context_is_injected_at_the_start_and_a_block_continues_the_agent(world):
    world.install(world.answering("start", {"context": "hi"}, triggers=["session_start"]), NAME)
    block = {"decision": "block", "reason": "go on"}
    world.install(world.answering("stop", block, triggers=["agent_stop"]), NAME)
    start = answer(world, payload(NAME, "SessionStart", world.project), "session_start")
    assert start == {"injectSteps": [{"systemMessage": {"systemMessage": "hi"}}]}
    stop = payload(NAME, "Stop", world.project)
    assert answer(world, stop | {"error": "out of quota"}, "agent_stop") == {}
    replies = [answer(world, stop, "agent_stop") for _ in range(4)]
    assert replies == [{"decision": "continue", "reason": "go on"}] * 3 + [{}]


def test_after_a_call_a_hook_learns_of_a_failure_and_other_steps_are_dropped(world):
    world.install(world.artifact("recorder", RECORDER, triggers=["post_action"]), NAME)
    native = payload(NAME, "PostToolUse-run_command", world.project)
    assert answer(world, native, "post_action") == {}
    assert answer(world, native | {"toolCall": None}, "post_action") == {}
    assert [event["succeeded"] for event in world.recorded()] == [False]


def test_a_call_belongs_to_the_open_folder_that_it_names(world):
    world.install(world.artifact("recorder", RECORDER), NAME, scope="user")
    first, second = str(world.project), f"{world.project}-docs"
    cases = [
        ([first, second], call(world, "view_file", AbsolutePath=f"{second}/a"), second),
        ([first, second], call(world, "run_command", CommandLine="ls", Cwd=second), second),
        ([first, second], call(world, "write_file", Path="a", Content=f"{second}/a"), first),
        ([first, second], call(world, "view_file", AbsolutePath="/etc/hosts"), first),
        ([], call(world, "run_command", CommandLine="ls", Cwd=second), second),
    ]
    for folders, native, project in cases:
        answer(world, native | {"workspacePaths": folders}, scope="user")
        assert [event["project_dir"] for event in world.recorded()] == [project], native


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    return guarded_world(tmp_path_factory.mktemp("guarded"), NAME)


PUSH = "git push --force"
CHUNKS = [{"TargetContent": "a", "ReplacementContent": text} for text in ("b", "TODO")]


@pytest.mark.parametrize(
    ("tool", "arguments", "decision"),
    [
        ("run_command", {"CommandLine": PUSH}, "deny"),
        ("run_command", {"CommandLine": "rm hooks.json", "Cwd": ".agents"}, "deny"),
        ("manage_task", {"Action": "send_input", "Input": PUSH}, "deny"),
        ("manage_task", {"Action": "list"}, "allow"),
        ("view_file", {"AbsolutePath": ".env"}, "deny"),
        ("read_file", {"Path": ".env"}, "deny"),
        ("generate_image", {"Prompt": "x", "ImagePaths": [".env"]}, "deny"),
        ("grep_search", {"SearchPath": ".", "Query": "KEY", "Includes": [".env"]}, "deny"),
        ("write_to_file", {"TargetFile": ".agents/hooks.json", "CodeContent": "{}"}, "deny"),
        ("write_to_file", {"TargetFile": ".agents/rules/a.md", "CodeContent": "a"}, "allow"),
        ("write_file", {"Path": "~/.gemini/config/hooks.json", "Content": "{}"}, "deny"),
        ("edit_file", {"Path": "a", "Target": "a", "Replacement": "TODO"}, "deny"),
        ("multi_replace_file_content", {"TargetFile": "a", "ReplacementChunks": CHUNKS}, "deny"),
        ("a_new_tool", {"TargetFile": ".env"}, "deny"),
        (
            "call_mcp_tool",
            {"ServerName": "box", "ToolName": "run_command", "Arguments": {"command": PUSH}},
            "deny",
        ),
    ],
)
def test_the_guards_and_a_rule_see_each_tool(guarded, tool, arguments, decision):
    assert answer(guarded, call(guarded, tool, **arguments))["decision"] == decision


def test_it_is_not_detected_by_the_folders_that_it_shares(world):
    world.write(".agents/skills/a/SKILL.md", "")
    world.write(world.home / ".gemini/settings.json", "{}")
    world.install(world.artifact(), "goose")
    assert NAME not in world.install(world.artifact("other"))
    (world.home / ".gemini/antigravity-cli").mkdir()
    assert NAME in world.install(world.artifact("other"))


def test_a_folder_that_is_a_link_to_a_deeper_one_is_a_fault(world):
    (world.project / "tools/agents").mkdir(parents=True)
    (world.project / ".agents").symlink_to("tools/agents")
    assert "which is a link" in world.install(world.artifact(), NAME)[NAME]["reason"]


def test_a_case_about_an_output_is_skipped(world):
    results = world.json("test", "audit-log", "-p", NAME)["results"]
    (skipped,) = [result for result in results if result["result"] != "passed"]
    assert skipped["detail"] == "PostToolUse carries no output"


@pytest.mark.parametrize("surface", ["antigravity", "antigravity-cli"])
def test_protect_paths_lets_it_write_its_plans_but_not_its_settings(guarded, surface):
    def decision(name):
        file = str(guarded.home / ".gemini" / surface / name)
        return answer(guarded, call(guarded, "write_to_file", TargetFile=file))["decision"]

    assert decision("brain/1/task.md") == "allow"
    assert decision("settings.json") == "deny"

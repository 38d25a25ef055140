"""Kiro, which goes back to work if a stop hook exits with 1, and may send no payload."""

import json
import os
import shutil
import subprocess

import pytest

from tests.provider.agents import commands, file_of, fire, guarded_world, parsed
from tests.world import RECORDER, payload

NAME = "kiro"


def send(world, name, trigger, env=None, **changes):
    native = payload(NAME, name, world.project) | changes
    return fire(world, NAME, file_of(world, NAME, "project"), native, trigger, env=env)


def test_context_is_plain_text_and_each_block_has_its_own_form(world):
    world.install(world.answering("start", {"context": "hi"}, triggers=["session_start"]), NAME)
    block = {"decision": "block", "reason": "no"}
    world.install(world.answering("no", block, triggers=["prompt_submit", "agent_stop"]), NAME)
    assert send(world, "SessionStart", "session_start").stdout == "hi\n"
    prompt = send(world, "UserPromptSubmit", "prompt_submit")
    assert (prompt.returncode, prompt.stdout, prompt.stderr) == (2, "", "no\n")
    stop = send(world, "Stop", "agent_stop")
    assert (stop.returncode, json.loads(stop.stdout)) == (0, block)


@pytest.mark.parametrize("name", ["hooks/stop/hook.sh", "dispatcher", "run"])
def test_no_crash_at_a_stop_continues_the_agent(world, name):
    hook = world.artifact("stop", "#!/bin/sh\n", triggers=["agent_stop"], on_error="block")
    world.install(hook, NAME)
    (world.store / name).write_text("#!/bin/sh\necho crashed >&2\nexit 1\n")
    done = send(world, "Stop", "agent_stop")
    assert (done.returncode, done.stdout) == (0, "") and done.stderr
    shutil.rmtree(world.store)
    done = send(world, "Stop", "agent_stop")
    assert (done.returncode, done.stdout) == (0, "") and "HubBound is missing" in done.stderr


@pytest.mark.parametrize(
    ("text", "is_closed"), [("", True), ("", False), ('{"prompt": ""}', False)]
)
def test_the_editors_prompt_arrives_whatever_becomes_of_stdin(world, text, is_closed):
    world.install(world.artifact("recorder", RECORDER, triggers=["prompt_submit"]), NAME)
    (command,) = commands(parsed(file_of(world, NAME, "project")))
    theirs, ours = os.pipe()
    with open(theirs, "rb") as stdin, open(ours, "wb", buffering=0) as pipe:
        pipe.write(text.encode())
        if is_closed:
            pipe.close()
        env = world.env | {"USER_PROMPT": "hello"}
        subprocess.run(command, shell=True, stdin=stdin, cwd=world.project, env=env, timeout=30)
    (event,) = world.recorded()
    assert (event["prompt"], event["cwd"]) == ("hello", str(world.project))


def test_a_guard_blocks_a_call_that_it_is_told_nothing_of(world):
    world.install(world.artifact(), NAME)
    (command,) = commands(parsed(file_of(world, NAME, "project")))
    assert "names no tool" in world.execute(command, NAME, b"").reason


def test_a_hook_learns_how_a_command_ended(world):
    world.install(world.artifact("recorder", RECORDER, triggers=["post_action"]), NAME)
    for response in ("Output:\nExit Code: 1\n\nExit Code: 0", "Output:\n\nExit Code: 3"):
        send(world, "PostToolUse-execute_bash", "post_action", tool_response=response)
    assert [event["exit_code"] for event in world.recorded()] == [0, 3]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    return guarded_world(tmp_path_factory.mktemp("guarded"), NAME)


PUSH = "git push --force"
OURS = ".kiro/hooks/hubbound.json"


@pytest.mark.parametrize(
    ("tool", "arguments", "status"),
    [
        ("execute_bash", {"command": PUSH, "cwd": None}, 2),
        ("execute_pwsh", {"command": f"Remove-Item {OURS}"}, 2),
        ("control_bash_process", {"action": "start", "command": PUSH}, 2),
        ("control_bash_process", {"action": "stop", "terminalId": "1"}, 0),
        ("createHook", {"id": "a", "actionType": "command", "command": PUSH}, 2),
        ("read_file", {"path": ".env"}, 2),
        ("read_files", {"paths": ["a", ".env"]}, 2),
        ("grep_search", {"query": "KEY", "includePattern": ".env"}, 2),
        ("fs_write", {"path": OURS, "text": "{}"}, 2),
        ("fs_write", {"path": ".kiro/specs/a/tasks.md", "text": "a"}, 0),
        ("fs_append", {"path": "a", "text": "TODO"}, 2),
        ("str_replace", {"path": "a", "oldStr": "a", "newStr": "TODO"}, 2),
        ("delete_file", {"targetFile": OURS, "explanation": "tidy"}, 2),
        ("smart_relocate", {"sourcePath": OURS, "destinationPath": "a"}, 2),
        ("smart_relocate", {"sourcePath": "a", "destinationPath": OURS}, 2),
        ("todo_list", {"command": "create", "modified_files": [".env"]}, 0),
        # These are the names of CLI 2, which the vendor's text still has in places.
        ("shell", {"command": PUSH}, 2),
        ("fs_read", {"operations": [{"mode": "Line", "path": ".env"}]}, 2),
        ("@box/run", {"command": PUSH}, 2),
    ],
)
def test_the_guards_and_a_rule_see_each_tool(guarded, tool, arguments, status):
    call = {"tool_name": tool, "tool_input": arguments}
    done = send(guarded, "PreToolUse-execute_bash", "pre_action", **call)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr

"""What only one agent records. `tests/agents/test_replay.py` has what the real programs show."""

import hashlib
import json
import sys

from tests.transcripts.past import Past, append
from tests.transcripts.writers import write_lines, write_rows
from tests.world import RECORDER, World

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def item(**payload):
    return {"type": "response_item", "payload": payload}


def function_call(name, **arguments):
    return item(type="function_call", name=name, call_id="call_1", arguments=json.dumps(arguments))


def test_claude_subagents_follow_their_session_in_both_layouts(tmp_path):
    past = Past(tmp_path, "claude")
    main = past.session("main")
    past.session("next", name="two")
    for name, place in {"new": "one/subagents/agent-a.jsonl", "old": "agent-b.jsonl"}.items():
        own = past.session(name, name="sub")
        (main.parent / place).parent.mkdir(parents=True, exist_ok=True)
        (main.parent / place).write_text(own.read_text().replace('"sub"', '"one"'))
        own.unlink()
    assert past.commands() == ["main", "new", "old", "next"]
    assert [call.payload.get("agent_id") for call in past.calls()] == [None, "a", "b", None]
    assert {event["transcript_path"] for event in past.events()[:3]} == {str(main)}


def test_codex_shells_of_every_version_become_bash(tmp_path):
    past = Past(tmp_path, "codex")
    append(
        past.session(),
        function_call("shell", command=["bash", "-lc", "ls -a"], workdir="sub"),
        function_call("shell_command", command="ls -l"),
        item(type="local_shell_call", action={"command": ["ls"], "working_directory": "/"}),
        function_call("write_stdin", chars="ls"),
    )
    assert past.commands() == ["bash -lc 'ls -a'", "ls -l", "ls"]
    assert [each["cwd"] for each in past.events()] == [
        f"{past.project}/sub",
        str(past.project),
        "/",
    ]


def test_codex_archives_and_compresses(tmp_path):
    past = Past(tmp_path, "codex")
    path = past.session("one")
    packed = past.home / f".codex/archived_sessions/{path.name}.zst"
    packed.parent.mkdir()
    packed.write_bytes(zstd.compress(path.read_bytes()))
    assert past.commands() == ["one"]
    path.unlink()
    assert past.commands() == ["one"]
    packed.write_text("secret")
    assert list(past.found()) == [(packed, "it cannot be decompressed")]


def test_an_older_codex_copies_a_forks_turns_under_new_times(tmp_path):
    past = Past(tmp_path, "codex")
    for name, turns in {"one": "a", "fork": "ab"}.items():
        path = past.session(name=name)
        for turn in turns:
            context = {"type": "turn_context", "payload": {"turn_id": turn}}
            append(path, context, *[function_call("exec_command", cmd="ls")] * 2)
    assert [call.session for call in past.calls()] == ["one", "one", "fork", "fork"]


def test_the_calls_of_a_script_that_codex_did_not_record_are_said_to_be_missing(tmp_path):
    past = Past(tmp_path, "codex")
    script = {"name": "exec", "input": 'await tools.exec_command({cmd: "rm " + name})'}
    path = past.session(script)
    assert "did not record them" in past.unread()[0].cause
    error = {"text": "Script error:\nCommand blocked by PreToolUse hook: no"}
    append(path, item(type="custom_tool_call_output", output=[error]))
    assert "did not record that call" in past.unread()[0].cause and past.calls() == []


def test_an_older_gemini_names_a_subfolder_only_by_its_hash(tmp_path):
    past = Past(tmp_path, "gemini")
    (past.project / "a/b").mkdir(parents=True)
    for folder in (past.project / "a/b", past.root):
        call = {"id": "1", "name": "run_shell_command", "args": {"command": folder.name}}
        session = {"sessionId": folder.name, "messages": [{"type": "gemini", "toolCalls": [call]}]}
        name = hashlib.sha256(bytes(folder)).hexdigest()
        write_lines(past.home / f".gemini/tmp/{name}/chats/session-1.json", [session])
    assert [event["cwd"] for event in past.events()] == [f"{past.project}/a/b"]


def test_gemini_may_name_a_project_only_in_its_list(tmp_path):
    past = Past(tmp_path, "gemini")
    own = past.session("one").parent.parent
    (own / ".project_root").unlink()
    write_lines(past.home / ".gemini/projects.json", [{"projects": {str(past.project): own.name}}])
    assert past.commands() == ["one"]


def test_bob_names_its_folder_elsewhere_and_keeps_a_subagent_inside_a_result(tmp_path):
    past = Past(tmp_path, "bob")
    path = past.session(folder="/other", name="other")

    def asking(command, time):
        call = {"id": "1", **past.shell(command)}
        return {"role": "assistant", "toolCalls": [call], "_meta": {"timestamp": time}}

    tasks = [
        {"id": "url", "project_id": past.project.as_uri().replace("///", "/")},
        {"id": "env", "env": {"workspace": str(past.project)}},
        {"id": "child", "parent_id": "url"},
    ]
    result = {"role": "tool", "_meta": {"timestamp": 3}, "messages": [asking("inner", 2)]}
    messages = [
        ("url", asking("last", 4)),
        ("url", result),
        ("url", asking("first", 1)),
        ("child", asking("inner", 2)),
        ("child", asking("child", 5)),
        ("env", asking("env", 6)),
    ]
    write_rows(path, "tasks", [{"directory": "", **task} for task in tasks])
    write_rows(path, "messages", [{"task_id": task, "data": data} for task, data in messages])
    assert past.commands() == ["first", "inner", "last", "child", "env"]
    assert [event["session_id"] for event in past.events()] == ["url"] * 4 + ["env"]


def test_devin_repeats_messages_in_its_trees_and_marks_a_rejected_call(tmp_path):
    past = Past(tmp_path, "devin")
    one, two = ({"tool_calls": [{"id": "1", **past.shell(word)}]} for word in ("one", "two"))
    rejected = {"role": "tool", "tool_call_id": "1", "content": "Tool execution was rejected: no"}
    done = {**rejected, "content": "done"}
    messages = [one, rejected, one, rejected, two, done]
    rows = [{"session_id": "one", "chat_message": message} for message in messages]
    write_rows(past.session(), "message_nodes", rows)
    assert past.commands() == ["one", "two"]
    assert [call.was_stopped for call in past.calls()] == [True, False]


def xbot_rows(tenant, *steps):
    """Each step is a tool, its argument and its result."""
    for tool, argument, result in steps:
        arguments = json.dumps({"path" if tool == "Cd" else "command": argument})
        call = {"id": "1", "name": tool, "arguments": arguments}
        yield {"tenant_id": tenant, "role": "assistant", "tool_calls": [call]}
        yield {"tenant_id": tenant, "tool_call_id": "1", "tool_name": tool, "content": result}


def test_the_dispatcher_finds_the_folder_of_each_xbot_call_without_its_database(tmp_path):
    world = World(tmp_path)
    project, sub = str(world.project), str(world.write("sub/file", "").parent)
    world.git("init")
    enter = ("Cd", "sub", f"Changed directory to {sub}\n\nmore")
    chats = {
        ("cli", f"{project}:name", sub): [
            ("Cd", "sub", 'Error: pre-tool hook blocked "Cd": no'),
            ("Shell", "stayed", ""),
            enter,
            ("cron_fired", "", ""),
            ("Shell", "moved", ""),
        ],
        ("agent", f"cli:{project}:name/role:1", ""): [("Shell", "subagent", "")],
        ("web", "chat", sub): [("Shell", "web", "")],
        ("web", "nowhere", ""): [("Shell", "nowhere", "")],
        ("cli", str(world.root), sub): [("Shell", "outside", ""), enter, ("Shell", "entered", "")],
    }
    path = world.home / ".xbot/xbot.db"
    for tenant, ((channel, chat, cwd), steps) in enumerate(chats.items()):
        row = {"id": tenant, "channel": channel, "chat_id": chat, "cwd": cwd}
        write_rows(path, "tenants", [row])
        write_rows(path, "session_messages", xbot_rows(tenant, *steps))

    report = world.json("replay", world.artifact("seer", RECORDER, tools=["shell"]), "-pxbot")
    events = {event["tool_input"]["command"]: event for event in world.recorded()}
    assert {command: event["cwd"] for command, event in events.items()} == {
        "stayed": project,
        "moved": sub,
        "subagent": project,
        "web": sub,
        "entered": sub,
    }
    assert events["moved"]["session_id"] == f"{project}:name"
    assert (report["sessions"], report["calls"]) == (3, 7)

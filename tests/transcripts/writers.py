"""Write the least that each agent's transcript must hold, into a scratch home.

Each writer takes the home, the session's folder and its calls, and returns the file. A call is
`{"name": ..., "arguments": ...}` as the model made it. It may also have an `id`, a `time` in
seconds, a `cwd` if the agent records one for each call, and the `uuid` of its record. A copy of a
call has the same `id`, `time` and `uuid`.
"""

import json
import re
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from uuid import uuid4


def shell(agent, command, **more):
    """A shell call in an agent's own words."""
    name = {
        "claude": "Bash",
        "codex": "exec_command",
        "gemini": "run_shell_command",
        "qwen": "run_shell_command",
        "xbot": "Shell",
        "bob": "execute_command",
        "devin": "exec",
    }.get(agent, "bash")
    return {"name": name, "arguments": {"cmd" if agent == "codex" else "command": command}, **more}


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def _filled(calls, folder):
    for number, call in enumerate(calls, 1):
        usual = {"id": f"call_{number}", "time": time.time(), "cwd": str(folder)}
        yield {**usual, "uuid": str(uuid4()), **call}


def _date(call):
    return datetime.fromtimestamp(call["time"], UTC).isoformat()


def _slug(folder):
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder))


def claude(home, folder, calls, session="one"):
    def records():
        yield {"type": "user", "sessionId": session, "cwd": str(folder)}
        for call in _filled(calls, folder):
            use = {"id": call["id"], "name": call["name"], "input": call["arguments"]}
            yield {
                "type": "assistant",
                "uuid": call["uuid"],
                "sessionId": session,
                "cwd": call["cwd"],
                "timestamp": _date(call),
                "message": {"content": [{"type": "tool_use", **use}]},
            }

    return write_lines(home / f".claude/projects/{_slug(folder)}/{session}.jsonl", records())


def codex(home, folder, calls, session="one"):
    def records():
        yield {"type": "session_meta", "payload": {"id": session, "cwd": str(folder)}}
        for call in _filled(calls, folder):
            yield {"type": "turn_context", "payload": {"cwd": call["cwd"]}}
            item = {"id": call["uuid"], "call_id": call["id"], "name": call["name"]}
            if "input" in call:
                item |= {"type": "custom_tool_call", "input": call["input"]}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(call["arguments"])}
            yield {"type": "response_item", "timestamp": _date(call), "payload": item}

    return write_lines(home / f".codex/sessions/2026/01/02/rollout-0-{session}.jsonl", records())


def gemini(home, folder, calls, session="one"):
    def records():
        yield {"sessionId": session}
        for call in _filled(calls, folder):
            use = {"id": call["id"], "name": call["name"], "args": call["arguments"]}
            message = {"id": call["uuid"], "type": "gemini", "timestamp": _date(call)}
            for status in ("scheduled", "success"):
                yield {**message, "toolCalls": [{**use, "status": status}]}

    own = home / ".gemini/tmp" / _slug(folder)
    path = write_lines(own / f"chats/session-0-{session}.jsonl", records())
    (own / ".project_root").write_text(str(folder), encoding="utf-8")
    return path


def copilot(home, folder, calls, session="one"):
    def records():
        yield {"type": "session.start", "data": {"context": {"cwd": str(folder)}}}
        for call in _filled(calls, folder):
            if call["cwd"] != str(folder):
                yield {"type": "session.context_changed", "data": {"cwd": call["cwd"]}}
            use = {"toolName": call["name"], "arguments": call["arguments"]}
            yield {
                "type": "tool.execution_start",
                "id": call["uuid"],
                "timestamp": _date(call),
                "data": {"toolCallId": call["id"], **use},
            }

    return write_lines(home / f".copilot/session-state/{session}/events.jsonl", records())


def qwen(home, folder, calls, session="one"):
    def records():
        yield {"type": "user", "cwd": str(folder)}
        for call in _filled(calls, folder):
            use = {"id": call["id"], "name": call["name"], "args": call["arguments"]}
            line = {"type": "assistant", "uuid": call["uuid"], "cwd": call["cwd"]}
            yield {**line, "timestamp": _date(call), "message": {"parts": [{"functionCall": use}]}}

    return write_lines(home / f".qwen/projects/{_slug(folder)}/chats/{session}.jsonl", records())


def pi(home, folder, calls, session="one"):
    def records():
        yield {"type": "session", "id": session, "cwd": str(folder)}
        for call in _filled(calls, folder):
            message = {"role": "assistant", "content": [{"type": "toolCall", **_use(call)}]}
            line = {"type": "message", "id": call["uuid"], "timestamp": _date(call)}
            yield {**line, "message": message}

    return write_lines(home / f".pi/agent/sessions/-{_slug(folder)}--/0_{session}.jsonl", records())


def _use(call):
    return {key: call[key] for key in ("id", "name", "arguments")}


def write_rows(path, table, rows):
    """Add rows to a table, which gains any column that it lacks. A list or a dict becomes JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({_COLUMNS[table]})")
        columns = {column[1] for column in database.execute(f"PRAGMA table_info({table})")}
        for row in rows:
            for column in row.keys() - columns:
                database.execute(f"ALTER TABLE {table} ADD {column}")
                columns.add(column)
            values = [json.dumps(v) if isinstance(v, list | dict) else v for v in row.values()]
            marks = ", ".join("?" * len(row))
            database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", values)
    return path


_COLUMNS = {
    "session": "id, directory",
    "part": "session_id, data",
    "tenants": "id, channel, chat_id, cwd",
    "session_messages": "tenant_id, role, content, tool_calls",
    "tasks": "id, directory",
    "messages": "task_id, data",
    "sessions": "id, working_directory",
    "message_nodes": "session_id, chat_message",
}


def opencode(home, folder, calls, session="one"):
    def rows():
        for call in _filled(calls, folder):
            state = {"input": call["arguments"], "time": {"start": call["time"] * 1000}}
            part = {"type": "tool", "tool": call["name"], "callID": call["id"], "state": state}
            yield {"session_id": session, "data": part}

    path = home / ".local/share/opencode/opencode.db"
    write_rows(path, "session", [{"id": session, "directory": str(folder)}])
    return write_rows(path, "part", rows())


def xbot(home, folder, calls, session="one"):
    def rows():
        for call in _filled(calls, folder):
            use = {**_use(call), "arguments": json.dumps(call["arguments"])}
            row = {"tenant_id": session, "role": "assistant", "content": ""}
            yield {**row, "tool_calls": [use], "created_at": _date(call)}

    path = home / ".xbot/xbot.db"
    tenant = {"id": session, "channel": "cli", "chat_id": f"{folder}:{session}", "cwd": ""}
    write_rows(path, "tenants", [tenant])
    return write_rows(path, "session_messages", rows())


def bob(home, folder, calls, session="one"):
    def rows():
        for call in _filled(calls, folder):
            data = {"id": call["uuid"], "role": "assistant", "toolCalls": [_use(call)]}
            yield {"task_id": session, "data": data | {"_meta": {"timestamp": call["time"] * 1000}}}

    path = home / ".bob/db/bob.db"
    write_rows(path, "tasks", [{"id": session, "directory": str(folder)}])
    return write_rows(path, "messages", rows())


def devin(home, folder, calls, session="one"):
    def rows():
        for call in _filled(calls, folder):
            message = {"message_id": call["uuid"], "role": "assistant", "tool_calls": [_use(call)]}
            message["metadata"] = {"created_at": _date(call)}
            yield {"session_id": session, "chat_message": message}

    path = home / ".local/share/devin/cli/sessions.db"
    write_rows(path, "sessions", [{"id": session, "working_directory": str(folder)}])
    return write_rows(path, "message_nodes", rows())


IN_FILES = {each.__name__: each for each in (claude, codex, gemini, copilot, qwen, pi)}
IN_DATABASES = {each.__name__: each for each in (opencode, xbot, bob, devin)}
WRITERS = IN_FILES | IN_DATABASES

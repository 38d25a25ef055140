"""Write the least that each agent's transcript must hold, into a scratch home.

Each writer takes the home, the session's folder and its calls, and returns the file. A call is
`{"name": ..., "arguments": ...}` as the model made it. It may also have an `id`, a `time` in
seconds, and a `cwd` if the agent records one for each call.
"""

import json
import re
import time
from datetime import UTC, datetime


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
        yield {"id": f"call_{number}", "time": time.time(), "cwd": str(folder), **call}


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
                "sessionId": session,
                "cwd": call["cwd"],
                "timestamp": _date(call),
                "message": {"content": [{"type": "tool_use", **use}]},
            }

    return write_lines(home / f".claude/projects/{_slug(folder)}/{session}.jsonl", records())


WRITERS = {"claude": claude}

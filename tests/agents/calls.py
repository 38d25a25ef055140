"""Tool calls in each agent's own vocabulary."""

import shlex
from typing import Any

Json = dict[str, Any]
PROMPT = "HARNESS-MAIN-TASK: follow the script."
SUBAGENT_PROMPT = "HARNESS-SUB-TASK: reply and stop."


def call(name: str, /, **arguments: Any) -> Json:
    return {"name": name, "arguments": arguments}


def shell(agent: str, command: str) -> Json:
    return {
        "claude": call("Bash", command=command, description="scripted"),
        "codex": call("exec_command", cmd=command),
        "gemini": call("run_shell_command", command=command, description="scripted"),
        "copilot": call("bash", command=command, description="scripted"),
        "qwen": call("run_shell_command", command=command, is_background=False),
    }[agent]


def write(agent: str, path: str, line: str) -> Json:
    return {
        "claude": call("Write", file_path=path, content=line + "\n"),
        "codex": _patch(f"*** Add File: {path}\n+{line}"),
        "gemini": call("write_file", file_path=path, content=line + "\n"),
        "copilot": call("create", path=path, file_text=line + "\n"),
        "qwen": call("write_file", file_path=path, content=line + "\n"),
    }[agent]


def read(agent: str, path: str) -> Json:
    return {
        "claude": call("Read", file_path=path),
        "codex": shell("codex", f"cat {shlex.quote(path)}"),  # it has no read tool
        "gemini": call("read_file", file_path=path),
        "copilot": call("view", path=path),
        "qwen": call("read_file", file_path=path),
    }[agent]


def edit(agent: str, path: str, old: str, new: str) -> Json:
    strings = {"file_path": path, "old_string": old, "new_string": new}
    return {
        "claude": call("Edit", **strings),
        "codex": _patch(f"*** Update File: {path}\n@@\n-{old}\n+{new}"),
        "gemini": call("replace", instruction="scripted", **strings),
        "copilot": call("edit", path=path, old_str=old, new_str=new),
        "qwen": call("edit", **strings),
    }[agent]


def subagent(agent: str) -> Json:
    """Codex does not wait for its subagent: follow this step with a short sleep."""
    task = {"description": "scripted", "prompt": SUBAGENT_PROMPT}
    wait = {"subagent_type": "general-purpose", "run_in_background": False}
    return {
        "claude": call("Agent", **task, **wait),
        "codex": {**call("spawn_agent", message=SUBAGENT_PROMPT), "namespace": "multi_agent_v1"},
        "gemini": call("invoke_agent", agent_name="generalist", prompt=SUBAGENT_PROMPT),
        "copilot": call("task", name="sub", agent_type="general-purpose", mode="sync", **task),
        "qwen": call("agent", **task, **wait),
    }[agent]


def _patch(body: str) -> Json:
    return {"name": "apply_patch", "input": f"*** Begin Patch\n{body}\n*** End Patch\n"}

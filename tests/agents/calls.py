"""Tool calls in each agent's own vocabulary."""

import shlex
from typing import Any

Json = dict[str, Any]
PROMPT = "HARNESS-MAIN-TASK: follow the script."
SUBAGENT_PROMPT = "HARNESS-SUB-TASK: reply and stop."
_DROID_RISK = {"riskLevel": "low", "riskLevelReason": "scripted"}


def call(name: str, /, **arguments: Any) -> Json:
    return {"name": name, "arguments": arguments}


def shell(agent: str, command: str) -> Json:
    return {
        "claude": call("Bash", command=command, description="scripted"),
        "codex": call("exec_command", cmd=command),
        "gemini": call("run_shell_command", command=command, description="scripted"),
        "copilot": call("bash", command=command, description="scripted"),
        "qwen": call("run_shell_command", command=command, is_background=False),
        "cline": call("run_commands", commands=[command]),
        "droid": call("Execute", command=command, summary="scripted", **_DROID_RISK),
        "goose": call("shell", command=command),
        "grok": call("run_terminal_command", command=command, description="scripted"),
        "hermes": call("terminal", command=command),
        "kilo": call("bash", command=command, description="scripted"),
        "kimi": call("Bash", command=command),
        "opencode": call("bash", command=command, description="scripted"),
        "openhands": call("terminal", command=command, security_risk="LOW"),
        "pi": call("bash", command=command),
        "vibe": call("bash", command=command),
    }[agent]


def write(agent: str, path: str, line: str) -> Json:
    return {
        "claude": call("Write", file_path=path, content=line + "\n"),
        "codex": _patch(f"*** Add File: {path}\n+{line}"),
        "gemini": call("write_file", file_path=path, content=line + "\n"),
        "copilot": call("create", path=path, file_text=line + "\n"),
        "qwen": call("write_file", file_path=path, content=line + "\n"),
        "cline": call("editor", path=path, new_text=line + "\n"),
        "droid": call("Create", file_path=path, content=line + "\n"),
        "goose": call("write", path=path, content=line + "\n"),
        "grok": call("write", file_path=path, content=line + "\n"),
        "hermes": call("write_file", path=path, content=line + "\n"),
        "kilo": call("write", filePath=path, content=line + "\n"),
        "kimi": call("Write", path=path, content=line + "\n"),
        "opencode": call("write", filePath=path, content=line + "\n"),
        "openhands": _file_editor("create", path, file_text=line + "\n"),
        "pi": call("write", path=path, content=line + "\n"),
        "vibe": call("write_file", path=path, content=line + "\n"),
    }[agent]


def read(agent: str, path: str) -> Json:
    return {
        "claude": call("Read", file_path=path),
        "codex": shell("codex", f"cat {shlex.quote(path)}"),  # it has no read tool
        "gemini": call("read_file", file_path=path),
        "copilot": call("view", path=path),
        "qwen": call("read_file", file_path=path),
        "cline": call("read_files", files=[{"path": path}]),
        "droid": call("Read", file_path=path),
        "goose": shell("goose", f"cat {shlex.quote(path)}"),  # nor has this
        "grok": call("read_file", target_file=path),
        "hermes": call("read_file", path=path),
        "kilo": call("read", filePath=path),
        "kimi": call("Read", path=path),
        "opencode": call("read", filePath=path),
        "openhands": _file_editor("view", path),
        "pi": call("read", path=path),
        "vibe": call("read_file", path=path),
    }[agent]


def edit(agent: str, path: str, old: str, new: str) -> Json:
    strings = {"file_path": path, "old_string": old, "new_string": new}
    return {
        "claude": call("Edit", **strings),
        "codex": _patch(f"*** Update File: {path}\n@@\n-{old}\n+{new}"),
        "gemini": call("replace", instruction="scripted", **strings),
        "copilot": call("edit", path=path, old_str=old, new_str=new),
        "qwen": call("edit", **strings),
        "cline": call("editor", path=path, old_text=old, new_text=new),
        "droid": call("Edit", file_path=path, old_str=old, new_str=new),
        "goose": call("edit", path=path, before=old, after=new),
        "grok": call("search_replace", **strings),
        "hermes": call("patch", mode="replace", path=path, old_string=old, new_string=new),
        "kilo": call("edit", filePath=path, oldString=old, newString=new),
        "kimi": call("Edit", path=path, old_string=old, new_string=new),
        "opencode": call("edit", filePath=path, oldString=old, newString=new),
        "openhands": _file_editor("str_replace", path, old_str=old, new_str=new),
        "pi": call("edit", path=path, edits=[{"oldText": old, "newText": new}]),
        "vibe": call("edit", **strings),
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
        "cline": call("spawn_agent", systemPrompt="scripted", task=SUBAGENT_PROMPT),
        "goose": call("delegate", instructions=SUBAGENT_PROMPT),
        "grok": call("spawn_subagent", **task, background=False),
        "kilo": call("task", **task, subagent_type="general"),
        "kimi": call("Agent", **task, run_in_background=False),
        "opencode": call("task", **task, subagent_type="general"),
    }[agent]


def by_subagent(step: Json) -> Json:
    """A step that the model keeps until a subagent asks."""
    return {"by_subagent": step}


def _file_editor(command: str, path: str, **arguments: str) -> Json:
    return call("file_editor", command=command, path=path, security_risk="LOW", **arguments)


def _patch(body: str) -> Json:
    return {"name": "apply_patch", "input": f"*** Begin Patch\n{body}\n*** End Patch\n"}

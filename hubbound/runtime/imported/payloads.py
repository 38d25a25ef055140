"""The payload that a script's own agent would send it for an event."""

from __future__ import annotations

import os
import time

from .. import fastjson
from ..event.fields import lookup
from ..paths import absolute, is_absolute
from . import claude
from .dialects import CURSOR_EVENTS, DIALECTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json
    from .dialects import Dialect

_EDITS = ("MultiEdit", "NotebookEdit")
_MAX_CONTENT = 16 * 1024 * 1024


def is_at_home(hook: Json, event: Json) -> bool:
    """Whether the event comes from the agent that the hook was written for."""
    if hook["protocol"] == "claude":
        return claude.is_claudes(event)
    return bool(hook["protocol"] == event["provider"])


def other_name(hook: Json) -> str:
    """The hook's event, if its agent has two for the trigger and HubBound is under the other."""
    name: str = hook["exact"].get("event", "")
    return "" if name == DIALECTS[hook["protocol"]].event(hook["trigger"]) else name


def payloads(hook: Json, event: Json, table: Json) -> list[Json]:
    """One payload, or one for each file of a patch."""
    protocol = hook["protocol"]
    if is_at_home(hook, event):
        usual = [event["native"]]
    else:
        usual = [_in_dialect(protocol, each, event) for each in claude.translated(event, table)]
    name = other_name(hook)
    if protocol == "bob":
        return [_with_documented_names(payload, event) for payload in usual]
    if protocol == "copilot" and name:
        return [_in_pascal_case(payload, name) for payload in usual]
    if protocol == "cursor" and name in CURSOR_EVENTS:
        is_deletion = usual[0].get("tool_name") == "Delete"
        if event["tool_kind"] != CURSOR_EVENTS[name][1] or is_deletion:
            return []
        return [_for_one_tool(payload, name, event) for payload in usual]
    return usual


def _in_dialect(protocol: str, claudes: Json, event: Json) -> Json:
    dialect = DIALECTS[protocol]
    payload = {**claudes, "hook_event_name": dialect.event(event["trigger"])}
    if "tool_name" in payload:
        payload["tool_name"] = own_tool(dialect, claudes["tool_name"])
        arguments = claudes["tool_input"]
        if not claudes["tool_name"].startswith("mcp__"):
            arguments = {dialect.fields.get(key, key): value for key, value in arguments.items()}
        payload["tool_input"] = arguments
    if protocol in _SHAPES:
        return _SHAPES[protocol](payload, event)
    return payload


def own_tool(dialect: Dialect, name: str) -> str:
    """An agent's name for one of Claude Code's tools."""
    if name.startswith("mcp__"):
        server, _, tool = name[len("mcp__") :].partition("__")
        return dialect.mcp.format(server=server, tool=tool)
    if name in _EDITS and dialect is not DIALECTS["claude"]:
        name = "Edit"
    return dialect.tools.get(name, name)


def _renamed(payload: Json, **names: str) -> Json:
    """With other names for some keys. An empty name drops the key."""
    renamed = {names.get(key, key): value for key, value in payload.items()}
    renamed.pop("", None)
    return renamed


def _now(seconds: float | None = None) -> str:
    seconds = seconds or time.time()
    return (
        time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
        + f".{int(seconds * 1000) % 1000:03}Z"
    )


def _codex(payload: Json, event: Json) -> Json:
    if payload.get("tool_name") == "apply_patch":
        payload["tool_input"] = {"command": as_patch(payload["tool_input"])}
    if "tool_output" in event:
        payload["tool_response"] = event["tool_output"]
    return payload


def as_patch(arguments: Json) -> str:
    """A write or an edit, as the text that Codex's apply_patch takes."""
    path = arguments.get("file_path", "")
    lines = [f"*** Add File: {path}"]
    if "old_string" in arguments:
        lines = [f"*** Update File: {path}", "@@"]
        lines += [f"-{line}" for line in str(arguments["old_string"]).splitlines()]
    new = arguments.get("new_string", arguments.get("content", ""))
    lines += [f"+{line}" for line in str(new).splitlines()]
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def _qwen(payload: Json, event: Json) -> Json:
    if "tool_output" in event:
        output = event["tool_output"]
        payload["tool_response"] = {"llmContent": output, "returnDisplay": output}
    return {**payload, "timestamp": _now()}


def _gemini(payload: Json, event: Json) -> Json:
    if payload.get("notification_type") == "permission_prompt":
        payload["notification_type"] = "ToolPermission"
    return _renamed(_qwen(payload, event), last_assistant_message="prompt_response")


def _copilot(payload: Json, event: Json) -> Json:
    payload = _renamed(
        payload,
        session_id="sessionId",
        tool_name="toolName",
        tool_input="toolInput" if event["trigger"] == "permission_request" else "toolArgs",
        agent_type="agentName",
        last_assistant_message="response",
        transcript_path="",
        hook_event_name="",
        permission_mode="",
        tool_response="",
        tool_use_id="",
    )
    payload["timestamp"] = int(time.time() * 1000)
    if "tool_output" in event:
        payload["toolResult"] = {"resultType": "success", "textResultForLlm": event["tool_output"]}
    if payload.get("source") == "startup":
        payload["source"] = "new"
    if event["trigger"] == "agent_error":
        payload["error"] = {"message": event["error"], "name": "Error"}
    return payload


def _cursor(payload: Json, event: Json) -> Json:
    payload = _renamed(payload, error="error_message", agent_type="subagent_type", tool_response="")
    payload.update(conversation_id=event["session_id"], workspace_roots=[event["project_dir"]])
    if "tool_output" in event:
        result = {"output": event["tool_output"]}
        if event["tool_kind"] == "shell":
            result = {"stdout": event["tool_output"], "stderr": ""}
        payload["tool_output"] = fastjson.dumps(result)
    if "new_string" in payload.get("tool_input", ()):
        payload["tool_input"].setdefault("content", payload["tool_input"]["new_string"])
    if "stop_hook_active" in payload:
        payload.update(status="completed", loop_count=int(payload.pop("stop_hook_active")))
    return payload


def _bob(payload: Json, event: Json) -> Json:
    if "tool_output" in event:
        payload["tool_response"] = event["tool_output"]
    return payload


def _devin(payload: Json, event: Json) -> Json:
    if "tool_output" in event:
        payload["tool_response"] = {"success": True, "output": event["tool_output"], "error": None}
    return _renamed(payload, compact_summary="summary")


def _xbot(payload: Json, event: Json) -> Json:
    error = "error_message" if event["trigger"] == "agent_error" else "tool_error"
    payload = _renamed(payload, error=error, last_assistant_message="content", tool_response="")
    if "tool_output" in event:
        payload["tool_output"] = event["tool_output"]
    return {**payload, "chat_id": event["session_id"], "channel": "cli", "timestamp": _now()}


_SHAPES = {
    shape.__name__[1:]: shape
    for shape in (_codex, _qwen, _gemini, _copilot, _cursor, _bob, _devin, _xbot)
}


def _with_documented_names(payload: Json, event: Json) -> Json:
    """Bob's manual and its samples use other keys than Bob sends, and paths within the project."""
    documented = {"hook_event_name": "event", "tool_name": "tool", "tool_input": "input"}
    documented["tool_response"] = "output"
    both = dict(payload)
    for sent, written in documented.items():
        if sent in payload:
            both.setdefault(written, payload[sent])
        elif written in payload:
            both[sent] = payload[written]
    path = lookup(both, "input.path")
    if isinstance(path, str) and is_absolute(path):
        inside = event["project_dir"] + "/"
        if absolute(path, "/").startswith(inside):
            both["input"] = {**both["input"], "path": absolute(path, "/")[len(inside) :]}
    return both


def _in_pascal_case(payload: Json, name: str) -> Json:
    """Under Claude Code's names for events, Copilot sends its keys and its names for tools."""
    if name in ("PermissionRequest", "SubagentStart"):
        return payload
    spelt = _in_snake_case(payload)
    spelt = _renamed(spelt, tool_args="tool_input", response="last_assistant_message")
    if isinstance(spelt.get("timestamp"), int):
        spelt["timestamp"] = _now(spelt["timestamp"] / 1000)
    if isinstance(spelt.get("tool_result"), dict):
        spelt["tool_result"] = _in_snake_case(spelt["tool_result"])
    if "tool_name" in spelt:
        spelt["tool_name"] = claudes_tool(spelt["tool_name"])
    return {"hook_event_name": name, **spelt}


def claudes_tool(name: str) -> str:
    """What Copilot calls one of its tools under Claude Code's names for events."""
    names = {own: claudes for claudes, own in DIALECTS["copilot"].tools.items()}
    return {**names, "apply_patch": "Edit", "rg": "Grep", "powershell": "Bash"}.get(name, name)


def _in_snake_case(values: Json) -> Json:
    return {
        "".join(f"_{char.lower()}" if char.isupper() else char for char in key): value
        for key, value in values.items()
    }


def _for_one_tool(payload: Json, name: str, event: Json) -> Json:
    """Cursor's events for one kind of tool have the call's arguments at the top."""
    arguments = payload.get("tool_input")
    if not isinstance(arguments, dict):
        arguments = event["tool_input"]
    output = event.get("tool_output", "")
    kind = CURSOR_EVENTS[name][1]
    special = _renamed(payload, tool_name="", tool_input="", tool_output="")
    special["hook_event_name"] = name
    if kind == "shell":
        special.update(command=arguments.get("command", ""), sandbox=False)
    elif kind == "mcp":
        special["tool_name"] = payload["tool_name"].rpartition("MCP:")[2]
        special["tool_input"] = fastjson.dumps(arguments)
    else:
        special["file_path"] = str(arguments.get("file_path", ""))
    if name == "afterShellExecution":
        special["output"] = output
    elif name == "afterMCPExecution":
        special["result_json"] = output
    elif name == "beforeReadFile":
        special.update(content=_content(absolute(special["file_path"], event["cwd"])))
        special["attachments"] = []
    elif name == "afterFileEdit":
        new = arguments.get("new_string", arguments.get("content", ""))
        special["edits"] = [{"old_string": arguments.get("old_string", ""), "new_string": new}]
    return special


def _content(path: str) -> str:
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            return file.read(_MAX_CONTENT).decode("utf-8", "replace")
    except (OSError, ValueError):
        return ""

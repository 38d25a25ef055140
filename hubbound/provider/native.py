"""Play the agent: build its payload, and run a registered command the way that it would."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

from hubbound.files import programs
from hubbound.provider.adapter import Adapter, Tool
from hubbound.provider.site import Site

Json = dict[str, Any]


def native_tool(adapter: Adapter, kind: str, arguments: Json) -> str | None:
    """The provider's tool for a neutral call, or None if it has none of that kind."""
    if kind.startswith("mcp"):
        server = kind.partition(":")[2] or "server"
        return (
            adapter.mcp.prefix
            + (server + adapter.mcp.separator) * bool(adapter.mcp.separator)
            + "tool"
        )
    names = [name for name, tool in adapter.tools.items() if tool.kind == kind]
    if "old_string" in arguments:
        # An edit needs a tool that has a field for the old text, or takes the neutral one.
        names.sort(key=lambda name: not _edits(adapter.tools[name]))
    return names[0] if names else None


def _edits(tool: Tool) -> bool:
    return tool.like == "Edit" and ("old_string" in tool.fields or "new_string" not in tool.fields)


def native_payload(adapter: Adapter, event_name: str, fields: Json, project: Path) -> Json:
    """The payload in which the provider would send some neutral fields."""
    places = adapter.payload
    payload: Json = {}
    given = {"event_name": event_name, "session_id": "test", **fields, "cwd": str(project)}
    tool = adapter.tools.get(fields.get("tool_name", ""))
    if tool:
        given["tool_input"] = _native_input(tool, fields["tool_input"])
    for field, value in given.items():
        own = tool.output if tool and field == "tool_output" else []
        place = next((p for p in [*own, *getattr(places, field)] if not p.startswith("$")), None)
        if place:
            _put(payload, place.split("."), value)
    return payload


def _native_input(tool: Tool, arguments: Json) -> Json:
    if not tool.patch:
        return {tool.fields.get(name, name): value for name, value in arguments.items()}
    is_edit = "old_string" in arguments
    lines = [
        f"*** {'Update' if is_edit else 'Add'} File: {arguments.get('file_path', '')}",
        *["@@"] * is_edit,
    ]
    lines += [f"-{line}" for line in arguments.get("old_string", "").splitlines()]
    lines += [
        f"+{line}"
        for line in str(arguments.get("new_string", arguments.get("content", ""))).splitlines()
    ]
    return {"command": "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])}


def _put(payload: Json, keys: list[str], value: object) -> None:
    if len(keys) > 1 and keys[1].isdigit():
        payload[keys[0]] = [value]
    elif len(keys) > 2 and keys[1] == "{}":
        inner: Json = {}
        _put(inner, keys[2:], value)
        payload[keys[0]] = json.dumps(inner)
    elif len(keys) > 1:
        _put(payload.setdefault(keys[0], {}), keys[1:], value)
    else:
        payload[keys[0]] = value


def fire(
    site: Site, command: str, payload: Json, env: dict[str, str], timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """Run a registered command from the project root, with the variables that the agent sets."""
    folder = site.machine.project or site.machine.cwd
    names = re.findall(r"\$\{?(\w+)", " ".join([site.file.root, *site.adapter.payload.cwd]))
    whole = {**site.machine.env, **dict.fromkeys(names, str(folder)), **env}
    stdin = json.dumps(payload).encode()
    return programs.run(
        ["/bin/sh", "-c", command], cwd=folder, stdin=stdin, env=whole, timeout=timeout
    )

"""Play the agent: build its payload, and run a registered command the way that it would."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hubbound.provider.adapter import Adapter
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.registration import Registration
from hubbound.provider.tools import Tool
from hubbound.runtime.fastjson import object_in
from hubbound.runtime.imported.payloads import as_patch
from hubbound.simulate.shells import run_entry

Json = dict[str, Any]


def native_tool(adapter: Adapter, kind: str, arguments: Json) -> str | None:
    """The provider's tool for a neutral call, or None if it has none of that kind."""
    if kind.startswith("mcp"):
        server = kind.partition(":")[2] or "server"
        if not adapter.mcp.separator:
            return f"{adapter.mcp.prefix}tool"
        return f"{adapter.mcp.prefix}{server}{adapter.mcp.separator}tool"
    names = [name for name, tool in adapter.tools.items() if tool.kind == kind]
    if "old_string" in arguments:
        # An edit needs a tool that has a field for the old text, or takes the neutral one.
        names.sort(key=lambda name: not _edits(adapter.tools[name]))
    return next(iter(names), None)


def _edits(tool: Tool) -> bool:
    return tool.like == "Edit" and ("old_string" in tool.fields or "new_string" not in tool.fields)


def native_payload(adapter: Adapter, event_name: str, fields: Json, project: Path) -> Json:
    """The payload in which the provider would send some neutral fields."""
    payload: Json = {}
    given = {"event_name": event_name, "session_id": "test", **fields, "cwd": str(project)}
    tool = adapter.tools.get(fields.get("tool_name", ""))
    if tool:
        given["tool_name"] = tool.of or fields["tool_name"]
        given["tool_input"] = {**tool.when, **_native_input(tool, fields["tool_input"])}
    for field, value in given.items():
        choices = getattr(adapter.payload, field)
        if field == "transcript_path":
            choices = choices or [field]
        if tool and field == "tool_output":
            choices = [*tool.output, *choices]
        if tool and field == "error" and "error" in choices:
            choices = ["error"]  # the places before it are those of agent_error
        place = next((choice for choice in choices if not choice.startswith("$")), None)
        if place:
            payload = with_value(payload, place.split("."), value)
    for place in adapter.payload.folders[:1]:
        payload = with_value(payload, place.split("."), [str(project)])
    return payload


def _native_input(tool: Tool, arguments: Json) -> Json:
    if not tool.patch:
        return {tool.fields.get(name, name): value for name, value in arguments.items()}
    return {"command": as_patch(arguments)}


def with_value(holder: Any, keys: list[str], value: object) -> Any:
    """A part of a payload, which may not be there yet, with a value at some place in it."""
    if not keys:
        return value
    key, *rest = keys
    if key.isdigit() or key == "*":
        return [with_value(holder[0] if isinstance(holder, list) else None, rest, value)]
    if key == "{}":
        return json.dumps(with_value(object_in(holder), rest, value))
    members = holder if isinstance(holder, dict) else {}
    return {**members, key: with_value(members.get(key), rest, value)}


def fire(
    config_file: ConfigFile, entry: Registration, payload: Json, env: dict[str, str], timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """Run a registered command where the agent would, with the variables that it sets."""
    folder = config_file.machine.project or config_file.machine.cwd
    facts = config_file.facts
    places = [facts.root, facts.earlier_root or "", *config_file.adapter.payload.cwd]
    whole = {**config_file.machine.env, **dict.fromkeys(variables_in(places), str(folder)), **env}
    stdin = json.dumps(payload).encode()
    if facts.root == "..":
        folder = config_file.path.parent
    return run_entry(config_file.adapter, entry, stdin, folder, whole, timeout)


def variables_in(places: list[str]) -> list[str]:
    """The names of the variables in some of an adapter's places."""
    return re.findall(r"\$\{?(\w+)", " ".join(places))


def in_a_project(adapter: Adapter) -> Adapter:
    """An adapter that a scratch project can hold, even if its agent has only a user's config."""
    if "project" in adapter.scopes or "user" not in adapter.scopes:
        return adapter
    user = adapter.scopes["user"]
    lent = replace(user, file=f".{adapter.name}/{user.file}")
    return replace(adapter, quirk="", scopes={**adapter.scopes, "project": lent})

"""Turn a provider's payload into the neutral event, by the provider's table."""

from __future__ import annotations

from . import fastjson
from .system import absolute, getenv

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .patch import Change

    Json = dict[str, Any]

TOOL_TRIGGERS = ("pre_action", "post_action", "post_action_failure", "permission_request")
STOP_TRIGGERS = ("agent_stop", "subagent_stop")
# The text fields that a trigger adds. Each is always there, and empty when it is not sent.
TEXT_FIELDS = {
    "session_start": ("source",),
    "session_end": ("reason",),
    "prompt_submit": ("prompt",),
    "post_action": ("tool_output",),
    "post_action_failure": ("error",),
    "subagent_start": ("agent_type",),
    "subagent_stop": ("agent_type", "last_message"),
    "context_pre_compact": ("source",),
    "context_post_compact": ("source", "summary"),
    "agent_stop": ("last_message",),
    "agent_error": ("error",),
}


def lookup(native: Json, place: str) -> Any:
    """The value at `a.b.0` in the payload, or of `$NAME` in the environment, or None.

    The step `{}` leads into an object that is sent as JSON text.
    """
    if place.startswith("$"):
        return getenv(place[1:]) or None
    value: Any = native
    for key in place.split("."):
        if key == "{}":
            value = _object_in(value)
        elif isinstance(value, list) and key.isdigit():
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def first(native: Json, places: list[str]) -> Any:
    """The first value that is there and not empty text."""
    for place in places:
        value = lookup(native, place)
        if value is not None and value != "":
            return value
    return None


def shows(native: Json, sign: Json) -> bool:
    """Whether a payload has everything under the sign's `has` and nothing under `lacks`."""
    return all(lookup(native, place) for place in sign["has"]) and not any(
        lookup(native, place) for place in sign["lacks"]
    )


def agent_folder(table: Json, native: Json) -> str:
    """The folder that the agent works in, or empty when the payload does not say."""
    for place in table["payload"]["cwd"]:
        folder = lookup(native, place)
        if isinstance(folder, str) and folder.startswith("/"):
            suffix = table["payload"]["cwd_suffix"]
            if suffix and suffix in folder.rpartition("/")[2]:
                folder = folder.rpartition(suffix)[0]
            return absolute(folder, "/")
    return ""


def neutral_event(table: Json, trigger: str, native: Json, project: str, cwd: str) -> Json:
    """The event that every hook gets. Raises ValueError if a tool event names no tool."""
    places = table["payload"]
    event: Json = {
        "trigger": trigger,
        "provider": table["name"],
        "session_id": _text(first(native, places["session_id"])),
        "project_dir": project,
        "cwd": cwd,
    }
    if trigger in TOOL_TRIGGERS:
        event.update(_tool_call(table, native, cwd))
    for field in TEXT_FIELDS.get(trigger, ()):
        event[field] = _text(first(native, places[field]))
    if "tool_output" in event:
        parts = [lookup(native, place) for place in tool_of(table, event["tool_name"])["output"]]
        if any(isinstance(part, str) for part in parts):
            event["tool_output"] = "\n".join(_text(part) for part in parts if part)
    if "source" in event:
        event["source"] = places["sources"].get(event["source"], event["source"])
    if "prompt" in event:
        event["prompt"] = _typed(event["prompt"], places["prompt_notes"])
    if trigger in STOP_TRIGGERS:
        event["stop_hook_active"] = bool(first(native, places["stop_hook_active"]))
    event["native"] = native
    return event


def tool_of(table: Json, name: str) -> Json:
    """The table's entry for a tool, or a plain one for an MCP tool or an unknown tool."""
    known: Json | None = table["tools"].get(name)
    if known:
        return known
    prefix, separator = table["mcp"]["prefix"], table["mcp"]["separator"]
    is_mcp = name.startswith(prefix) if prefix else bool(separator) and separator in name
    kind = "mcp" if is_mcp else "other"
    return {"kind": kind, "fields": {}, "output": [], "patch": False, "like": ""}


def native_input(table: Json, native: Json) -> Json:
    """A call's arguments as the provider spells them. Some send them as a string."""
    given = first(native, table["payload"]["tool_input"])
    if (arguments := _object_in(given)) is not None:
        return arguments
    return {"input": given} if isinstance(given, str) else {}


def _object_in(value: object) -> Json | None:
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = fastjson.loads(value)
        except ValueError:
            return None
    return value if isinstance(value, dict) else None


def patch_changes(arguments: Json) -> list[Change]:
    """What a patch tool's call changes. The field that holds the patch differs by agent."""
    from .patch import read_patch

    texts = [value for value in arguments.values() if isinstance(value, str)]
    return [change for text in texts for change in read_patch(text)]


def _tool_call(table: Json, native: Json, cwd: str) -> Json:
    name = first(native, table["payload"]["tool_name"])
    if not isinstance(name, str):
        raise ValueError("it names no tool")
    tool = tool_of(table, name)
    given = native_input(table, native)
    arguments = dict(given)
    for neutral, spelling in tool["fields"].items():
        if spelling in given:
            arguments[neutral] = given[spelling]
    paths = [arguments.get(key) for key in ("file_path", "path", "notebook_path", "dir_path")]
    several = arguments.get("paths")
    paths += several if isinstance(several, list) else [several]
    changes = patch_changes(given) if tool["patch"] else []
    if changes:
        paths += [change.path for change in changes]
        arguments["file_path"] = changes[0].path
        arguments["content"] = "".join(line for change in changes for line in change.added)
    found = [absolute(path, cwd) for path in paths if isinstance(path, str) and path]
    return {
        "tool_kind": tool["kind"],
        "tool_name": name,
        "tool_input": arguments,
        "paths": list(dict.fromkeys(found)),
    }


def command_of(event: Json) -> str:
    """The command line of a shell call. A patch tool's `command` is not one."""
    command = event["tool_input"].get("command") if event.get("tool_kind") == "shell" else ""
    return command if isinstance(command, str) else ""


def _text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else fastjson.dumps(value)


def _typed(prompt: str, notes: list[list[str]]) -> str:
    """A prompt without the blocks that the agent puts before and after the user's words."""
    for opening, closing in notes:
        if prompt.startswith(opening) and closing in prompt:
            prompt = prompt.partition(closing)[2]
        while prompt.endswith(closing) and opening in prompt:
            prompt = prompt.rpartition(opening)[0]
    return prompt

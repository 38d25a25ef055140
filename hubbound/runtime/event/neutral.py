"""Turn a provider's payload into the neutral event, by the provider's table."""

from __future__ import annotations

import os

from .. import fastjson
from ..contract import BEFORE_A_CALL, FILE_KINDS, STOP_TRIGGERS, TEXT_FIELDS, TOOL_TRIGGERS, WINDOWS
from ..paths import absolute, is_absolute
from .targets import named_paths, search_filters, shell_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .patch import Change

    Json = dict[str, Any]


def lookup(native: Json, place: str) -> Any:
    """The value at `a.b.0` in the payload, or of `$NAME` in the environment, or None.

    The step `{}` leads into an object that is sent as JSON text, and `*` joins the texts at the
    rest of the place in each item of a list.
    """
    if place.startswith("$"):
        return os.environ.get(place[1:]) or None
    value: Any = native
    for key in place.split("."):
        if key == "{}":
            value = fastjson.object_in(value)
        elif isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.isdigit() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, list) and key == "*":
            texts = [lookup(item, place.partition("*.")[2]) for item in value]
            return "\n".join(text for text in texts if isinstance(text, str))
        else:
            return None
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
        if isinstance(folder, str) and is_absolute(folder):
            folder = absolute(folder, "/")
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
        event.update(_tool_call(table, native, trigger, project, cwd))
    for field in TEXT_FIELDS.get(trigger, ()):
        event[field] = _text(first(native, places.get(field, [field])))
    if transcript := first(native, places.get("transcript_path", ["transcript_path"])):
        event["transcript_path"] = _text(transcript)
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
    kind = "other"
    if (prefix and name.startswith(prefix)) or (not prefix and separator and separator in name):
        kind = "other" if name in table.get("harmless", ()) else "mcp"
    return {"kind": kind, "fields": {}, "output": [], "patch": False, "like": ""}


def native_input(table: Json, native: Json) -> Json:
    """A call's arguments as the provider spells them. Some send them as a string."""
    given = first(native, table["payload"]["tool_input"])
    if (arguments := fastjson.object_in(given)) is not None:
        return arguments
    return {"input": given} if isinstance(given, str) else {}


def patch_changes(arguments: Json) -> list[Change]:
    """What a patch tool's call changes. The field that holds the patch differs by agent."""
    from .patch import read_patch

    texts = [value for value in arguments.values() if isinstance(value, str)]
    return [change for text in texts for change in read_patch(text)]


def _tool_call(table: Json, native: Json, trigger: str, project: str, cwd: str) -> Json:
    name = first(native, table["payload"]["tool_name"])
    if not isinstance(name, str):
        raise ValueError("it names no tool")
    given = native_input(table, native)
    _settle_use(table["tools"], name, given)
    tool = tool_of(table, name)
    arguments = _in_neutral_names(tool, given)
    if "gather" in tool:
        from .gather import gathered

        whole = given or first(native, table["payload"]["tool_input"])
        arguments.update(gathered(tool["gather"], whole))
    call = {"tool_kind": tool["kind"], "tool_name": name, "tool_input": arguments}
    named = named_paths(arguments)
    has_patch = tool["patch"]
    is_unknown = tool["kind"] == "other" and name not in table.get("harmless", ())
    if trigger in BEFORE_A_CALL and _is_cut_short(table, native):
        call["truncated"] = True
        if is_unknown:
            call["possible_kinds"] = ["shell", *FILE_KINDS]
    elif tool.get("only_with") and not arguments.get(tool["only_with"]):
        call["tool_kind"] = "other"
    elif is_unknown and trigger in BEFORE_A_CALL:
        from .unknown_tools import guess_call

        named += guess_call(call)
        has_patch = call["tool_kind"] == "write"
    if has_patch and (changes := patch_changes(given)):
        named += [change.path for change in changes]
        arguments["file_path"] = changes[0].path
        arguments["content"] = "".join(line for change in changes for line in change.added)
    if call["tool_kind"] == "search":
        named += search_filters(arguments)
    call["paths"] = []
    if named:
        from .whereabouts import whereabouts

        call["paths"] = whereabouts(named, cwd, project)
    if call["tool_kind"] == "shell":
        call["cwd"] = shell_folder(arguments, cwd)
        call["shell"] = tool.get("shell") or _usual_shell(table)
    return call


def _is_cut_short(table: Json, native: Json) -> bool:
    """Whether the agent says so, or the arguments are text that only starts as a JSON object."""
    if first(native, table["payload"].get("truncated", [])):
        return True
    given = first(native, table["payload"]["tool_input"])
    is_json_text = isinstance(given, str) and given[:100].replace(" ", "").lstrip().startswith('{"')
    return is_json_text and fastjson.object_in(given) is None


def _usual_shell(table: Json) -> str:
    """The shell for the commands of a tool that is not tied to one."""
    if not WINDOWS:
        return "sh"
    shell: str = table.get("windows_shell", "powershell")
    if shell != "comspec":
        return shell
    if os.environ.get("MSYSTEM"):
        return "sh"
    if os.environ.get("COMSPEC", "").lower().endswith(("pwsh.exe", "powershell.exe")):
        return "powershell"
    return "cmd"


def _settle_use(tools: Json, name: str, given: Json) -> None:
    """Where a tool has several uses, let its entry be that of this call for the whole event."""
    for use in tools.values():
        marks = use.get("when", {}).items()
        if use.get("of") == name and all(given.get(key) == value for key, value in marks):
            tools[name] = use
            return


def _in_neutral_names(tool: Json, given: Json) -> Json:
    arguments = dict(given)
    for neutral, spelling in tool["fields"].items():
        if spelling in given:
            arguments[neutral] = given[spelling]
    for neutral, spelling in tool.get("more_fields", {}).items():
        texts = [_text(arguments.get(neutral)), _text(given.get(spelling))]
        arguments[neutral] = "\n".join(text for text in texts if text)
    return arguments


def command_of(event: Json) -> str:
    """The command line of a shell call. A patch tool's `command` is not one."""
    if event.get("tool_kind") != "shell":
        return ""
    command = event["tool_input"].get("command")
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
        end = len(prompt)
        while prompt.endswith(closing, 0, end) and (start := prompt.rfind(opening, 0, end)) >= 0:
            end = start
        prompt = prompt[:end]
    return prompt

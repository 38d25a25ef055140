"""Put Codex's calls into the words that its hooks get, which are not the model's."""

import re
import shlex
from typing import NamedTuple

from hubbound.files.values import text_at
from hubbound.runtime.event.targets import texts_in
from hubbound.simulate.payloads import Json
from hubbound.transcripts.values import decoded, object_at, without_scheme

_SHELLS = ("exec_command", "shell", "shell_command", "local_shell", "container.exec")
# The first types into a running command, and the second waits for a script.
_UNHOOKED = ("write_stdin", "wait")
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'


class Use(NamedTuple):
    """A tool and its arguments."""

    tool: str
    arguments: object
    #: Where a command runs, if it says so.
    folder: str = ""


def use_of(call: Json) -> Use | None:
    """A call that the model made, or None if it raises no event."""
    name, namespace = text_at(call, "name"), text_at(call, "namespace")
    arguments = object_at(call, "arguments")
    if namespace.startswith("mcp__"):
        return Use(f"{namespace.removesuffix('__')}__{name}", arguments)
    if call.get("type") == "local_shell_call":
        name, arguments = "local_shell", object_at(call, "action")
    if name in _SHELLS:
        command = arguments.get("cmd", arguments.get("command"))
        line = command if isinstance(command, str) else shlex.join(texts_in(command))
        folder = text_at(arguments, "workdir") or text_at(arguments, "working_directory")
        return Use("Bash", {"command": line}, folder) if line else None
    if name == "apply_patch":
        return Use(name, {"command": text_at(call, "input") or text_at(arguments, "input")})
    if name in _UNHOOKED:
        return None
    if (namespace, name) == ("multi_agent_v1", "spawn_agent") or namespace == "functions":
        namespace = ""
    return Use(namespace + name, call.get("input", arguments))


def use_in_item(item: Json) -> Use | None:
    """A call of which only the outcome was recorded, as for those that a script makes."""
    kind = item.get("type")
    if kind == "CommandExecution" and item.get("source") != "unified_exec_interaction":
        # The words before the command line start the shell.
        for line in texts_in(item.get("command"))[-1:]:
            return Use("Bash", {"command": line}, without_scheme(text_at(item, "cwd")))
    if kind == "FileChange":
        return Use("apply_patch", {"command": _patch(object_at(item, "changes"))})
    if kind == "McpToolCall":
        server = re.sub(r"\W", "_", text_at(item, "server"))
        return Use(f"mcp__{server}__{text_at(item, 'tool')}", object_at(item, "arguments"))
    if kind == "ImageView":
        return Use("view_image", {"path": without_scheme(text_at(item, "path"))})
    if kind == "CollabAgentToolCall" and item.get("tool") == "spawn_agent":
        return Use("spawn_agent", {"message": text_at(item, "prompt")})
    return None


def only_use_in(script: str) -> Use | None:
    """The command or the patch of a script that makes one call, and spells it out."""
    tools = re.findall(r"\btools\.(\w+)", script)
    if tools == ["exec_command"] and (line := _spelt(script, r'\bcmd"?: *')):
        return Use("Bash", {"command": line}, _spelt(script, r'\bworkdir"?: *'))
    if tools == ["apply_patch"] and (patch := _spelt(script, r'(?="\*\*\* Begin Patch)')):
        return Use("apply_patch", {"command": patch})
    return None


def _spelt(script: str, before: str) -> str:
    """The text after a pattern, if the script has just one there and adds nothing to it."""
    try:
        (text,) = re.findall(rf"{before}({_STRING})\s*[,;)}}]", script)
        return str(decoded(text))
    except ValueError:
        return ""


def _patch(changes: Json) -> str:
    lines = ["*** Begin Patch"]
    for path, change in changes.items():
        if text_at(change, "type") == "add":
            lines.append(f"*** Add File: {path}")
            lines += [f"+{line}" for line in _lines(text_at(change, "content"))]
        elif text_at(change, "type") == "delete":
            lines.append(f"*** Delete File: {path}")
        else:
            lines.append(f"*** Update File: {path}")
            if moved := text_at(change, "move_path"):
                lines.append(f"*** Move to: {moved}")
            diff = _lines(text_at(change, "unified_diff"))
            lines += ["@@" if line.startswith("@@") else line for line in diff]
    return "\n".join([*lines, "*** End Patch"])


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []

"""Make out what a tool does that its adapter does not know, so that the guards still see it."""

from __future__ import annotations

from ..contract import FILE_KINDS
from .targets import FOLDER_KEYS, texts_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These are compared with keys in lower case, without _ and -.
_COMMAND_KEYS = ("command", "cmd", "commands", "commandline", "shellcommand")
_PATH_ENDINGS = ("path", "paths", "file", "files", "filename", "filenames", "dir", "directory")
_READING = ("read", "view", "list", "show", "get", "search", "find", "grep", "glob", "ls", "cat")
_DEPTH = 3


def guess_call(call: dict[str, Any]) -> list[str]:
    """Give a call the kind that its arguments suggest, and return the paths among them.

    `possible_kinds` then lists every kind whose hooks must see it.
    """
    arguments = call["tool_input"]
    command = _command_in(arguments)
    own = {key: value for key, value in arguments.items() if not command or key not in FOLDER_KEYS}
    paths = _paths_in(own, _DEPTH)
    has_patch = any("*** Begin Patch" in text for text in texts_in(list(arguments.values())))
    kinds: list[str] = []
    # One word beside a path is an editor's action, such as "create".
    if command and not has_patch and not (paths and command.isidentifier()):
        kinds.append("shell")
        arguments["command"] = command
    if paths or has_patch:
        is_reading = not has_patch and _only_reads(call["tool_name"], arguments)
        kinds += ["read" if is_reading else "write", *FILE_KINDS]
    if paths:
        arguments.setdefault("file_path", paths[0])
    if kinds:
        call["tool_kind"] = kinds[0]
        call["possible_kinds"] = list(dict.fromkeys(kinds))
    return paths


def _plain(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "")


def _command_in(arguments: dict[str, Any]) -> str:
    for key, value in arguments.items():
        words = texts_in(value)
        if _plain(key) not in _COMMAND_KEYS or not words:
            continue
        if isinstance(value, str) or _plain(key) == "commands":
            return "\n".join(words)
        import shlex

        return shlex.join(words)
    return ""


def _paths_in(value: object, depth: int) -> list[str]:
    paths: list[str] = []
    if depth and isinstance(value, list):
        for item in value:
            paths += _paths_in(item, depth - 1)
    elif depth and isinstance(value, dict):
        for key, item in value.items():
            name = _plain(key)
            if name.endswith(_PATH_ENDINGS) and not name.endswith(("profile", "xpath", "jsonpath")):
                paths += texts_in(item)
            paths += _paths_in(item, depth - 1)
    return paths


def _only_reads(name: str, arguments: dict[str, Any]) -> bool:
    """In doubt a call writes, which is what guards are strictest about."""
    import re

    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    has_text = any(key in arguments for key in ("content", "new_string", "text"))
    return not has_text and any(word.lower() in _READING for word in words)

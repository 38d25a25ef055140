"""What a manifest and its files must satisfy beyond their shape."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hubbound.artifact.manifest import TRIGGERS
from hubbound.errors import Problem, suggest
from hubbound.files.paths import collisions, why_unsafe
from hubbound.files.text import first_line
from hubbound.runtime.event import TOOL_TRIGGERS
from hubbound.runtime.routes import RECEIPT
from hubbound.runtime.system import interpreter

INSIDE = "keep every file inside the artifact's folder, and name it by a relative path."


def path_problem(path: str) -> str:
    """Why a path cannot be one of an artifact's files, or nothing."""
    return "is a reserved name" if path.split("/")[0].lower() == RECEIPT else why_unsafe(path)


def can_match(keys: list[str], tools: list[str]) -> bool:
    """Whether a `when` with globs under some keys can match a call of one of some tool kinds."""
    return ("command" in keys and "shell" in tools) or ("paths" in keys and tools != ["shell"])


def file_problems(files: Mapping[str, bytes], file: str) -> Iterator[Problem]:
    """Names that cannot be installed safely everywhere."""
    for path in files:
        if why := path_problem(path):
            yield Problem(file, "files", f"{path} {why}", "rename it.")
    for one, other in collisions(files):
        message = f"{one} and {other} are the same name on some file systems"
        yield Problem(file, "files", message, "rename one of them.")


def hook_problems(
    values: dict[str, Any], files: Mapping[str, bytes], file: str
) -> Iterator[Problem]:
    """Hooks that could never run as written. `values` may have problems of shape too."""
    content = values.get("content")
    hooks = content if isinstance(content, list) else [content]
    for index, hook in enumerate(hooks):
        if isinstance(hook, dict):
            where = f"content[{index}]" if isinstance(content, list) else "content"
            for key, message, fix, fatal in _hook_problems(hook, files):
                yield Problem(file, f"{where}.{key}", message, fix, fatal)


def _hook_problems(
    hook: dict[str, Any], files: Mapping[str, bytes]
) -> Iterator[tuple[str, str, str, bool]]:
    entrypoint, trigger, matcher = hook.get("entrypoint"), hook.get("trigger"), hook.get("matcher")
    if isinstance(entrypoint, str):
        if why := why_unsafe(entrypoint):
            yield "entrypoint", f"{entrypoint} {why}", INSIDE, True
        elif entrypoint not in files:
            yield (
                "entrypoint",
                f"{entrypoint} is not in files",
                "create it and list it there.",
                True,
            )
        elif not interpreter(first_line(files[entrypoint])):
            fix = "start it with one, such as #!/bin/sh, and save it as UTF-8."
            yield "entrypoint", f"{entrypoint} has no #! line", fix, True
    if isinstance(trigger, str) and trigger not in TRIGGERS:
        yield "trigger", f"no provider knows {trigger}", suggest(trigger, TRIGGERS), False
    elif trigger in TRIGGERS and trigger not in TOOL_TRIGGERS:
        if hook.get("when"):
            yield "when", f"{trigger} has no command or paths to match", "remove it.", True
        if hook.get("tools"):
            yield "tools", f"{trigger} has no tool, so this is ignored", "remove it.", False
    if isinstance(hook.get("when"), dict) and not any(hook["when"].values()):
        yield "when", "it has no glob", "add one under command or paths, or remove it.", True
    when, tools = hook.get("when"), hook.get("tools")
    globbed = [key for key in when if when[key]] if isinstance(when, dict) else []
    if globbed and tools and isinstance(tools, list) and not can_match(globbed, tools):
        fix = "command is matched for shell calls, and paths for the other tools."
        yield "when", f"it can never match the tools {', '.join(map(str, tools))}", fix, False
    if hook.get("background") is True and (hook.get("needs") or hook.get("on_error") == "block"):
        fix = 'remove background, or remove needs and "on_error": "block".'
        yield "background", "a background hook's answer is ignored", fix, True
    if matcher and hook.get("protocol") != "claude":
        yield "matcher", "it is only for protocol claude", "use tools and when instead.", True
    elif isinstance(matcher, str) and matcher != "*":
        try:
            re.compile(matcher)
        except re.error as error:
            yield "matcher", f"not a regular expression ({error})", "correct it.", True

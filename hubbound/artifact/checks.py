"""What a manifest and its files must satisfy beyond their shape."""

import codecs
import re
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hubbound.artifact.vocabulary import TRIGGERS
from hubbound.errors import Problem, suggest
from hubbound.files.paths import collisions, is_barred_on_windows, why_unsafe
from hubbound.files.text import first_line
from hubbound.runtime.contract import AFTER_A_CALL, RECEIPT, STOP_TRIGGERS, TOOL_TRIGGERS
from hubbound.runtime.shebang import interpreter

_PROGRAMS = {"py": "/usr/bin/env python3", "js": "/usr/bin/env node", "ps1": "/usr/bin/env pwsh"}
_HOW_TO_ADD = {
    "content": "add it, with trigger, hook_category and entrypoint. Or add rules.",
    "files": "add it. List the files to ship; globs are allowed.",
}
#: The triggers that have each of the things which a hook may want or need.
_TRIGGERS_WITH = {
    "commands": TOOL_TRIGGERS,
    "changed_paths": STOP_TRIGGERS,
    "outcome": AFTER_A_CALL,
}
INSIDE = "keep every file inside the artifact's folder, and name it by a relative path."


class Flaw(NamedTuple):
    """A problem under one key of a hook or a rule."""

    key: str
    message: str
    fix: str
    fatal: bool = True


def path_problem(path: str) -> str:
    """Why a path cannot be one of an artifact's files, or nothing."""
    if path.split("/")[0].lower() == RECEIPT:
        return "is a reserved name"
    return why_unsafe(path)


def matcher_problem(matcher: str) -> str:
    """Why a text cannot be a hook's matcher, or nothing."""
    return "" if matcher in ("", "*") else regex_problem(matcher)


def regex_problem(expression: str) -> str:
    """Why a text is no regular expression, or nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(expression)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return f"not a regular expression ({error})"
    return ""


def can_match(keys: list[str], tools: list[str]) -> bool:
    """Whether a `when` with globs under some keys can match a call of one of some tool kinds."""
    return ("command" in keys and "shell" in tools) or ("paths" in keys and tools != ["shell"])


def file_problems(files: Mapping[str, bytes], file: str) -> Iterator[Problem]:
    """Names that cannot be installed safely everywhere."""
    for path in files:
        if why := path_problem(path):
            yield Problem(file, "files", f"{path} {why}", "rename it.")
        elif is_barred_on_windows(path):
            message = f"{path} has a name that Windows reserves, so it cannot be used there"
            yield Problem(file, "files", message, "rename it.", fatal=False)
    for one, other in collisions(files):
        message = f"{one} and {other} are the same name on some file systems"
        yield Problem(file, "files", message, "rename one of them.")


def hook_problems(
    values: dict[str, Any], files: Mapping[str, bytes], file: str
) -> Iterator[Problem]:
    """Hooks that could never run as written. `values` may have problems of shape too."""
    content = values.get("content")
    if "content" in values or not values.get("rules"):
        for key in [key for key in ("content", "files") if key not in values]:
            yield Problem(file, key, "this required key is missing", _HOW_TO_ADD[key])
    hooks = {"content": content}
    if isinstance(content, list):
        hooks = {f"content[{index}]": hook for index, hook in enumerate(content)}
    for where, hook in hooks.items():
        if not isinstance(hook, dict):
            continue
        flaws = [
            *_entrypoint_flaws(hook, files),
            *_trigger_flaws(hook),
            *_when_flaws(hook),
            *_background_flaws(hook),
            *_matcher_flaws(hook),
            *_misplaced_flaws(hook),
        ]
        for flaw in flaws:
            yield Problem(file, f"{where}.{flaw.key}", flaw.message, flaw.fix, flaw.fatal)


def _entrypoint_flaws(hook: dict[str, Any], files: Mapping[str, bytes]) -> Iterator[Flaw]:
    entrypoint = hook.get("entrypoint")
    if not isinstance(entrypoint, str):
        return
    if why := why_unsafe(entrypoint):
        yield Flaw("entrypoint", f"{entrypoint} {why}", INSIDE)
    elif entrypoint not in files:
        yield Flaw("entrypoint", f"{entrypoint} is not in files", "create it and list it there.")
    elif files[entrypoint].startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield Flaw("entrypoint", f"{entrypoint} is saved as UTF-16", "save it as UTF-8.")
    elif not interpreter(first_line(files[entrypoint])):
        program = _PROGRAMS.get(entrypoint.rpartition(".")[2].lower(), "/bin/sh")
        fix = f"start it with one, such as #!{program}, and save it as UTF-8."
        yield Flaw("entrypoint", f"{entrypoint} has no #! line", fix)


def _trigger_flaws(hook: dict[str, Any]) -> Iterator[Flaw]:
    trigger = hook.get("trigger")
    if not isinstance(trigger, str) or trigger in TOOL_TRIGGERS:
        return
    if trigger not in TRIGGERS:
        fix = suggest(trigger, TRIGGERS)
        yield Flaw("trigger", f"no provider knows {trigger}", fix, fatal=False)
        return
    if hook.get("when"):
        yield Flaw("when", f"{trigger} has no command or paths to match", "remove it.")
    if hook.get("tools"):
        message = f"{trigger} has no tool, so this is ignored"
        yield Flaw("tools", message, "remove it.", fatal=False)


def _when_flaws(hook: dict[str, Any]) -> Iterator[Flaw]:
    when = hook.get("when")
    if not isinstance(when, dict):
        return
    globbed = [key for key, globs in when.items() if globs]
    tools = hook.get("tools")
    if not globbed:
        yield Flaw("when", "it has no glob", "add one under command or paths, or remove it.")
    elif tools and isinstance(tools, list) and not can_match(globbed, tools):
        message = f"it can never match the tools {', '.join(map(str, tools))}"
        fix = "command is matched for shell calls, and paths for the other tools."
        yield Flaw("when", message, fix, fatal=False)


def _background_flaws(hook: dict[str, Any]) -> Iterator[Flaw]:
    if hook.get("background") is True and (hook.get("needs") or hook.get("on_error") == "block"):
        fix = 'remove background, or remove needs and "on_error": "block".'
        yield Flaw("background", "a background hook's answer is ignored", fix)


def _matcher_flaws(hook: dict[str, Any]) -> Iterator[Flaw]:
    matcher = hook.get("matcher")
    if matcher and hook.get("protocol", "hubbound") == "hubbound":
        message = "it is only for protocol claude and the other agents' protocols"
        yield Flaw("matcher", message, "use tools and when instead.")
    elif isinstance(matcher, str) and (why := matcher_problem(matcher)):
        yield Flaw("matcher", why, "correct it.")


def _misplaced_flaws(hook: dict[str, Any]) -> Iterator[Flaw]:
    if "max_rounds" in hook and hook.get("trigger") not in STOP_TRIGGERS:
        yield Flaw("max_rounds", f"it is only for {' and '.join(STOP_TRIGGERS)}", "remove it.")
    if "exact" in hook and hook.get("protocol", "hubbound") == "hubbound":
        yield Flaw("exact", "it needs an agent's protocol", "set protocol, or remove it.")
    if "rule" in hook:
        yield Flaw("rule", "a rule is no part of content", "move it to rules, at the top.")
    if hook.get("wants") and hook.get("protocol", "hubbound") != "hubbound":
        yield Flaw("wants", "an agent's protocol has no place for these fields", "remove it.")
    if hook.get("edits_files") and hook.get("background"):
        yield Flaw("edits_files", "nothing waits for a background hook", "remove one of the two.")
    for key in ("wants", "needs"):
        for word, triggers in _TRIGGERS_WITH.items():
            is_listed = isinstance(hook.get(key), list) and word in hook[key]
            if is_listed and hook.get("trigger") not in triggers:
                yield Flaw(key, f"{word} is only for {' and '.join(triggers)}", "remove it.")

"""The files that a call touches, each with the text that it writes there."""

from __future__ import annotations

import os

from ..event.targets import texts_in
from ..event.whereabouts import whereabouts
from .folders import files_within, is_folder
from .globs import fitting_paths, meanings, split

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json
    from ..shell.calls import Call

_TEXT_KEYS = ("content", "new_string", "new_source")


def touched_files(
    rule: Json, event: Json, kind: str, calls: list[Call], fitting: list[Call]
) -> dict[str, str]:
    """Those that fit a rule's `paths` and `exists`.

    `kind` is that of a call on files, and `fitting` are the calls that fit the rule's `command`.
    """
    tools = rule.get("tools", ["write"])
    is_about_changes = "write" in tools and "read" not in tools
    project = event["project_dir"]
    globs = meanings(split(rule.get("paths", []))[0], project)
    texts: dict[str, str] = {}
    if kind == "write" and kind in tools:
        texts = _written(event) if "content" in rule else dict.fromkeys(event["paths"], "")
    elif kind in tools or (kind == "mcp" and "tools" in rule):
        named = event["paths"] or ([event["cwd"]] if kind == "search" else [])
        folders = filter(is_folder, named)
        inside = [file for each in folders for file in files_within(each, globs, project, False)]
        texts = dict.fromkeys([*event["paths"], *inside], "")
    if calls:
        from ..shell.operands import changed
        from .shell_files import files_of_commands

        # A rule about a command that changes nothing, such as `git add`, means the files it names.
        opening = [call for call in fitting if not changed(call)] if is_about_changes else calls
        texts.update(files_of_commands(calls, opening, globs, event))
    paths = list(texts)
    if "paths" in rule:
        paths = fitting_paths(rule["paths"], paths, event, anywhere=not is_about_changes)
    if "exists" in rule:
        paths = [path for path in paths if os.path.lexists(path) == rule["exists"]]
    return {path: texts[path] for path in paths}


def _written(event: Json) -> dict[str, str]:
    arguments = event["tool_input"]
    patches = [text for text in texts_in([*arguments.values()]) if "*** Begin Patch" in text[:200]]
    if patches and arguments.get("content") not in patches:
        return _patched(patches, event)
    edits = arguments["edits"] if isinstance(arguments.get("edits"), list) else []
    pieces = [each for each in (arguments, *edits) if isinstance(each, dict)]
    text = "\n".join(texts_in([each.get(key) for each in pieces for key in _TEXT_KEYS]))
    return dict.fromkeys(event["paths"], _without_searches(text))


def _patched(patches: list[str], event: Json) -> dict[str, str]:
    from ..event.patch import read_patch

    texts = dict.fromkeys(event["paths"], "")
    for change in read_patch("\n".join(patches)):
        for path in whereabouts([change.path], event["cwd"], event["project_dir"]):
            texts[path] = texts.get(path, "") + "".join(change.added)
    return texts


def _without_searches(text: str) -> str:
    """Bob's diff has each old text before its new one. Removing a match must not count as one."""
    first, *blocks = text.split("<<<<<<< SEARCH")
    new = [block.partition("\n=======")[2].rpartition(">>>>>>> REPLACE")[0] for block in blocks]
    return first + "".join(new) if blocks and all(new) and not first.strip() else text

"""The files of a new, working artifact."""

import json
import re
from pathlib import Path
from typing import Any, Literal

from hubbound.artifact.model import build
from hubbound.artifact.vocabulary import TRIGGERS
from hubbound.commands.init.typings import jsdoc_types, python_types, typescript_types
from hubbound.commands.test.cases import CASES_FILE
from hubbound.errors import HubBoundError, suggest
from hubbound.machine import data_folder
from hubbound.runtime.contract import STOP_TRIGGERS, WINDOWS

Language = Literal["sh", "python", "node", "typescript", "powershell"]
#: Windows has no sh of its own.
USUAL_LANGUAGE: Language = "python" if WINDOWS else "sh"
_SCRIPTS = {
    "sh": "hook.sh",
    "python": "hook.py",
    "node": "hook.js",
    "typescript": "hook.mts",
    "powershell": "hook.ps1",
}
_TYPES = {"python": python_types, "node": jsdoc_types, "typescript": typescript_types}
#: Copies, so that an editor needs neither the network nor a path of this machine. They do not ship.
_SCHEMAS = ("schemas/manifest.schema.json", "schemas/cases.schema.json")
#: The versions of Node that strip types without a flag.
TYPESCRIPT_NODE = ">=22.18," + ",".join(f"!=23.{minor}.*" for minor in range(6))
_GUARDED = {"pre_action": "command", "permission_request": "command", "prompt_submit": "prompt"}
_OPTIONS = {
    "guard": {"deny": {"type": "list", "default": ["forbidden"], "description": "Words to refuse"}},
    "stop": {"file": {"type": "string", "default": "UNFINISHED", "description": "The work left"}},
    "context": {"note": {"type": "string", "default": "", "description": "More for the model"}},
    "observer": {"file": {"type": "string", "default": "events.log", "description": "The log"}},
}


def scaffold(name: str, trigger: str, language: Language) -> dict[str, bytes]:
    """A guard, a stop check, a context hook or an observer, whichever suits the trigger."""
    if trigger not in TRIGGERS:
        raise HubBoundError(f"there is no trigger called {trigger}.", suggest(trigger, TRIGGERS))
    if language not in _SCRIPTS:
        raise HubBoundError(f"there is no template for {language}.", suggest(language, _SCRIPTS))
    subject = _GUARDED.get(trigger, "")
    script = _SCRIPTS[language]
    kind = _kind_for(trigger)
    words = {
        "NAME": name,
        "TRIGGER": trigger,
        "SUBJECT": subject,
        "VARIABLE": f"HUBBOUND_{subject.upper()}",
        "PYTHON_FIELD": '["prompt"]' if subject == "prompt" else '["tool_input"]["command"]',
        "NODE_FIELD": "prompt" if subject == "prompt" else "tool_input.command",
        "TYPESCRIPT_FIELD": "prompt!" if subject == "prompt" else "tool_input!.command",
        "TYPES": _TYPES[language]() if language in _TYPES else "",
    }
    files = {file: _render(file, kind, words) for file in (script, CASES_FILE)}
    hook: dict[str, Any] = {"trigger": trigger, "hook_category": "command", "entrypoint": script}
    if subject == "command":
        hook["tools"] = ["shell"]
    if kind == "guard":
        hook |= {"on_error": "block", "needs": ["block"]}
    manifest: dict[str, Any] = {
        "$schema": f"./{_SCHEMAS[0]}",
        "name": name,
        "version": "0.1.0",
        "description": f"Refuse forbidden {subject}s" if subject else f"Runs on {trigger}",
        "options": _OPTIONS[kind],
        "content": hook,
        "files": list(files),
    }
    if language == "typescript":
        manifest["requires"] = {"node": TYPESCRIPT_NODE}
    build(manifest, files, "the new manifest")
    schemas = {path: (data_folder("schemas").parent / path).read_bytes() for path in _SCHEMAS}
    return {"hubbound.json": json.dumps(manifest, indent=2).encode() + b"\n", **files, **schemas}


def _kind_for(trigger: str) -> str:
    if trigger in _GUARDED:
        return "guard"
    if trigger in STOP_TRIGGERS:
        return "stop"
    if trigger == "session_start":
        return "context"
    return "observer"


def _render(file: str, kind: str, words: dict[str, str]) -> bytes:
    """A template's parts for one kind of hook, with the words filled in.

    A line `@guard` starts the part for that kind, and `@other` the part for all but guards.
    """
    template = Path(__file__).parent / "templates" / f"{file}.in"
    lines = []
    is_wanted = True
    for line in template.read_text().splitlines(keepends=True):
        if re.match(r"@[a-z]", line):
            part = line.removeprefix("@").strip()
            is_wanted = part in (kind, "all") or (part == "other" and kind != "guard")
        elif is_wanted:
            lines.append(line)
    text = "".join(lines)
    for key, value in words.items():
        text = text.replace(f"@{key}@", value)
    return text.encode()

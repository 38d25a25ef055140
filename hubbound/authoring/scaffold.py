"""The files of a new, working artifact."""

import json
from pathlib import Path
from typing import Any, Literal

from hubbound.artifact.manifest import TRIGGERS
from hubbound.artifact.model import build
from hubbound.authoring.cases import CASES_FILE
from hubbound.errors import HubBoundError, suggest
from hubbound.runtime.event import STOP_TRIGGERS

Language = Literal["sh", "python", "node"]
_SCRIPTS = {"sh": "hook.sh", "python": "hook.py", "node": "hook.js"}
_GUARDED = {"pre_action": "command", "permission_request": "command", "prompt_submit": "prompt"}


def scaffold(name: str, trigger: str, language: Language) -> dict[str, bytes]:
    """A guard, a stop check, a context hook or an observer, whichever suits the trigger."""
    if trigger not in TRIGGERS:
        raise HubBoundError(f"there is no trigger called {trigger}.", suggest(trigger, TRIGGERS))
    if language not in _SCRIPTS:
        raise HubBoundError(f"there is no template for {language}.", suggest(language, _SCRIPTS))
    subject, script = _GUARDED.get(trigger, ""), _SCRIPTS[language]
    others = {"session_start": "context", **dict.fromkeys(STOP_TRIGGERS, "stop")}
    kind = "guard" if subject else others.get(trigger, "observer")
    words = {
        "NAME": name,
        "TRIGGER": trigger,
        "SUBJECT": subject,
        "VARIABLE": f"HUBBOUND_{subject.upper()}",
        "PYTHON_FIELD": '["prompt"]' if subject == "prompt" else '["tool_input"]["command"]',
        "NODE_FIELD": "prompt" if subject == "prompt" else "tool_input.command",
    }
    files = {file: _render(file, kind, words) for file in (script, CASES_FILE)}
    hook: dict[str, Any] = {"trigger": trigger, "hook_category": "command", "entrypoint": script}
    if subject == "command":
        hook["tools"] = ["shell"]
    if kind == "guard":
        hook |= {"on_error": "block", "needs": ["block"]}
    manifest = {
        "name": name,
        "version": "0.1.0",
        "description": f"Refuse forbidden {subject}s" if subject else f"Runs on {trigger}",
        "content": hook,
        "files": list(files),
    }
    build(manifest, files, "the new manifest")
    return {"hubbound.json": json.dumps(manifest, indent=2).encode() + b"\n", **files}


def _render(file: str, kind: str, words: dict[str, str]) -> bytes:
    """A line `@guard` starts the part for that kind; `@other` is for all but guards."""
    lines, wanted = [], True
    for line in (Path(__file__).parent / "templates" / f"{file}.in").read_text().splitlines(True):
        if line.startswith("@") and line[1].islower():
            part = line[1:].strip()
            wanted = part in (kind, "all") or (part == "other" and kind != "guard")
        elif wanted:
            lines.append(line)
    text = "".join(lines)
    for key, value in words.items():
        text = text.replace(f"@{key}@", value)
    return text.encode()

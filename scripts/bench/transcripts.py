"""Transcripts in Claude Code's form, with a mix of calls."""

import json
import random
from pathlib import Path

#: Each command, or file tool, with its share of 100 calls. The guards stop the last three.
_MIX = {
    "Read": 27,
    "Edit": 18,
    "Write": 4,
    "Grep": 6,
    "Glob": 3,
    "python -m pytest -q tests/test_{}.py 2>&1 | tail -20": 10,
    "git status --short && git diff --stat": 7,
    "cd src && ls -la && sed -n '1,40p' m{}.py": 10,
    "grep -rn name_{} src": 6,
    "npm run build -- --filter p{}": 4,
    "git add -A && git commit -m 'Change {}'": 2,
    "git reset --hard": 1,
    "git push --force origin topic-{}": 1,
    "cat .env": 1,
}
_TEXT = "a line of some source file\n"


def write_transcript(path: Path, project: Path, numbers: range) -> None:
    """A session with a call for each number, and 8 KB of output after each."""
    path.parent.mkdir(parents=True, exist_ok=True)
    line = {"sessionId": path.stem, "cwd": str(project), "timestamp": "2026-01-01T12:00:00Z"}
    with open(path, "w") as file:
        for number in numbers:
            name, arguments = _call(number, project)
            call = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": arguments}
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": _TEXT * 300}
            for kind, block in (("assistant", call), ("user", result)):
                print(
                    json.dumps({"type": kind, **line, "message": {"content": [block]}}), file=file
                )


def _call(number: int, project: Path) -> tuple[str, dict[str, str]]:
    (kind,) = random.Random(number).choices(list(_MIX), list(_MIX.values()))
    file = {"file_path": f"{project}/src/m{number % 100}.py"}
    tools = {
        "Read": file,
        "Edit": {**file, "old_string": _TEXT * 5, "new_string": _TEXT * 10},
        "Write": {**file, "content": _TEXT * 150},
        "Grep": {"pattern": f"name_{number}", "output_mode": "content"},
        "Glob": {"pattern": "**/*.py"},
    }
    return (kind, tools[kind]) if kind in tools else ("Bash", {"command": kind.format(number)})

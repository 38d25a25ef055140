"""An artifact's test cases: a neutral event and the answer that it should get."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from hubbound.artifact.manifest import Hook, Model, Tool, Trigger
from hubbound.errors import Problem
from hubbound.files.paths import collisions, why_unsafe
from hubbound.files.shape import convert, invalid
from hubbound.files.text import parse_toml
from hubbound.runtime.contract import STOP_TRIGGERS, TEXT_FIELDS, TOOL_TRIGGERS

CASES_FILE = "cases.toml"
DATA_PREFIX = "$HUBBOUND_DATA_DIR/"
Expectation = Literal[
    "pass", "block", "ask", "approve", "rewrite", "redact", "context", "message", "error"
]
_EXAMPLES: dict[str, dict[str, str]] = {
    "shell": {"command": "echo hello"},
    "read": {"file_path": "notes.txt"},
    "write": {"file_path": "notes.txt", "content": "hello\n"},
    "search": {"pattern": "hello"},
    "fetch": {"url": "https://example.com/"},
}
# The first of these inputs that a case has tells its kind of tool.
_KIND_BY_INPUT = {
    "command": "shell",
    "content": "write",
    "old_string": "write",
    "url": "fetch",
    "pattern": "search",
}


class Case(Model, frozen=True):
    """One made-up event. Without `expect`, the answer is shown and any but an error passes."""

    name: str = ""
    expect: Expectation | None = None
    contains: Annotated[str, Meta(description="Text in what the hook answers.")] = ""
    trigger: Annotated[Trigger | None, Meta(description="By default the first hook's.")] = None
    tool: Annotated[Tool | None, Meta(description="By default guessed from the fields.")] = None
    command: str | None = None
    path: Annotated[str | None, Meta(description="Relative to the scratch project.")] = None
    content: str | None = None
    input: Annotated[dict[str, Any], Meta(description="More tool input, in neutral names.")] = {}
    prompt: str = "hello"
    output: Annotated[str, Meta(description="A tool's output or error, or a notification.")] = (
        "done"
    )
    source: Annotated[str, Meta(description="By default startup, or auto for compaction.")] = ""
    stop_hook_active: bool = False
    files: Annotated[dict[str, str], Meta(description="Made in the project first.")] = {}
    git: Annotated[bool, Meta(description="Make the project a git repository on main.")] = False
    env: dict[str, str] = {}
    leaves: Annotated[dict[str, str], Meta(description="Text in files afterwards.")] = {}
    options: Annotated[dict[str, Any], Meta(description="Values for the artifact's options.")] = {}


class Cases(Model, frozen=True):
    """cases.toml, beside an artifact's manifest."""

    format: Literal[1] = 1
    cases: list[Case] = field(default_factory=list, name="case")


def read_cases(data: bytes) -> list[Case]:
    """The cases in a file."""
    cases = convert(parse_toml(data, CASES_FILE), Cases, CASES_FILE).cases
    problems: list[Problem] = []
    for index, case in enumerate(cases):
        problems += _case_problems(case, f"case[{index}]")
    if problems:
        raise invalid(CASES_FILE, problems)
    return cases


def _case_problems(case: Case, key: str) -> Iterator[Problem]:
    left = [path.removeprefix(DATA_PREFIX) for path in case.leaves]
    for path in [*case.files, *left]:
        if why := why_unsafe(path):
            yield Problem(CASES_FILE, key, f"{path} {why}", "name a file inside the project.")
    for one, other in collisions(case.files):
        yield Problem(CASES_FILE, key, f"{one} and {other} cannot both be files", "rename one.")
    for name, value in case.env.items():
        if "=" in name or "\0" in name + value:
            yield Problem(CASES_FILE, f"{key}.env", f"{name} cannot be set to that", "remove it.")
    try:
        json.dumps(case.input, allow_nan=False)
    except (TypeError, ValueError):
        message = "an event holds no dates, times, inf or nan"
        yield Problem(CASES_FILE, f"{key}.input", message, "put the value in quotes.")
    if case.expect is None:
        yield Problem(CASES_FILE, f"{key}.expect", "this key is missing", 'add it, as in "pass".')


def trigger_of(case: Case, hooks: list[Hook]) -> str:
    """The trigger that a case is for: its own, or that of the first hook that its fields suit."""
    if case.trigger:
        return case.trigger
    if case.command is not None or case.path is not None or case.tool or case.input:
        return next((hook.trigger for hook in hooks if hook.trigger in TOOL_TRIGGERS), "pre_action")
    if case.prompt != Case().prompt:
        return "prompt_submit"
    return hooks[0].trigger


def tool_call(
    case: Case, hooks: list[Hook], project: Path, home: Path
) -> tuple[str, dict[str, Any]]:
    """A case's tool kind and neutral input."""
    given = {"command": case.command, "file_path": case.path, "content": case.content}
    arguments: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    arguments |= case.input
    kind = case.tool or _guessed_kind(arguments, trigger_of(case, hooks), hooks)
    if "old_string" not in arguments:
        arguments = {**_EXAMPLES.get(kind, {}), **arguments}
    path = arguments.get("file_path")
    if isinstance(path, str) and path.startswith("~/"):
        arguments["file_path"] = str(home / path.removeprefix("~/"))
    elif isinstance(path, str):
        arguments["file_path"] = str(project / path)
    return kind, arguments


def _guessed_kind(arguments: dict[str, Any], trigger: str, hooks: list[Hook]) -> str:
    for key, kind in _KIND_BY_INPUT.items():
        if key in arguments:
            return kind
    wanted = [tool for hook in hooks if hook.trigger == trigger for tool in hook.tools]
    if "file_path" not in arguments:
        return wanted[0] if wanted else "shell"
    if "read" in wanted and "write" not in wanted:
        return "read"
    return "write"


def other_fields(case: Case, trigger: str) -> dict[str, Any]:
    """The neutral fields of a case's event, apart from a tool call."""
    usual_source = "startup" if trigger == "session_start" else "auto"
    known = {
        "prompt": case.prompt,
        "tool_output": case.output,
        "error": case.output,
        "message": case.output,
        "source": case.source or usual_source,
    }
    fields: dict[str, Any] = {
        key: known[key] for key in TEXT_FIELDS.get(trigger, ()) if key in known
    }
    if trigger in STOP_TRIGGERS:
        fields["stop_hook_active"] = case.stop_hook_active
    return fields

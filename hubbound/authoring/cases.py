"""An artifact's test cases: a neutral event and the answer that it should get."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from hubbound.artifact.manifest import Hook, Model, Tool, Trigger
from hubbound.errors import Problem
from hubbound.files.paths import why_unsafe
from hubbound.files.shape import convert, invalid
from hubbound.files.text import parse_toml
from hubbound.runtime.event import STOP_TRIGGERS, TEXT_FIELDS, TOOL_TRIGGERS

CASES_FILE = "cases.toml"
DATA_PREFIX = "$HUBBOUND_DATA_DIR/"
Expectation = Literal["pass", "block", "ask", "approve", "rewrite", "context", "error"]
_EXAMPLES: dict[str, dict[str, str]] = {
    "shell": {"command": "echo hello"},
    "read": {"file_path": "notes.txt"},
    "write": {"file_path": "notes.txt", "content": "hello\n"},
    "search": {"pattern": "hello"},
    "fetch": {"url": "https://example.com/"},
}


class Case(Model, frozen=True):
    """One made-up event. Without `expect`, the answer is shown and any but an error passes."""

    name: str = ""
    expect: Expectation | None = None
    contains: Annotated[str, Meta(description="Text in the reason, context or rewrite.")] = ""
    trigger: Annotated[Trigger | None, Meta(description="By default the first hook's.")] = None
    tool: Annotated[Tool | None, Meta(description="By default guessed from the fields.")] = None
    command: str | None = None
    path: Annotated[str | None, Meta(description="Relative to the scratch project.")] = None
    content: str | None = None
    input: Annotated[dict[str, Any], Meta(description="More tool input, in neutral names.")] = {}
    prompt: str = "hello"
    output: Annotated[str, Meta(description="The tool's output, or its error.")] = "done"
    source: Annotated[str, Meta(description="By default startup, or auto for compaction.")] = ""
    stop_hook_active: bool = False
    files: Annotated[dict[str, str], Meta(description="Made in the project first.")] = {}
    git: Annotated[bool, Meta(description="Make the project a git repository on main.")] = False
    env: dict[str, str] = {}
    leaves: Annotated[dict[str, str], Meta(description="Text in files afterwards.")] = {}


class Cases(Model, frozen=True):
    """cases.toml, beside an artifact's manifest."""

    format: Literal[1] = 1
    cases: list[Case] = field(default_factory=list, name="case")


def read_cases(data: bytes) -> list[Case]:
    """The cases in a file."""
    cases = convert(parse_toml(data, CASES_FILE), Cases, CASES_FILE).cases
    problems = [
        Problem(CASES_FILE, f"case[{index}]", f"{path} {why}", "name a file inside the project.")
        for index, case in enumerate(cases)
        for path in [*case.files, *(path.removeprefix(DATA_PREFIX) for path in case.leaves)]
        if (why := why_unsafe(path))
    ]
    problems += [
        Problem(CASES_FILE, f"case[{index}].expect", "this key is missing", 'add it, as in "pass".')
        for index, case in enumerate(cases)
        if case.expect is None
    ]
    if problems:
        raise invalid(CASES_FILE, problems)
    return cases


def trigger_of(case: Case, hooks: list[Hook]) -> str:
    """The trigger that a case is for: its own, or that of the first hook that its fields suit."""
    triggers = [hook.trigger for hook in hooks]
    if case.command is not None or case.path is not None or case.tool or case.input:
        triggers = [trigger for trigger in triggers if trigger in TOOL_TRIGGERS] or ["pre_action"]
    elif case.prompt != Case().prompt:
        triggers = ["prompt_submit"]
    return case.trigger or triggers[0]


def tool_call(
    case: Case, hooks: list[Hook], project: Path, home: Path
) -> tuple[str, dict[str, Any]]:
    """A case's tool kind and neutral input."""
    given = {"command": case.command, "file_path": case.path, "content": case.content}
    arguments = {**{key: value for key, value in given.items() if value is not None}, **case.input}
    signs = {
        "command": "shell",
        "content": "write",
        "old_string": "write",
        "url": "fetch",
        "pattern": "search",
    }
    guessed = [kind for key, kind in signs.items() if key in arguments]
    wanted = [
        tool for hook in hooks if hook.trigger == trigger_of(case, hooks) for tool in hook.tools
    ]
    if "file_path" in arguments:
        guessed.append("read" if "read" in wanted and "write" not in wanted else "write")
    kind = case.tool or next(iter([*guessed, *wanted]), "shell")
    examples = {} if "old_string" in arguments else _EXAMPLES.get(kind, {})
    arguments = {**examples, **arguments}
    if isinstance(path := arguments.get("file_path"), str):
        arguments["file_path"] = str(home / path[2:] if path.startswith("~/") else project / path)
    return kind, arguments


def other_fields(case: Case, trigger: str) -> dict[str, Any]:
    """The neutral fields of a case's event, apart from a tool call."""
    source = case.source or ("startup" if trigger == "session_start" else "auto")
    known = {
        "prompt": case.prompt,
        "tool_output": case.output,
        "error": case.output,
        "source": source,
    }
    fields: dict[str, Any] = {
        key: known[key] for key in TEXT_FIELDS.get(trigger, ()) if key in known
    }
    if trigger in STOP_TRIGGERS:
        fields["stop_hook_active"] = case.stop_hook_active
    return fields

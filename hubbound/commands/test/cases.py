"""An artifact's test cases: a neutral event and the answer that it should get."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from hubbound.artifact.manifest import Hook
from hubbound.artifact.vocabulary import Model, Tool, Trigger
from hubbound.errors import Problem
from hubbound.files.paths import collisions, why_unsafe
from hubbound.files.shape import convert, invalid
from hubbound.files.text import parse_toml
from hubbound.runtime.contract import AFTER_A_CALL, STOP_TRIGGERS, TEXT_FIELDS, TOOL_TRIGGERS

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
_EVENT_KEYS = (
    *("trigger", "tool", "command", "path", "content", "input", "prompt", "output", "exit_code"),
    *("source", "stop_hook_active"),
)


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
    exit_code: Annotated[
        int | None, Meta(description="After a shell call: how it ended. By default with 0.")
    ] = None
    source: Annotated[str, Meta(description="By default startup, or auto for compaction.")] = ""
    stop_hook_active: bool = False
    files: Annotated[dict[str, str], Meta(description="Made before the event.")] = {}
    git: Annotated[bool, Meta(description="Make the project a git repository on main.")] = False
    env: dict[str, str] = {}
    leaves: Annotated[dict[str, str], Meta(description="Text in files afterwards.")] = {}
    options: Annotated[dict[str, Any], Meta(description="Values for the artifact's options.")] = {}
    steps: Annotated[list["Case"], Meta(description="Several events of one session.")] = []

    @property
    def events(self) -> list["Case"]:
        """Its steps, each with what the case says for all of them, or else the case itself."""
        if not self.steps:
            return [self]
        steps = [
            replace(step, env=self.env | step.env, options=self.options | step.options)
            for step in self.steps
        ]
        first = steps[0]
        steps[0] = replace(first, files=self.files | first.files, git=self.git or first.git)
        last = steps[-1]
        steps[-1] = replace(
            last,
            expect=last.expect or self.expect,
            contains=last.contains or self.contains,
            leaves=self.leaves | last.leaves,
        )
        return steps


class Cases(Model, frozen=True):
    """cases.toml, beside an artifact's manifest."""

    format: Literal[1] = 1
    cases: list[Case] = field(default_factory=list, name="case")


def read_cases(data: bytes) -> list[Case]:
    """The cases in a file."""
    cases = convert(parse_toml(data, CASES_FILE), Cases, CASES_FILE).cases
    problems: list[Problem] = []
    for index, case in enumerate(cases):
        key = f"case[{index}]"
        problems += [*_case_problems(case, key), *_step_problems(case, key)]
        if all(event.expect is None for event in case.events):
            fix = 'add it, as in "pass".'
            problems.append(Problem(CASES_FILE, f"{key}.expect", "this key is missing", fix))
    if problems:
        raise invalid(CASES_FILE, problems)
    return cases


def _step_problems(case: Case, key: str) -> Iterator[Problem]:
    for index, step in enumerate(case.steps):
        yield from _case_problems(step, f"{key}.steps[{index}]")
        if step.steps:
            message = "a step is one event"
            yield Problem(CASES_FILE, f"{key}.steps[{index}].steps", message, "move them up.")
    for name in _EVENT_KEYS if case.steps else ():
        if getattr(case, name) != getattr(Case(), name):
            message = "a case with steps has no event of its own"
            yield Problem(CASES_FILE, f"{key}.{name}", message, "move it into a step.")


def _case_problems(case: Case, key: str) -> Iterator[Problem]:
    for path in [*case.files, *case.leaves]:
        if why := why_unsafe(path.removeprefix(DATA_PREFIX)):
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


def trigger_of(case: Case, hooks: list[Hook]) -> str:
    """The trigger that a case is for: its own, or that of the first hook that its fields suit."""
    if case.trigger:
        return case.trigger
    if case.exit_code is not None:
        return next((hook.trigger for hook in hooks if hook.trigger in AFTER_A_CALL), "post_action")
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
        "last_message": case.output,
        "source": case.source or usual_source,
    }
    fields: dict[str, Any] = {
        key: known[key] for key in TEXT_FIELDS.get(trigger, ()) if key in known
    }
    if trigger in STOP_TRIGGERS:
        fields["stop_hook_active"] = case.stop_hook_active
    return fields

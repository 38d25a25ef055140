"""What a script that was written for one agent expects of it, wherever the script runs.

A store holds only the tables of the agents that it serves, so these facts travel in this part.
Those that the adapters have come from `names`. The importer reads them too, and it alone needs the
titles, timeouts, shells and turns. Tools and their fields are keyed by Claude Code's names.
"""

from __future__ import annotations

from .claude import EVENTS
from .names import NAMES

UNLIMITED = 10_000
#: The key by which a hook replaces the output of an MCP tool in Cursor, and of no other tool.
MCP_OUTPUT = "updated_mcp_tool_output"


class Dialect:
    """The defaults are what the agents that follow Claude Code have in common."""

    #: The tools that a script is shown, where the adapter's first of that kind will not do.
    other_tools: dict[str, str] = {}
    #: The names of events that the agent lacks, where they do not follow from Claude Code's.
    other_events: dict[str, str] = {}
    #: Whether the name of an event that the agent lacks starts with a small letter.
    is_camel_case = False
    #: The names of input fields, where they are not Claude Code's.
    fields: dict[str, str] = {}
    #: More names by which a matcher finds a tool.
    aliases: dict[str, tuple[str, ...]] = {}
    #: The variables that name the project.
    variables: tuple[str, ...] = ()
    #: "search" for a regular expression anywhere in a name, "whole" for one over all of it, and
    #: "names" if plain names are compared as they are.
    matching = "search"
    #: Whether hooks start in the project root, and not where the session is.
    starts_in_root = False
    #: Whether a command that matches twice runs once.
    runs_once = False
    #: Whether handlers run one after another, and then whether a block spares the rest.
    takes_turns = False
    ends_at_a_block = False
    #: How often in a row a stop hook may send the agent back.
    rounds = UNLIMITED
    #: Seconds for a handler without a timeout, and for the events that have their own.
    timeout: float = 60
    timeouts: dict[str, float] = {}
    shell = "/usr/bin/env bash"

    def __init__(self) -> None:
        names = NAMES[type(self).__name__.lower()]
        self.title: str = names["title"]
        self.events: dict[str, str] = {**self.other_events, **names["events"]}
        self.tools: dict[str, str] = {**names["tools"], **self.other_tools}
        #: How an MCP tool's name is made from `server` and `tool`.
        self.mcp: str = names["mcp"]

    def event(self, trigger: str) -> str:
        """The usual name of a trigger's event."""
        name = EVENTS.get(trigger, trigger)
        if self.is_camel_case:
            name = name[0].lower() + name[1:]
        return self.events.get(trigger, name)

    def seconds(self, trigger: str) -> float:
        """What a handler gets that names no timeout."""
        return self.timeouts.get(trigger, self.timeout)


class Claude(Dialect):
    aliases = {"Agent": ("Task",)}
    variables = ("CLAUDE_PROJECT_DIR",)
    matching = "names"
    runs_once = True
    rounds = 8
    timeout = 600
    timeouts = {"prompt_submit": 30, "session_end": 1.5}
    shell = "/bin/sh"


class Codex(Dialect):
    other_tools = {"Edit": "apply_patch", "Read": "Read"}
    aliases = {"apply_patch": ("Write", "Edit"), "spawn_agent": ("Agent",)}
    matching = "names"
    timeout = 600


class Gemini(Dialect):
    variables = ("GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR")
    runs_once = True


class Qwen(Dialect):
    aliases = {
        "run_shell_command": ("Bash", "Shell"),
        "read_file": ("Read", "ReadFile"),
        "write_file": ("Write", "WriteFile"),
        "edit": ("Edit",),
        "grep_search": ("Grep",),
        "glob": ("Glob",),
        "web_fetch": ("WebFetch",),
        "agent": ("Agent", "Task"),
    }
    variables = ("QWEN_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    runs_once = True
    rounds = 8


class Copilot(Dialect):
    is_camel_case = True
    fields = {
        "file_path": "path",
        "content": "file_text",
        "old_string": "old_str",
        "new_string": "new_str",
    }
    variables = ("COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    matching = "whole"
    starts_in_root = takes_turns = ends_at_a_block = True
    rounds = 8
    timeout = 30


class Cursor(Dialect):
    other_tools = {"Edit": "Write", "Glob": "Grep", "WebFetch": "WebFetch"}
    other_events = {"agent_error": "errorOccurred"}
    is_camel_case = True
    variables = ("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    starts_in_root = True
    rounds = 5


class Bob(Dialect):
    other_tools = {"Edit": "search_and_replace"}
    fields = {"file_path": "path", "old_string": "search", "new_string": "replace"}
    starts_in_root = takes_turns = ends_at_a_block = True
    timeout = 10
    shell = "/bin/sh"


class Devin(Dialect):
    variables = ("DEVIN_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    starts_in_root = True
    timeout = 55  # its own is not known, and this is the most that fits in every agent
    shell = "/bin/sh"


class Xbot(Dialect):
    fields = {"file_path": "path"}
    variables = ("XBOT_PROJECT_DIR",)
    matching = "names"
    starts_in_root = takes_turns = True
    timeout = 30
    shell = "/bin/sh"


DIALECTS = {kind.__name__.lower(): kind() for kind in Dialect.__subclasses__()}
#: Cursor's events for one kind of tool, each with the trigger and the kind that it stands for.
CURSOR_EVENTS = {
    "beforeShellExecution": ("pre_action", "shell"),
    "afterShellExecution": ("post_action", "shell"),
    "beforeMCPExecution": ("pre_action", "mcp"),
    "afterMCPExecution": ("post_action", "mcp"),
    "beforeReadFile": ("pre_action", "read"),
    "afterFileEdit": ("post_action", "write"),
}

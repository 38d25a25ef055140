"""What a script that was written for one agent expects of it, wherever the script runs.

A store holds only the tables of the agents that it serves, so these facts travel with the
dispatcher. The importer reads them too, and it alone needs the titles, timeouts, shells and turns.
Tools and their fields are keyed by Claude Code's names.
"""

from __future__ import annotations

from .claude import EVENTS

UNLIMITED = 10_000
#: The key by which a hook replaces the output of an MCP tool in Cursor, and of no other tool.
MCP_OUTPUT = "updated_mcp_tool_output"


class Dialect:
    """The defaults are what the agents that follow Claude Code have in common."""

    title = ""
    #: The names of events, tools and input fields, where they are not Claude Code's.
    events: dict[str, str] = {}
    tools: dict[str, str] = {}
    fields: dict[str, str] = {}
    #: More names by which a matcher finds a tool.
    aliases: dict[str, tuple[str, ...]] = {}
    mcp = "mcp__{server}__{tool}"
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

    def event(self, trigger: str) -> str:
        """The usual name of a trigger's event."""
        return self.events.get(trigger) or EVENTS.get(trigger, trigger)

    def seconds(self, trigger: str) -> float:
        """What a handler gets that names no timeout."""
        return self.timeouts.get(trigger, self.timeout)


class Claude(Dialect):
    title = "Claude Code"
    aliases = {"Agent": ("Task",)}
    variables = ("CLAUDE_PROJECT_DIR",)
    matching = "names"
    runs_once = True
    rounds = 8
    timeout = 600
    timeouts = {"prompt_submit": 30, "session_end": 1.5}
    shell = "/bin/sh"


class Codex(Dialect):
    title = "Codex"
    tools = {"Write": "apply_patch", "Edit": "apply_patch", "Agent": "spawn_agent"}
    aliases = {"apply_patch": ("Write", "Edit"), "spawn_agent": ("Agent",)}
    matching = "names"
    timeout = 600


class Gemini(Dialect):
    title = "Gemini CLI"
    events = {
        "prompt_submit": "BeforeAgent",
        "pre_action": "BeforeTool",
        "post_action": "AfterTool",
        "agent_stop": "AfterAgent",
    }
    tools = {
        "Bash": "run_shell_command",
        "Read": "read_file",
        "Write": "write_file",
        "Edit": "replace",
        "Grep": "grep_search",
        "Glob": "glob",
        "WebFetch": "web_fetch",
        "WebSearch": "google_web_search",
        "Agent": "invoke_agent",
    }
    mcp = "mcp_{server}_{tool}"
    variables = ("GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR")
    runs_once = True


class Qwen(Dialect):
    title = "Qwen Code"
    tools = {**Gemini.tools, "Edit": "edit", "WebSearch": "web_search", "Agent": "agent"}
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
    title = "Copilot CLI"
    events = {
        **{trigger: name[0].lower() + name[1:] for trigger, name in EVENTS.items()},
        "prompt_submit": "userPromptSubmitted",
        "agent_stop": "agentStop",
        "agent_error": "errorOccurred",
    }
    tools = {
        "Bash": "bash",
        "Read": "view",
        "Write": "create",
        "Edit": "edit",
        "Grep": "grep",
        "Glob": "glob",
        "WebFetch": "web_fetch",
        "WebSearch": "web_search",
        "Agent": "task",
    }
    fields = {
        "file_path": "path",
        "content": "file_text",
        "old_string": "old_str",
        "new_string": "new_str",
    }
    mcp = "{server}-{tool}"
    variables = ("COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    matching = "whole"
    starts_in_root = takes_turns = ends_at_a_block = True
    rounds = 8
    timeout = 30


class Cursor(Dialect):
    title = "Cursor"
    events = {**Copilot.events, "prompt_submit": "beforeSubmitPrompt", "agent_stop": "stop"}
    tools = {"Bash": "Shell", "Edit": "Write", "Glob": "Grep", "Agent": "Task"}
    mcp = "MCP:{tool}"
    variables = ("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    starts_in_root = True
    rounds = 5


class Bob(Dialect):
    title = "IBM Bob"
    tools = {
        "Bash": "execute_command",
        "Read": "read_file",
        "Write": "write_file",
        "Edit": "search_and_replace",
        "Grep": "grep",
        "Glob": "glob",
        "WebFetch": "web_fetch",
        "WebSearch": "web_search",
        "Agent": "spawn_subagent",
    }
    fields = {"file_path": "path", "old_string": "search", "new_string": "replace"}
    starts_in_root = takes_turns = ends_at_a_block = True
    timeout = 10
    shell = "/bin/sh"


class Devin(Dialect):
    title = "Devin"
    events = {"context_post_compact": "PostCompaction"}
    tools = {
        "Bash": "exec",
        "Read": "read",
        "Write": "write",
        "Edit": "edit",
        "Grep": "grep",
        "Glob": "glob",
        "WebFetch": "webfetch",
        "WebSearch": "web_search",
        "Agent": "run_subagent",
    }
    variables = ("DEVIN_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    starts_in_root = True
    timeout = 55  # its own is not known, and this is the most that fits in every agent
    shell = "/bin/sh"


class Xbot(Dialect):
    title = "xbot"
    events = {
        "subagent_start": "SubAgentStart",
        "subagent_stop": "SubAgentStop",
        "agent_stop": "AgentStop",
        "agent_error": "AgentError",
        "cron_fired": "CronFired",
        "webhook_received": "WebhookReceived",
    }
    tools = {
        "Bash": "Shell",
        "Write": "FileCreate",
        "Edit": "FileReplace",
        "WebFetch": "Fetch",
        "Agent": "SubAgent",
    }
    fields = {"file_path": "path"}
    mcp = "mcp_{server}_{tool}"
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

"""The adapter's model: everything that HubBound knows about one provider, as data."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from hubbound.artifact.manifest import END, Model, Name, ToolKind, Trigger

Scope = Literal["project", "local", "user"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
Ability = Literal["block", "context", "approve", "ask", "rewrite"]
Style = Literal["claude", "codex", "gemini", "copilot", "cursor", "bob", "devin", "xbot"]
Liberty = Literal["comments", "trailing_commas", "bom", "link"]
RelativePath = Annotated[
    str,
    Meta(
        pattern=rf"^(?!(?:.*/)?\.\.(?:/|$))[\w.-]+(?:/[\w .-]+)*{END}",
        description="Use a relative path without .. in it.",
    ),
]
Places = Annotated[
    list[str],
    Meta(description="Where to look, in order: a.b.0 in the payload, or $NAME in the environment."),
]


class Evidence(Model, frozen=True):
    """How the adapter's facts are known."""

    level: Literal["run", "source", "documented"] = "documented"
    version: str = ""
    detail: str = ""


class Detect(Model, frozen=True):
    """Signs that the agent is in use, besides its user folder."""

    programs: list[str] = []
    project: list[RelativePath] = []


class Home(Model, frozen=True):
    """The agent's user folder: `default` under the home folder, or `inside` under `variable`."""

    default: RelativePath
    variable: str = ""
    inside: str = ""


class ScopeFile(Model, frozen=True):
    """The config of one scope, relative to the project or, in user scope, to the user folder."""

    file: RelativePath
    key: Annotated[str, Meta(description="The key that holds the events; empty for the root.")] = (
        "hooks"
    )
    root: Annotated[
        str,
        Meta(
            pattern=rf"^(?:\.|\$\{{[A-Z_][A-Z0-9_]*\}}){END}",
            description="How a command names the project: . or ${VARIABLE}.",
        ),
    ] = "."
    search_up: Annotated[bool, Meta(description="The root may be a subfolder of the project.")] = (
        False
    )
    git_top_only: Annotated[bool, Meta(description="Read only at a repository's top.")] = False
    required: Annotated[dict[str, bool | int], Meta(description="Keys needed at the root.")] = {}
    owned: Annotated[bool, Meta(description="The whole file is HubBound's.")] = False
    rejects: Annotated[list[Liberty], Meta(description="What makes the agent drop the file.")] = []
    doubts: Annotated[list[Liberty], Meta(description="What it is not known to accept.")] = []
    trust: Annotated[str, Meta(description="A trust step that HubBound cannot confirm.")] = ""
    note: str = ""


class Config(Model, frozen=True):
    """How a registration is written, and what else the agent's parser demands."""

    layout: Literal["grouped", "flat"] = "grouped"
    typed: Annotated[bool, Meta(description='Handlers have "type": "command".')] = True
    command_key: str = "command"
    timeout_key: str = "timeout"
    milliseconds_from: Annotated[
        int | None, Meta(description="Timeouts of this many seconds or more are written in ms.")
    ] = None
    fixed_timeout: Annotated[
        int, Meta(ge=0, description="Always these seconds and no matcher, so entries never change.")
    ] = 0
    only_root_keys: list[str] = []
    only_events: list[str] = []
    only_group_keys: list[str] = []
    only_handler_keys: list[str] = []
    only_types: list[str] = []
    only_lists: Annotated[bool, Meta(description="Each event must be a list of objects.")] = False
    only_full_groups: Annotated[bool, Meta(description="No group may be empty.")] = False
    handler_off_key: Annotated[str, Meta(description="Switches a handler off when true.")] = ""
    reload: Annotated[str, Meta(description="What the user does after a change.")] = ""


class OffSwitch(Model, frozen=True):
    """A setting that stops hooks. `file` is relative to the project or to the user folder."""

    scope: Scope
    key: list[str]
    value: bool = True
    file: RelativePath | None = None
    affects: list[Scope] = field(default_factory=lambda: list(SCOPES))


class Sign(Model, frozen=True):
    """Marks a firing on which no hook runs."""

    has: Places = []
    lacks: Places = []
    reply: str = ""


class Event(Model, frozen=True):
    """The native event of one trigger."""

    name: str
    can: list[Ability] = []
    untested: Annotated[
        list[Ability | Literal["fires"]],
        Meta(description="Claims that a provider which was run for real has not shown."),
    ] = []
    gap: Annotated[str, Meta(description="A known gap in when it fires.")] = ""
    silent: Annotated[str, Meta(description="Why it is not known to fire at all.")] = ""
    ignore: list[Sign] = []
    echoes_stop: Annotated[
        bool, Meta(description="A stop hook's reason comes back as a prompt, and is dropped.")
    ] = False


class Tool(Model, frozen=True):
    """One native tool."""

    kind: ToolKind
    fields: Annotated[dict[str, str], Meta(description="Neutral name = native name.")] = {}
    output: Places = []
    patch: Annotated[bool, Meta(description="Its input is *** Begin Patch text.")] = False
    like: Annotated[str, Meta(description="Claude's name, if not the usual one of its kind.")] = ""


class Mcp(Model, frozen=True):
    """An MCP tool is named prefix, server, separator, tool. No separator means no server."""

    prefix: str = "mcp__"
    separator: str = "__"


class Payload(Model, frozen=True):
    """Where the payload holds each neutral field. The defaults are Claude Code's."""

    event_name: Places = field(default_factory=lambda: ["hook_event_name"])
    session_id: Places = field(default_factory=lambda: ["session_id"])
    cwd: Places = field(default_factory=lambda: ["cwd"])
    cwd_suffix: Annotated[str, Meta(description="Starts a label after the folder's name.")] = ""
    tool_name: Places = field(default_factory=lambda: ["tool_name"])
    tool_input: Places = field(default_factory=lambda: ["tool_input"])
    tool_output: Places = field(default_factory=lambda: ["tool_response"])
    error: Places = field(default_factory=lambda: ["error"])
    prompt: Places = field(default_factory=lambda: ["prompt"])
    prompt_notes: Annotated[
        list[tuple[str, str]], Meta(description="Start and end of blocks added to a prompt.")
    ] = []
    source: Places = field(default_factory=lambda: ["source", "trigger"])
    sources: Annotated[dict[str, str], Meta(description="Native source = neutral source.")] = {}
    reason: Places = field(default_factory=lambda: ["reason"])
    agent_type: Places = field(default_factory=lambda: ["agent_type"])
    last_message: Places = field(default_factory=lambda: ["last_assistant_message"])
    summary: Places = field(default_factory=lambda: ["compact_summary"])
    stop_hook_active: Places = field(default_factory=lambda: ["stop_hook_active"])


class Adapter(Model, frozen=True):
    """One provider: its files, events, tools, payload and reply style."""

    format: Literal[1]
    name: Name
    title: str
    reply: Style
    home: Home
    scopes: dict[Scope, ScopeFile]
    events: dict[Trigger, Event]
    unmapped: Annotated[dict[Trigger, str], Meta(description="Why a trigger has no event.")] = {}
    tools: dict[str, Tool] = {}
    mcp: Mcp = Mcp()
    payload: Payload = field(default_factory=Payload)
    config: Config = field(default_factory=Config)
    detect: Detect = field(default_factory=Detect)
    evidence: Evidence = Evidence()
    off_switches: list[OffSwitch] = []
    borrowed: Annotated[
        list[Sign], Meta(description="Signs that another agent is running this one's config.")
    ] = []
    max_reply: Annotated[int, Meta(description="Bytes past which a reply is ignored.")] = 0
    quirk: Literal["", "xbot", "codex"] = ""

    def event_for(self, trigger: str) -> Event | None:
        """The native event of a trigger, which may be one that no provider knows."""
        return next((event for name, event in self.events.items() if name == trigger), None)

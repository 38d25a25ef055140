"""The adapter's model: everything that HubBound knows about one provider, as data."""

from typing import Annotated, Literal

from msgspec import Meta, field

from hubbound.artifact.vocabulary import END, Model, Name, Trigger
from hubbound.provider.events import Event, Sign
from hubbound.provider.evidence import Evidence
from hubbound.provider.payload import Outcome, Payload, Transcript
from hubbound.provider.system import System
from hubbound.provider.tools import CdShell, Gap, Mcp, Tool
from hubbound.provider.windows import Windows

Scope = Literal["project", "local", "user", "system"]
Style = Literal[
    "claude",
    "codex",
    "gemini",
    "copilot",
    "cursor",
    "bob",
    "devin",
    "xbot",
    "plugin",
    "openhands",
    "kimi",
    "vibe",
    "hermes",
    "cline",
    "vscode",
    "antigravity",
    "kiro",
]
Format = Literal["json", "toml", "yaml", "plugin", "scripts"]
Liberty = Literal["comments", "trailing_commas", "bom", "link", "slashes"]
Shape = Literal[
    "null",
    "boolean",
    "text",
    "words",
    "number",
    "positive",
    "integer",
    "unsigned",
    "count",
    "list",
    "object",
    "texts",
    "objects",
    "text_map",
    "js_regex",
    "go_regex",
]
Shapes = Annotated[
    dict[str, list[Shape]], Meta(description="A key = the shapes that it may have, if it is there.")
]
Root = Annotated[
    str,
    Meta(
        pattern=rf"^(?:\.\.?|\$\{{[A-Z_][A-Z0-9_]*\}}){END}",
        description="How a command names the project: . or ${VARIABLE}, "
        "or .. if hooks start in the folder of their config.",
    ),
]
RelativePath = Annotated[
    str,
    Meta(
        pattern=rf"^(?!(?:.*/)?\.\.(?:/|$))[\w.-]+(?:/[\w .-]+)*{END}",
        description="Use a relative path without .. in it.",
    ),
]


class Detect(Model, frozen=True):
    """Signs that the agent is in use, besides its user folder."""

    programs: list[str] = []
    project: list[RelativePath] = []
    home: Annotated[
        list[RelativePath],
        Meta(description="Folders under the home folder that count in place of the user folder."),
    ] = []
    of_others: Annotated[
        list[str], Meta(description="Globs of what other agents keep in the user folder.")
    ] = []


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
    root: Root = "."
    search_up: Annotated[bool, Meta(description="The root may be a subfolder of the project.")] = (
        False
    )
    git_top_only: Annotated[bool, Meta(description="Read only at a repository's top.")] = False
    required: Annotated[
        dict[str, bool | int | str], Meta(description="Keys needed at the root.")
    ] = {}
    owned: Annotated[bool, Meta(description="The whole file is HubBound's.")] = False
    rejects: Annotated[list[Liberty], Meta(description="What makes the agent drop the file.")] = []
    doubts: Annotated[list[Liberty], Meta(description="What it is not known to accept.")] = []
    trust: Annotated[str, Meta(description="A trust step that HubBound cannot confirm.")] = ""
    note: str = ""
    format: Annotated[Format, Meta(description="What the file is; for scripts, a folder.")] = "json"
    root_only: Annotated[
        bool, Meta(description="The agent reads this file only when it starts in the project root.")
    ] = False
    for_subfolders: Annotated[
        bool, Meta(description="The local file is read from subfolders, and repeats these entries.")
    ] = False
    in_worktree: Annotated[
        Literal["own", "main", "both"],
        Meta(description="In a linked worktree, whose copy of the file the agent reads."),
    ] = "own"
    #: The root of the entries that HubBound 0.2.0 wrote, if it was another.
    earlier_root: Root | None = None


class Demands(Model, frozen=True):
    """What the agent demands of everybody's entries. One that falls short voids the file."""

    scopes: Annotated[list[Scope], Meta(description="Only in these scopes.")] = []
    events: Annotated[list[str], Meta(description="Only under these native events.")] = []
    root: Shapes = {}
    event: Annotated[list[Shape], Meta(description="The shapes of an event's value.")] = []
    group: Shapes = {}
    group_needs: Annotated[list[str], Meta(description="Keys that each group must have.")] = []
    handler: Shapes = {}
    most: Annotated[dict[str, int], Meta(description="A handler's key = its highest value.")] = {}
    for_types: Annotated[list[str], Meta(description="`handler` is only for these types.")] = []
    types: Annotated[
        dict[str, list[str]],
        Meta(description='Each handler type, or "" for none = the keys it needs; a|b is either.'),
    ] = {}
    like_go: Annotated[
        bool, Meta(description="Null fits anywhere, and the case of a key does not matter.")
    ] = False
    effect: Annotated[str, Meta(description="What the agent does, if it still loads the file.")] = (
        ""
    )
    own_event: Annotated[bool, Meta(description="The effect stays within that event.")] = False


class Config(Model, frozen=True):
    """How a registration is written, and what else the agent's parser demands."""

    layout: Literal["grouped", "flat", "named", "list"] = "grouped"
    match_all: Annotated[
        str, Meta(description="The matcher for every tool, if a group must have one.")
    ] = ""
    typed: Annotated[bool, Meta(description='Handlers have "type": "command".')] = True
    command_key: str = "command"
    timeout_key: str = "timeout"
    milliseconds_from: Annotated[
        int | None, Meta(description="A timeout of this number or more means milliseconds.")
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
    demands: list[Demands] = []
    event_key: Annotated[
        str, Meta(description="In TOML and the list layout, the key that names the event.")
    ] = "event"
    name_key: Annotated[
        str, Meta(description="A key that takes a name which no other entry has.")
    ] = ""
    status_key: Annotated[
        str, Meta(description="In JSON, a key whose text is shown in place of the command.")
    ] = ""
    shim: Annotated[
        Literal["opencode", "pi"], Meta(description="For a plugin, whose interface it is for.")
    ] = "opencode"
    suffixes: Annotated[
        list[Annotated[str, Meta(pattern=rf"^(?:\.\w+)?{END}")]],
        Meta(min_length=1, description="For scripts, what may follow an event's name, best first."),
    ] = field(default_factory=lambda: [".sh"])


class OffSwitch(Model, frozen=True):
    """A setting that stops hooks. `file` is relative to the project or to the agent's folder."""

    scope: Scope
    key: list[str]
    value: bool = True
    file: RelativePath | None = None
    drop_ins: Annotated[str, Meta(description="A glob of managed files that override it.")] = ""
    or_lists: Annotated[str, Meta(description="A managed list with this word counts too.")] = ""
    affects: list[Scope] = field(default_factory=lambda: ["project", "local", "user"])
    lists_handlers: Annotated[
        bool,
        Meta(description="It is a list of the names or commands of the handlers that are off."),
    ] = False
    is_any_text: Annotated[bool, Meta(description="Any text as its value can stop hooks.")] = False
    is_path: Annotated[
        bool, Meta(description="It replaces PATH, and stops hooks if sh or python3 is not on it.")
    ] = False


class Guest(Model, frozen=True):
    """Another agent that loads this one's config."""

    title: str
    home: Annotated[RelativePath, Meta(description="Its folder under the home folder.")]
    detect: Detect = field(default_factory=Detect)
    tools: dict[str, Tool] = {}
    notes: Annotated[
        dict[Scope, tuple[str, str]], Meta(description="What does not work there, and what to do.")
    ] = {}
    provider: Annotated[
        str, Meta(description="Its own adapter. Where that has every hook too, there is no note.")
    ] = ""
    sign: Annotated[
        Sign | None, Meta(description="Marks its events, which skip the hooks of its own adapter.")
    ] = None
    events: Annotated[
        dict[Trigger, Event], Meta(description="Its events, if it answers in a style of its own.")
    ] = {}
    reply: Style = "claude"


class Loaded(Model, frozen=True):
    """More files from which the agent takes hooks."""

    scope: Scope
    glob: Annotated[
        str, Meta(description="From the scope's folder, / or ~/. It may have ${NAME:-default}.")
    ]
    holds: Annotated[
        Literal["config", "skills", "plugin", "code", "packages"],
        Meta(description="Skills and a plugin are folders. Packages are listed under `key`."),
    ] = "config"
    key: Annotated[str | None, Meta(description="Its key, if not that of the scope.")] = None
    like: Annotated[Scope | None, Meta(description="The scope whose rules it follows.")] = None
    loose: Annotated[bool, Meta(description="It has another form, whose rules are not known.")] = (
        False
    )
    of: Annotated[str, Meta(description="The provider whose file it is, if another's.")] = ""
    unless_false: Annotated[list[str], Meta(description="The setting that stops its loading.")] = []


class Loads(Model, frozen=True):
    """What the agent does with everybody's hooks, for `scan`."""

    files: list[Loaded] = []
    plugin_files: Annotated[
        list[RelativePath], Meta(description="A plugin's hooks, if no manifest names them.")
    ] = []
    events: Annotated[
        list[str] | None, Meta(description="All its events that have no trigger, if known.")
    ] = None
    variables: Annotated[
        list[str] | None, Meta(description="All the variables that name the project, if known.")
    ] = None
    repeats: Annotated[bool, Meta(description="It runs a command each time that it is listed.")] = (
        False
    )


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
    transcript: Transcript | None = None
    config: Config = field(default_factory=Config)
    detect: Detect = field(default_factory=Detect)
    evidence: Evidence = Evidence()
    windows: Windows | None = None
    system: System | None = None
    off_switches: list[OffSwitch] = []
    borrowed: Annotated[
        list[Sign], Meta(description="Signs that another agent is running this one's config.")
    ] = []
    max_reply: Annotated[int, Meta(description="Bytes past which a reply is ignored.")] = 0
    quirk: Literal[
        "", "xbot", "codex", "droid", "goose", "grok", "hermes", "openhands", "pi", "vibe"
    ] = ""
    harmless: Annotated[
        list[str], Meta(description="Tools that neither run a command nor touch the user's files.")
    ] = []
    cd_tool: Annotated[
        str, Meta(description="A tool that moves the folder of later calls, by its path or a cd.")
    ] = ""
    cd_shell: CdShell | None = None
    gaps: list[Gap] = []
    unhooked: Annotated[
        list[str], Meta(description="The agent's surfaces that run no hook, such as an app.")
    ] = []
    guests: list[Guest] = []
    hook_files: Annotated[
        list[str],
        Meta(description="Globs of more files that steer its hooks. ~/ is the user folder."),
    ] = []
    loads: Loads = field(default_factory=Loads)

    @property
    def all_tools(self) -> dict[str, Tool]:
        """Every tool that a registration may be run for: the agent's own, then its guests'."""
        tools = dict(self.tools)
        for guest in self.guests:
            for name, tool in guest.tools.items():
                tools.setdefault(name, tool)
        return tools

    @property
    def is_importable(self) -> bool:
        """Whether it keeps its handlers in JSON, under their events, as `import` needs them."""
        is_json = all(scope.format == "json" for scope in self.scopes.values())
        return is_json and self.config.layout in ("grouped", "flat")

    def event_for(self, trigger: str) -> Event | None:
        """The native event of a trigger, which may be one that no provider knows."""
        return next((event for name, event in self.events.items() if name == trigger), None)

    def tells_outcome(self, trigger: str) -> bool:
        """Whether a hook after a shell call can tell a failure from a success."""
        signs = self.payload.outcome or Outcome()
        tells = signs.exit_code or signs.success or "shell" in signs.assumed
        return trigger == "post_action_failure" or bool(tells)

"""The manifest's model, and the words that it may use."""

from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta

from hubbound.runtime.contract import BEFORE_A_CALL, DEFAULT_TIMEOUT, STOP_TRIGGERS

MANIFEST_NAMES = ("hubbound.json", "hubbound.toml")

Trigger = Literal[
    "session_start",
    "session_end",
    "prompt_submit",
    "pre_action",
    "post_action",
    "post_action_failure",
    "post_action_batch",
    "permission_request",
    "subagent_start",
    "subagent_stop",
    "context_pre_compact",
    "context_post_compact",
    "agent_stop",
    "agent_error",
    "cron_fired",
    "webhook_received",
    "notification",
]
TRIGGERS: tuple[Trigger, ...] = get_args(Trigger)
ToolKind = Literal["shell", "read", "write", "search", "fetch", "subagent", "mcp"]
TOOL_KINDS: tuple[ToolKind, ...] = get_args(ToolKind)
Need = Literal["block", "context", "approve", "rewrite", "redact", "message"]
Protocol = Literal[
    "hubbound", "claude", "codex", "gemini", "copilot", "qwen", "cursor", "bob", "devin", "xbot"
]
Mode = Literal["enforce", "ask", "observe"]
MODES: tuple[Mode, ...] = get_args(Mode)
OnError = Literal["allow", "block"]
OptionType = Literal["string", "number", "boolean", "list"]
Value = str | int | float | bool | list[str]

# "$" would also match before a final newline.
MAX_TIMEOUT = 3600
END = r"$(?!\n)"
NAME_PATTERN = r"[a-z0-9]+(?:[._-][a-z0-9]+)*"
Name = Annotated[
    str,
    Meta(
        pattern=f"^{NAME_PATTERN}{END}",
        max_length=64,
        description="Use lower-case letters and digits joined by - . or _, as in no-force-push.",
    ),
]
Version = Annotated[
    str,
    Meta(
        pattern=rf"^(?:(?:0|[1-9][0-9]{{0,8}})\.){{2}}(?:0|[1-9][0-9]{{0,8}}){END}",
        description='Use three numbers in a string, as in "1.0.0".',
    ),
]
Sha256 = Annotated[str, Meta(pattern=f"^[0-9a-f]{{64}}{END}")]
PartName = Annotated[str, Meta(pattern=f"^shell-[0-9a-f]{{32}}{END}")]
Tool = Annotated[
    str,
    Meta(
        pattern=rf"^(?:{'|'.join(TOOL_KINDS)}|mcp:[A-Za-z0-9_.-]+){END}",
        description=f"Use one of {', '.join(TOOL_KINDS)}, or mcp:SERVER.",
    ),
]
OptionName = Annotated[
    str,
    Meta(
        pattern=f"^[A-Za-z][A-Za-z0-9_-]*{END}",
        max_length=64,
        description="Use a letter, then letters, digits, _ and -, as in max_lines.",
    ),
]
Program = Annotated[
    str,
    Meta(
        pattern=f"^[A-Za-z0-9][A-Za-z0-9_.+-]*{END}",
        max_length=64,
        description="Name a program on PATH, as in jq.",
    ),
]


class Model(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The base of everything that people write by hand, where an unknown key is a mistake."""


class When(Model, frozen=True):
    """Globs that start the hook when any one matches. `*` crosses slashes and newlines."""

    command: list[str] = []
    paths: list[str] = []


class Exact(Model, frozen=True):
    """Run the script as the agent of its protocol does, with that agent's folder and rules."""

    event: Annotated[
        str, Meta(max_length=64, description="Its event, if the agent has two for the trigger.")
    ] = ""
    condition: Annotated[str, Meta(description="The handler's if, as in Bash(git *).")] = (
        msgspec.field(default="", name="if")
    )
    plugin: Annotated[bool, Meta(description="It gets a plugin's variables.")] = False
    turn: Annotated[
        int, Meta(ge=0, description="Its place among the hooks that run one after another.")
    ] = 0
    uses: Annotated[
        list[Literal["transcript", "env_file", "ending", "late_answer"]],
        Meta(description="What it relies on that HubBound cannot translate."),
    ] = []


class Hook(Model, frozen=True):
    """One program to run on one trigger."""

    trigger: Annotated[
        str, Meta(min_length=1, max_length=64, description="Name the event, as in pre_action.")
    ]
    hook_category: Annotated[
        str,
        Meta(
            pattern=f"^[a-z][a-z0-9_-]*{END}",
            description="Use a lower-case word for the hook's family, usually command.",
        ),
    ]
    entrypoint: Annotated[str, Meta(description="Name a file in files that starts with #!.")]
    tools: list[Tool] = []
    when: When | None = None
    timeout: Annotated[
        float, Meta(gt=0, le=MAX_TIMEOUT, description="Give a number of seconds, at most 3600.")
    ] = DEFAULT_TIMEOUT
    on_error: Annotated[
        OnError | None, Meta(description="By default block for a guard, and else allow.")
    ] = None
    needs: list[Need] | None = None
    background: bool = False
    protocol: Protocol = "hubbound"
    matcher: Annotated[
        str, Meta(description="With an agent's protocol: its matcher, as in Edit|Write.")
    ] = ""
    max_rounds: (
        Annotated[
            int, Meta(ge=1, le=10_000, description="Give a number of rounds, from 1 to 10000.")
        ]
        | None
    ) = None
    exact: Exact | None = None
    runs_project_code: Annotated[
        bool, Meta(description="It starts programs that the project chooses, so it needs trust.")
    ] = False

    @property
    def is_imported(self) -> bool:
        """Whether it speaks an agent's protocol, and not HubBound's."""
        return self.protocol != "hubbound"

    @property
    def is_guard(self) -> bool:
        """Whether it is there to block calls or prompts."""
        if self.needs is None:
            return self.trigger == "pre_action" and not self.background
        return self.trigger in (*BEFORE_A_CALL, "prompt_submit") and "block" in self.needs

    @property
    def default_on_error(self) -> OnError:
        """A guard fails closed. An imported hook keeps its agent's rule."""
        return "block" if self.is_guard and not self.is_imported else "allow"

    @property
    def blocks_by_default(self) -> bool:
        """Whether it states no `on_error`, and the default for it is block."""
        return self.on_error is None and self.default_on_error == "block"

    @property
    def abilities(self) -> list[Need]:
        """What the hook relies on: its `needs`, or what its trigger is usually for."""
        if self.needs is not None:
            return self.needs
        if self.background:
            return []
        usual: list[Need] = []
        if self.trigger in ("pre_action", "prompt_submit", *STOP_TRIGGERS):
            usual.append("block")
        if self.trigger in ("session_start", "prompt_submit"):
            usual.append("context")
        return usual


class Option(Model, frozen=True):
    """A value that users may set. Without a default, they must."""

    type: OptionType
    default: Value | None = None
    description: Annotated[str, Meta(max_length=1000)] = ""
    choices: Annotated[
        list[str | int | float], Meta(description="The only values, or items, that are allowed.")
    ] = []


class Manifest(Model, frozen=True):
    """An artifact's description: hubbound.json, or the same keys in hubbound.toml."""

    name: Name
    version: Version
    content: Annotated[
        Hook | Annotated[list[Hook], Meta(min_length=1)],
        Meta(description="Give one hook, or a list: trigger, hook_category and entrypoint."),
    ]
    files: Annotated[
        list[str], Meta(min_length=1, description="List the files to ship; globs are allowed.")
    ]
    description: Annotated[str, Meta(max_length=1000)] = ""
    schema: str = msgspec.field(default="", name="$schema")
    options: dict[OptionName, Option] = {}
    requires: Annotated[
        dict[Program, str], Meta(description='Give programs and versions, as in {"jq": "*"}.')
    ] = {}
    parts: Annotated[
        list[PartName], Meta(description="Leave it out: it is for the built-in guards alone.")
    ] = []

    @property
    def hooks(self) -> list[Hook]:
        """`content`, always as a list."""
        return self.content if isinstance(self.content, list) else [self.content]

    def with_hooks(self, hooks: list[Hook]) -> "Manifest":
        """The same with other hooks. One hook is never in a list, so that it has one digest."""
        return msgspec.structs.replace(self, content=hooks if len(hooks) > 1 else hooks[0])


def version_key(version: str) -> tuple[int, ...]:
    """X.Y.Z in the order of release."""
    return tuple(map(int, version.split(".")))


def without_allow(hook: Hook) -> Hook:
    """A hook that leaves out `"on_error": "allow"`."""
    if hook.on_error == "allow":
        return msgspec.structs.replace(hook, on_error=None)
    return hook

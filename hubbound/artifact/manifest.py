"""The manifest's model."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from hubbound.artifact.rule import NamedRule, Rule, plain_rule
from hubbound.artifact.vocabulary import (
    END,
    Model,
    Name,
    Need,
    OnError,
    OptionName,
    OptionType,
    PartName,
    Program,
    Protocol,
    Rounds,
    Seconds,
    Tool,
    Value,
    Version,
    Want,
)
from hubbound.runtime.contract import DEFAULT_TIMEOUT, GATES, STOP_TRIGGERS

MANIFEST_NAMES = ("hubbound.json", "hubbound.toml")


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
    """One program to run on one trigger, or one rule."""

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
    timeout: Seconds = DEFAULT_TIMEOUT
    on_error: Annotated[
        OnError | None, Meta(description="By default block for a guard, and else allow.")
    ] = None
    needs: list[Need] | None = None
    background: bool = False
    protocol: Protocol = "hubbound"
    matcher: Annotated[
        str, Meta(description="With an agent's protocol: its matcher, as in Edit|Write.")
    ] = ""
    max_rounds: Rounds | None = None
    exact: Exact | None = None
    runs_project_code: Annotated[
        bool, Meta(description="It starts programs that the project chooses, so it needs trust.")
    ] = False
    wants: Annotated[list[Want], Meta(description="Fields of the event that cost time.")] = []
    edits_files: Annotated[
        bool, Meta(description="It runs before the other hooks, so that they see its work.")
    ] = False
    optional: Annotated[
        bool, Meta(description="An agent that lacks its trigger is not reported as lacking it.")
    ] = False
    rule: Annotated[
        NamedRule | None, Meta(description="Leave it out: HubBound makes it from `rules`.")
    ] = None

    @property
    def is_imported(self) -> bool:
        """Whether it speaks an agent's protocol, and not HubBound's."""
        return self.protocol != "hubbound"

    @property
    def is_guard(self) -> bool:
        """Whether it is there to block calls or prompts."""
        if self.needs is None:
            return self.trigger == "pre_action" and not self.background
        return self.trigger in GATES and "block" in self.needs

    @property
    def starts_programs(self) -> bool:
        """Whether it runs the project's programs or a rule's command, trusted or not."""
        return self.runs_project_code or bool(self.rule and self.rule.lines)

    @property
    def triggers(self) -> list[str]:
        """The triggers on which the dispatcher must start for it. Changes count from a prompt."""
        return [self.trigger, "prompt_submit"] if "changed_paths" in self.wants else [self.trigger]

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
    ] = []
    files: Annotated[
        list[str], Meta(min_length=1, description="List the files to ship; globs are allowed.")
    ] = []
    description: Annotated[str, Meta(max_length=1000)] = ""
    schema: str = msgspec.field(default="", name="$schema")
    options: dict[OptionName, Option] = {}
    requires: Annotated[
        dict[Program, str], Meta(description='Give programs and versions, as in {"jq": "*"}.')
    ] = {}
    parts: Annotated[
        list[PartName], Meta(description="Leave it out: it is for the built-in guards alone.")
    ] = []
    rules: Annotated[dict[Name, Rule], Meta(description="Hooks without a script.")] = {}

    @property
    def scripts(self) -> list[Hook]:
        """`content`, always as a list."""
        return self.content if isinstance(self.content, list) else [self.content]

    @property
    def hooks(self) -> list[Hook]:
        """Those in `content`, and one for each rule."""
        return [*self.scripts, *(hook_for(name, rule) for name, rule in self.rules.items())]

    def with_hooks(self, hooks: list[Hook]) -> "Manifest":
        """The same with other hooks. One hook is never in a list, so that it has one digest."""
        scripts = [hook for hook in hooks if not hook.rule]
        rules = {hook.rule.name: plain_rule(hook.rule) for hook in hooks if hook.rule}
        content = scripts[0] if len(scripts) == 1 else scripts
        return msgspec.structs.replace(self, content=content, rules=rules)


def hook_for(name: str, rule: Rule) -> Hook:
    """A rule as the hook that it is."""
    runs_project_code = rule.runs_project_code
    return Hook(
        trigger=rule.on,
        hook_category="rule",
        entrypoint="",
        tools=rule.kinds,
        timeout=rule.timeout or DEFAULT_TIMEOUT,
        on_error=rule.on_error,
        needs=rule.needs,
        max_rounds=rule.max_rounds,
        runs_project_code=bool(rule.lines) if runs_project_code is None else runs_project_code,
        wants=["changed_paths"] if rule.changed or rule.unchanged else [],
        rule=NamedRule(**msgspec.structs.asdict(rule), name=name),
    )


def version_key(version: str) -> tuple[int, ...]:
    """X.Y.Z in the order of release."""
    return tuple(map(int, version.split(".")))


def without_allow(hook: Hook) -> Hook:
    """A hook that leaves out `"on_error": "allow"`."""
    if hook.on_error == "allow":
        return msgspec.structs.replace(hook, on_error=None)
    return hook

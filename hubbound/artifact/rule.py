"""A rule's model: some conditions, and one action."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from hubbound.artifact.vocabulary import Model, Name, Need, OnError, Rounds, Seconds, Tool, Trigger
from hubbound.runtime.contract import AFTER_A_CALL, BEFORE_A_CALL, GATES, STOP_TRIGGERS

#: A rule in a settings file has no version of its own.
NO_VERSION = "0.0.0"
ACTIONS = ("block", "ask", "say", "run", "say_output")
GLOB_KEYS = ("paths", "changed", "unchanged", "branch")
#: The conditions that examples can be for, with the likeliest first.
Exemplified = Literal["command", "paths", "changed", "unchanged", "prompt", "content", "branch"]
ONE_OR_MORE = Meta(min_length=1)
_Text = Annotated[str, Meta(pattern=r"^(?=\s*\S)[^\x00]*$", description="Write some text.")]
_Texts = Annotated[list[_Text], ONE_OR_MORE]


class Examples(Model, frozen=True):
    """What the rule's first condition must fit, and what it must not."""

    match: list[str] = []
    skip: list[str] = []
    of: Annotated[Exemplified | None, Meta(description="The condition, if not the first.")] = None


class Rule(Model, frozen=True):
    """A hook without a script. All its conditions must hold, and it has exactly one action."""

    on: Trigger = "pre_action"
    command: Annotated[_Texts, Meta(description="Give a pattern, as in git push -f|--force.")] = []
    paths: Annotated[_Texts, Meta(description="Give globs of files; ! excludes.")] = []
    tools: Annotated[list[Tool], ONE_OR_MORE] = []
    exists: Annotated[bool | None, Meta(description="With paths: write true or false.")] = None
    content: Annotated[_Texts, Meta(description="A regular expression for written text.")] = []
    prompt: Annotated[_Texts, Meta(description="A regular expression for the prompt.")] = []
    branch: Annotated[_Texts, Meta(description="Give globs of git branches.")] = []
    changed: Annotated[_Texts, Meta(description="On a stop: a file that fits has changed.")] = []
    unchanged: Annotated[_Texts, Meta(description="On a stop: no file that fits has.")] = []
    block: _Text | None = None
    ask: _Text | None = None
    say: _Text | None = None
    run: Annotated[_Texts, Meta(description="Give command lines. A failure blocks.")] = []
    say_output: _Text | None = None
    once: Annotated[bool, Meta(description="Write true to act once in a session.")] = False
    timeout: Seconds | None = None
    on_error: OnError | None = None
    max_rounds: Rounds | None = None
    runs_project_code: bool | None = None
    examples: Examples | None = None

    @property
    def actions(self) -> list[str]:
        """The keys of its actions."""
        return [key for key in ACTIONS if getattr(self, key)]

    @property
    def lines(self) -> list[str]:
        """The command lines that it runs."""
        return [self.say_output] if self.say_output else self.run

    @property
    def described(self) -> str:
        """Its trigger, conditions and action on one line."""
        values = msgspec.to_builtins(replace(plain_rule(self), examples=None))
        values.pop("on", None)
        keys = [f"{key} {msgspec.json.encode(value).decode()}" for key, value in values.items()]
        return ", ".join([f"on {self.on}", *keys])

    @property
    def kinds(self) -> list[str]:
        """The kinds of call that it can match, if not all."""
        if self.tools:
            return self.tools
        if self.command:
            return ["shell"]
        if self.paths or self.content:
            return ["write", "shell"] if self.on in BEFORE_A_CALL else ["write"]
        return []

    @property
    def needs(self) -> list[Need]:
        """What its action relies on. Where nothing can be blocked, a command just runs."""
        if self.say or self.say_output:
            return ["context"]
        is_a_check = self.on in (*GATES, *AFTER_A_CALL, *STOP_TRIGGERS)
        return [] if self.run and not is_a_check else ["block"]


class NamedRule(Rule, frozen=True, kw_only=True):
    """A rule inside its hook."""

    name: Name


def plain_rule(rule: Rule) -> Rule:
    """A rule without the keys that its place adds."""
    return Rule(**{key: getattr(rule, key) for key in Rule.__struct_fields__})

"""What a scan reports."""

from typing import Literal

import msgspec

from hubbound.provider.adapter import Scope

Kind = Literal[
    "unreadable",
    "rejected",
    "malformed",
    "unknown_event",
    "missing_script",
    "missing_program",
    "not_executable",
    "missing_store",
    "timeout_unit",
    "duplicate",
    "home_path",
]


class FoundHook(msgspec.Struct, frozen=True):
    """One hook of one agent. What does not apply to it is empty."""

    provider: str
    scope: Scope
    file: str
    event: str
    matcher: str
    #: What it runs. For another `type` this is its prompt, its address, its file or its package.
    command: str
    type: str
    enabled: bool
    #: Why the agent does not run it.
    reason: str
    #: The handler's `if`.
    condition: str
    #: The plugin, and the skill, subagent or command, that it comes with.
    plugin: str
    skill: str
    #: The other providers that run it from the same file.
    also: list[str]
    #: For a hook that HubBound installed: its artifact or rule.
    name: str
    version: str
    mode: str


class FoundProblem(msgspec.Struct, frozen=True):
    """Something that keeps a hook from working as its author meant."""

    provider: str
    scope: Scope
    file: str
    kind: Kind
    message: str
    fix: str


class Scan(msgspec.Struct, frozen=True):
    """What a scan found. `ok` means no problem."""

    ok: bool
    hooks: list[FoundHook]
    problems: list[FoundProblem]
    #: Commands that make artifacts of these hooks, so that other agents can run them too.
    imports: list[str]

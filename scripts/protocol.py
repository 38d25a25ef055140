"""Models of the event and the reply, for their schemas. The dispatcher cannot import msgspec."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from hubbound.artifact.manifest import ToolKind, Trigger


class Event(Struct, forbid_unknown_fields=True):
    """What a hook reads on standard input. Each trigger has its own set of the optional keys."""

    trigger: Trigger
    provider: str
    session_id: str
    project_dir: str
    cwd: Annotated[str, Meta(description="The folder that the agent works in.")]
    native: Annotated[dict[str, Any], Meta(description="The provider's own payload.")]
    tool_kind: ToolKind | Literal["other"] | UnsetType = UNSET
    tool_name: str | UnsetType = UNSET
    tool_input: (
        Annotated[dict[str, Any], Meta(description="The native input, plus the neutral names.")]
        | UnsetType
    ) = UNSET
    paths: (
        Annotated[list[str], Meta(description="Every file that the call names, absolute.")]
        | UnsetType
    ) = UNSET
    tool_output: str | UnsetType = UNSET
    error: str | UnsetType = UNSET
    prompt: str | UnsetType = UNSET
    source: str | UnsetType = UNSET
    reason: str | UnsetType = UNSET
    summary: str | UnsetType = UNSET
    agent_type: str | UnsetType = UNSET
    last_message: str | UnsetType = UNSET
    stop_hook_active: bool | UnsetType = UNSET


class Reply(Struct):
    """The JSON object that a hook may print before it exits with 0."""

    decision: Literal["block", "ask", "approve"] | None = None
    reason: str | None = None
    context: str | None = None
    updated_input: (
        Annotated[dict[str, Any], Meta(description="The keys to change, in the neutral names.")]
        | None
    ) = None

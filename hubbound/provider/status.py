"""Say what one hook does in one provider: installed, limited or skipped, and why."""

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from hubbound.artifact.checks import can_match
from hubbound.artifact.manifest import TRIGGERS, Hook
from hubbound.errors import suggest
from hubbound.provider.adapter import Adapter, Event, Scope
from hubbound.provider.site import Finding
from hubbound.provider.table import max_seconds
from hubbound.runtime.claude import TOOLS, matcher_accepts
from hubbound.runtime.event import STOP_TRIGGERS, TOOL_TRIGGERS

_LACKS = {"block": "block", "context": "take context", "approve": "approve", "rewrite": "rewrite"}


class Status(msgspec.Struct, frozen=True):
    """One hook in one provider. `reason` explains limited and skipped; `gap` is a known gap."""

    provider: str
    trigger: str
    status: Literal["installed", "limited", "skipped"]
    event: str = ""
    reason: str = ""
    gap: str = ""


def why_skipped(adapter: Adapter, scope: Scope, hook: Hook) -> str:
    """Why a hook cannot be registered at all, or nothing."""
    trigger = hook.trigger
    if trigger not in TRIGGERS:
        return f"no provider knows the trigger {trigger}; {suggest(trigger, TRIGGERS)}"
    if scope not in adapter.scopes:
        return f"{adapter.title} has no file for {scope} scope"
    if trigger not in adapter.events:
        return adapter.unmapped.get(trigger, f"{adapter.title} has no event for {trigger}")
    return ""


def status_of(adapter: Adapter, scope: Scope, hook: Hook, found: Iterable[Finding] = ()) -> Status:
    """A hook's status, given what was found about the provider's set-up."""
    event = adapter.event_for(hook.trigger)
    reason = why_skipped(adapter, scope, hook)
    if reason or event is None:
        return Status(adapter.name, hook.trigger, "skipped", reason=reason)
    limits = list(_limits(adapter, event, hook))
    limits += [
        f"{finding.message}: {finding.fix}"
        for finding in found
        if finding.provider == adapter.name
        and finding.level != "note"
        and finding.trigger in ("", hook.trigger)
    ]
    gaps = [event.gap] if event.gap else []
    if missing := _missing_kinds(adapter, hook):
        text = f"{adapter.title} shows hooks no {' or '.join(missing)} tool"
        (limits if len(missing) == len(hook.tools) else gaps).append(text)
    status: Literal["installed", "limited"] = "limited" if limits else "installed"
    reason = "; ".join(dict.fromkeys(limits))
    return Status(adapter.name, hook.trigger, status, event.name, reason, "; ".join(gaps))


def _limits(adapter: Adapter, event: Event, hook: Hook) -> Iterator[str]:
    if event.silent:
        yield event.silent
    elif lacking := [need for need in hook.abilities if need not in event.can]:
        words = {**_LACKS, "block": "keep working"} if hook.trigger in STOP_TRIGGERS else _LACKS
        yield f"{adapter.title} cannot {' or '.join(words[n] for n in lacking)} on {event.name}"
    if hook.timeout > max_seconds(adapter) > 0 and not hook.background:
        yield f"{adapter.title} allows it {max_seconds(adapter)} s, not {hook.timeout:g}"
    if not adapter.mcp.separator and any(tool.startswith("mcp:") for tool in hook.tools):
        yield f"{adapter.title} does not name the MCP server, so the hook runs for all of them"
    tools = hook.tools
    if hook.when and tools and not can_match(list(msgspec.to_builtins(hook.when)), tools):
        yield f"its when can never match the tools {', '.join(tools)}"
    if hook.matcher and hook.trigger in TOOL_TRIGGERS and _matcher_misses(adapter, hook):
        kinds = f"{' or '.join(tools)} tool".strip()
        yield f"its matcher {hook.matcher} fits no {kinds} that {adapter.title} is known to have"


def _matcher_misses(adapter: Adapter, hook: Hook) -> bool:
    """Whether a Claude matcher accepts none of the names that the hook can be shown."""
    if "mcp" in "".join(hook.tools or [hook.matcher]):
        return False  # the names depend on the user's servers
    names = []
    for name, tool in adapter.tools.items():
        if tool.kind in hook.tools or not hook.tools:
            shown = name if adapter.name == "claude" else tool.like or TOOLS.get(tool.kind, name)
            names += ["Edit", "Write"] if tool.patch else [shown]
    if any(matcher_accepts(hook.matcher, {"tool_name": name}) for name in names):
        return False
    # Claude Code has more tools than its adapter lists, but none differs from these only by case.
    is_slip = any(name.lower() in hook.matcher.lower().split("|") for name in names)
    return adapter.name != "claude" or bool(hook.tools) or is_slip


def _missing_kinds(adapter: Adapter, hook: Hook) -> list[str]:
    if hook.trigger not in TOOL_TRIGGERS:
        return []
    kinds = {tool.kind for tool in adapter.tools.values()}
    return [kind for kind in hook.tools if not kind.startswith("mcp") and kind not in kinds]

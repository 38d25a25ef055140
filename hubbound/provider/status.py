"""Say what one hook does in one provider: installed, limited or skipped, and why."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

import msgspec
from msgspec.structs import replace

from hubbound.artifact.checks import can_match
from hubbound.artifact.manifest import Hook
from hubbound.artifact.vocabulary import TRIGGERS
from hubbound.errors import suggest
from hubbound.provider.adapter import Adapter, Scope
from hubbound.provider.events import Event
from hubbound.provider.finding import Finding
from hubbound.provider.runtime_table import max_seconds
from hubbound.runtime.contract import AFTER_A_CALL, STOP_TRIGGERS, TOOL_TRIGGERS
from hubbound.runtime.rules.timelimit import TooSlow, time_limit

_LACKS = {
    "block": "block",
    "context": "take context",
    "approve": "approve",
    "rewrite": "rewrite",
    "redact": "replace a tool's output",
    "message": "show a message",
    "outcome": "tell how a command ended",
}


class Status(msgspec.Struct, frozen=True):
    """One hook in one provider. `reason` explains limited and skipped; `gap` is a known gap."""

    provider: str
    trigger: str
    status: Literal["installed", "limited", "skipped"]
    event: str = ""
    reason: str = ""
    gap: str = ""
    #: A limited hook's `reason` in parts, without the steps that are in `Outcome.next_steps`.
    causes: list[str] = []
    #: The hook's name, if it is a rule.
    rule: str = ""


def why_skipped(adapter: Adapter, scope: Scope, hook: Hook) -> str:
    """Why a hook cannot be registered at all, or nothing."""
    trigger = hook.trigger
    if trigger not in TRIGGERS:
        return f"no provider knows the trigger {trigger}; {suggest(trigger, TRIGGERS)}"
    if scope == "system" and scope not in adapter.scopes:
        return f"{adapter.title} has no dependable place for an administrator's hooks"
    if scope not in adapter.scopes:
        return f"{adapter.title} has no file for {scope} scope"
    if trigger not in adapter.events:
        return adapter.unmapped.get(trigger, f"{adapter.title} has no event for {trigger}")
    return ""


def statuses_in(
    adapter: Adapter,
    scope: Scope,
    hooks: list[Hook],
    found: Callable[[Hook], list[Finding]] = lambda _: [],
) -> list[Status]:
    """The status of each of an artifact's hooks, but for optional ones that the agent lacks."""
    events = [(hook, adapter.event_for(hook.trigger)) for hook in hooks]
    shown = [hook for hook, event in events if not hook.optional or (event and not event.silent)]
    statuses = []
    for hook in shown or hooks:
        status = _status_of(adapter, scope, hook, found(hook))
        statuses.append(replace(status, rule=hook.rule.name) if hook.rule else status)
    return statuses


def _status_of(adapter: Adapter, scope: Scope, hook: Hook, found: Iterable[Finding]) -> Status:
    """A hook's status, given what was found about the provider's set-up."""
    event = adapter.event_for(hook.trigger)
    reason = why_skipped(adapter, scope, hook)
    if reason or event is None:
        return Status(adapter.name, hook.trigger, "skipped", reason=reason)
    limits = list(_limits(adapter, event, hook))
    without_step = {}
    for finding in found:
        if finding.provider != adapter.name or finding.trigger not in ("", *hook.triggers):
            continue
        if finding.level != "note":
            limits.append(str(finding))
        if finding.level == "waiting":
            without_step[str(finding)] = finding.message
    gaps = list(_gaps(adapter, event, hook))
    if scope == "system" and adapter.system:
        gaps += filter(None, [adapter.system.gap])
        limits += filter(None, [adapter.system.escape])
    if missing := _missing_kinds(adapter, hook):
        text = f"{adapter.title} shows hooks no {' or '.join(missing)} tool"
        if len(missing) == len(hook.tools):
            limits.append(text)
        else:
            gaps.append(text)
    status: Literal["installed", "limited"] = "installed"
    if limits:
        status = "limited"
    limits = list(dict.fromkeys(limits))
    causes = [without_step.get(limit, limit) for limit in limits]
    reason = "; ".join(limits)
    return Status(adapter.name, hook.trigger, status, event.name, reason, "; ".join(gaps), causes)


def _gaps(adapter: Adapter, event: Event, hook: Hook) -> Iterator[str]:
    if event.gap:
        yield event.gap
    if event.redaction_gap and "redact" in hook.abilities:
        yield event.redaction_gap
    if _lacks_time(adapter, hook) and _has_its_agents_timeout(hook):
        yield f"it gets at most {max_seconds(adapter)} s"
    prompt = adapter.event_for("prompt_submit")
    if "changed_paths" in hook.wants and (prompt is None or prompt.silent):
        yield "no prompt is seen, so every uncommitted file counts as changed"
    if hook.trigger not in TOOL_TRIGGERS:
        return
    for gap in adapter.gaps:
        if not hook.tools or any(kind in hook.tools for kind in gap.kinds):
            yield gap.text


def _lacking(adapter: Adapter, event: Event, hook: Hook) -> Iterator[str]:
    """What the hook relies on and the event cannot do, in words."""
    for need in hook.abilities:
        if need in event.can:
            continue
        if need == "outcome" and adapter.tells_outcome(hook.trigger):
            continue
        if need == "block" and hook.trigger in AFTER_A_CALL and "context" in event.can:
            continue  # there a block only tells the model
        if need == "block" and hook.trigger in STOP_TRIGGERS:
            yield "keep working"
        elif need == "block" and hook.trigger in AFTER_A_CALL and hook.rule:
            yield "tell the model anything"
        else:
            yield _LACKS[need]


def _limits(adapter: Adapter, event: Event, hook: Hook) -> Iterator[str]:
    if event.silent:
        yield event.silent
    elif lacking := list(_lacking(adapter, event, hook)):
        yield f"{adapter.title} cannot {' or '.join(lacking)} on {event.name}"
    elif hook.rule and hook.rule.ask and "ask" not in event.can:
        yield f"{adapter.title} cannot ask on {event.name}, so the rule blocks"
    if _lacks_time(adapter, hook) and not _has_its_agents_timeout(hook):
        yield f"{adapter.title} allows it {max_seconds(adapter)} s, not {hook.timeout:g}"
    if (hook.max_rounds or 0) > event.max_rounds > 0:
        rounds = "round" if event.max_rounds == 1 else "rounds"
        yield f"{adapter.title} allows it {event.max_rounds} {rounds}, not {hook.max_rounds}"
    if not adapter.mcp.separator and any(tool.startswith("mcp:") for tool in hook.tools):
        yield f"{adapter.title} does not name the MCP server, so the hook runs for all of them"
    tools = hook.tools
    if hook.when and tools and not can_match(list(msgspec.to_builtins(hook.when)), tools):
        yield f"its when can never match the tools {', '.join(tools)}"
    if hook.matcher and hook.trigger in TOOL_TRIGGERS:
        yield from _matcher_limits(adapter, hook)
    if hook.exact and (hook.exact.uses or hook.exact.condition):
        from hubbound.provider.foreign import differences

        yield from differences(adapter, hook, hook.exact)


def _lacks_time(adapter: Adapter, hook: Hook) -> bool:
    return hook.timeout > max_seconds(adapter) > 0 and not hook.background


def _has_its_agents_timeout(hook: Hook) -> bool:
    """Then its author asked for none, and a lower one is no reason to call it limited."""
    if not hook.exact:
        return False
    from hubbound.runtime.imported.dialects import DIALECTS

    return hook.timeout == DIALECTS[hook.protocol].seconds(hook.trigger)


def _matcher_limits(adapter: Adapter, hook: Hook) -> Iterator[str]:
    from hubbound.provider.foreign import matcher_misses

    try:
        with time_limit():
            misses = matcher_misses(adapter, hook)
    except TooSlow:
        yield f"its matcher {hook.matcher} takes too long to run"
        return
    if misses:
        kinds = f"{' or '.join(hook.tools)} tool".strip()
        yield f"its matcher {hook.matcher} fits no {kinds} that {adapter.title} is known to have"


def _missing_kinds(adapter: Adapter, hook: Hook) -> list[str]:
    if hook.trigger not in TOOL_TRIGGERS:
        return []
    kinds = {tool.kind for tool in adapter.tools.values()}
    return [kind for kind in hook.tools if not kind.startswith("mcp") and kind not in kinds]

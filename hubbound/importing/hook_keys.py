"""A native handler's event, matcher, timeout and other keys in the manifest's words."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from hubbound.artifact.checks import matcher_problem
from hubbound.files.timelimit import TooSlow, time_limit
from hubbound.importing.configs import AgentConfig
from hubbound.provider.adapter import Adapter
from hubbound.provider.checks.regexes import is_js_regex
from hubbound.provider.formats.handlers import Handler
from hubbound.provider.runtime_table import max_seconds
from hubbound.runtime.claude import EVENTS, TOOLS
from hubbound.runtime.conditions import SUBJECTS
from hubbound.runtime.contract import STOP_TRIGGERS, TOOL_TRIGGERS
from hubbound.runtime.dialects import CURSOR_EVENTS, DIALECTS, UNLIMITED

_LONGEST = 3600
# Agents allow a minute or more by default. This is the most that fits in all of them.
_USUAL_TIMEOUT = 55
# Claude Code takes `once` only from a skill.
_ALWAYS = {"type", "command", "matcher", "timeout", "name", "description", "comment", "once"}
_HONOURED = {
    "claude": {"args", "if", "async", "asyncRewake", "rewakeMessage", "rewakeSummary", "shell"},
    "codex": {"async"},
    "gemini": {"env"},
    "qwen": {"env", "async", "shell"},
    "copilot": {"bash", "exec", "args", "cwd", "env", "timeoutSec"},
    "cursor": {"failClosed", "loop_limit"},
    "devin": {"fail_closed", "working_directory"},
    "xbot": {"if", "async"},
    "bob": {"disabled"},
}
_LOST = {
    "statusMessage": "its statusMessage is not shown while it runs",
    "powershell": "its powershell command is dropped, so Windows runs the other through Git's sh",
}


class Untranslatable(Exception):
    """Why a handler cannot become a hook."""


class Remarks(msgspec.Struct):
    """`losses` hold in a hook's own agent too. `notes` leave it whole there."""

    losses: list[str] = []
    notes: list[str] = []


def honoured(handler: Handler, adapter: Adapter) -> dict[str, Any]:
    """A handler without the keys that mean nothing to its agent, as far as that is known."""
    known = _ALWAYS | {adapter.config.command_key, adapter.config.timeout_key}
    known |= _HONOURED.get(adapter.name, {"async"})
    return {key: value for key, value in handler.value.items() if key in known}


def require_live_command(handler: Handler, config: AgentConfig) -> None:
    """Raises Untranslatable for a handler of another type, and for one that its agent skips."""
    native = handler.value
    adapter = config.adapter
    if native.get("type", "command") != "command":
        raise Untranslatable(f"it is a {native['type']} handler, not a command")
    if native.get(adapter.config.handler_off_key) is True:
        raise Untranslatable("it is switched off")
    name = native.get("name") or native.get("command")
    for switch in adapter.off_switches:
        value = config.document.get(tuple(switch.key))
        is_listed = switch.lists_handlers and isinstance(value, list) and name in value
        if is_listed or (value is switch.value and not switch.is_path):
            raise Untranslatable(f"it is switched off by {'.'.join(switch.key)}")


def hook_for(handler: Handler, adapter: Adapter, turn: int, remarks: Remarks) -> dict[str, Any]:
    """A hook's keys, but for its entrypoint and what only its scripts can tell."""
    native = honoured(handler, adapter)
    trigger = _trigger(handler.event, adapter, remarks)
    hook: dict[str, Any] = {"trigger": trigger, "protocol": "claude"}
    if adapter.name in DIALECTS:
        hook.update(protocol=adapter.name, exact={})
    hook["timeout"] = _seconds(native, trigger, adapter, remarks)
    if native.get("async") is True or native.get("asyncRewake") is True:
        hook["background"] = True
    elif native.get("failClosed") is True or native.get("fail_closed") is True:
        hook["on_error"] = "block"
    if "loop_limit" in native and trigger in STOP_TRIGGERS:
        hook["max_rounds"] = _rounds(native["loop_limit"], adapter, remarks)
    if "exact" in hook:
        hook["exact"] = _exact(hook, handler, native, turn)
    else:
        remarks.losses.append(f"it was written for {adapter.title}, and now gets Claude's payload")
    _match(hook, handler, adapter, remarks)
    remarks.losses += _dropped(handler, native)
    return hook


def _trigger(event: str, adapter: Adapter, remarks: Remarks) -> str:
    own: dict[str, str] = {each.name: trigger for trigger, each in adapter.events.items()}
    claudes = {name: trigger for trigger, name in EVENTS.items()}
    if adapter.name == "copilot":
        own |= {name: trigger for name, trigger in claudes.items() if trigger in adapter.events}
        own["ErrorOccurred"] = "agent_error"
    if adapter.name == "cursor":
        own |= {name: trigger for name, (trigger, _) in CURSOR_EVENTS.items()}
    if event in own:
        return own[event]
    for name in own:
        if name.lower() == event.lower():
            raise Untranslatable(f"{adapter.title} never runs it: the event is spelt {name}")
    trigger = {**claudes, "PreCompress": "context_pre_compact"}.get(event)
    if trigger is None:
        raise Untranslatable(f"no trigger means the same as {event}")
    remarks.losses.append(f"HubBound cannot run a hook on {event} in {adapter.title}")
    return trigger


def _seconds(native: dict[str, Any], trigger: str, adapter: Adapter, remarks: Remarks) -> float:
    given = native.get(adapter.config.timeout_key, native.get("timeout"))
    seconds: float = _USUAL_TIMEOUT
    if adapter.name in DIALECTS:
        seconds = DIALECTS[adapter.name].seconds(trigger)
    if isinstance(given, bool) or not isinstance(given, int | float):
        if given is not None:
            remarks.notes.append(f"its timeout is not a number, so it has the usual {seconds} s")
        given = -1
    threshold = adapter.config.milliseconds_from
    if given == 0 and adapter.name == "bob":  # its manual's word for no limit
        seconds = _LONGEST
        remarks.notes.append("it had no time limit, and now has an hour")
    elif given > 0 and threshold is not None and given >= threshold:
        seconds = min(given, 2 * _LONGEST * 1000) / 1000
    elif given > 0:
        seconds = given
    longest = _LONGEST
    if adapter.name == "xbot" and native.get("async") is not True:
        longest = max_seconds(adapter)
    if seconds > longest and adapter.name == "xbot":
        remarks.notes.append(f"xbot ends all hooks at 60 s, so it has {longest} s, not {seconds}")
    elif seconds > longest:
        remarks.losses.append(f"its timeout is cut to {longest} s")
    return min(seconds, longest)


def _rounds(limit: object, adapter: Adapter, remarks: Remarks) -> int:
    rounds = min(limit, UNLIMITED) if isinstance(limit, int) and limit > 0 else UNLIMITED
    usual = DIALECTS[adapter.name].rounds
    if rounds > usual:
        remarks.losses.append(f"{adapter.title} allows HubBound's entry only {usual} rounds")
    return rounds


def _exact(
    hook: dict[str, Any], handler: Handler, native: dict[str, Any], turn: int
) -> dict[str, Any]:
    dialect = DIALECTS[hook["protocol"]]
    exact: dict[str, Any] = {}
    has_two_names = hook["protocol"] in ("copilot", "cursor")
    if has_two_names and handler.event != dialect.event(hook["trigger"]):
        exact["event"] = handler.event
    if condition := native.get("if"):
        if hook["trigger"] not in TOOL_TRIGGERS:
            raise Untranslatable(f"{dialect.title} never runs it: its if needs a tool's event")
        exact["if"] = str(condition)
    takes_turns = dialect.takes_turns or handler.group.get("sequential") is True
    if takes_turns and "background" not in hook:
        exact["turn"] = turn
    return exact


def _match(hook: dict[str, Any], handler: Handler, adapter: Adapter, remarks: Remarks) -> None:
    trigger = hook["trigger"]
    given = handler.group.get("matcher")
    matcher = str(given or "")
    is_cursors = handler.event in CURSOR_EVENTS and adapter.name == "cursor"
    if is_cursors:
        hook["tools"] = [CURSOR_EVENTS[handler.event][1]]
    is_copilots = adapter.name == "copilot" and handler.event[0].islower()
    if is_copilots and trigger in TOOL_TRIGGERS and given in ("", "*"):
        raise Untranslatable(f'Copilot CLI never runs it: it refuses the matcher "{given}"')
    if matcher in ("", "*", ".*") or (adapter.name, trigger) == ("copilot", "session_start"):
        return
    if trigger not in TOOL_TRIGGERS and adapter.name in ("devin", "xbot"):
        raise Untranslatable(f"{adapter.title} never runs it: only a tool can fit a matcher")
    if trigger not in TOOL_TRIGGERS and trigger not in SUBJECTS:
        return
    hook["matcher"] = _in_python(matcher)
    _require_quick(hook["matcher"], adapter)
    if trigger not in TOOL_TRIGGERS or is_cursors:
        return
    names = [name.strip() for name in re.split(r"[|,]", _without_anchors(matcher))]
    if "exact" not in hook and all(map(str.isidentifier, names)):
        hook["matcher"] = "|".join(dict.fromkeys(_as_claudes(name, adapter) for name in names))
    elif "exact" in hook and (kinds := _kinds(matcher, names, adapter)):
        hook["tools"] = kinds
    if adapter.name == "claude":
        strangers = [name for name in names if name.isalnum() and name not in adapter.tools]
        remarks.notes += [f"other agents may have no tool called {name}" for name in strangers]


def _without_anchors(matcher: str) -> str:
    return re.sub(r"^\^?\(?(?:\?:)?|\)?\$?$", "", matcher)


def _in_python(matcher: str) -> str:
    pattern = re.sub(r"\(\?<(?=\w+>)", "(?P<", matcher)
    if why := matcher_problem(pattern):
        if is_js_regex(matcher):
            raise Untranslatable(f"its matcher {matcher} has a form that Python cannot read")
        raise Untranslatable(f"its matcher {matcher} is {why}")
    return pattern


def _require_quick(matcher: str, adapter: Adapter) -> None:
    try:
        with time_limit():
            for name in adapter.tools:
                re.search(matcher, name)
    except TooSlow:
        raise Untranslatable(f"its matcher {matcher} takes too long to run") from None


def _as_claudes(name: str, adapter: Adapter) -> str:
    tool = adapter.tools.get(name)
    if tool is None:
        return name
    return "Edit|Write" if tool.patch else tool.like or TOOLS.get(tool.kind, name)


def _kinds(matcher: str, names: list[str], adapter: Adapter) -> list[str]:
    """The kinds of all the tools that a matcher can fit, if that is certain."""
    is_anchored = re.fullmatch(r"\^(?:\w+|\([\w|?:]+\))\$", matcher)
    if DIALECTS[adapter.name].matching == "search" and not is_anchored:
        return []
    tools = [adapter.tools.get(name) for name in names]
    if not all(tool and not tool.only_with for tool in tools):
        return []
    return list(dict.fromkeys(tool.kind for tool in tools if tool))


def _dropped(handler: Handler, native: dict[str, Any]) -> Iterator[str]:
    given = {key: value for key, value in handler.value.items() if key not in native}
    if handler.group is not handler.value:
        usual = {"hooks", "sequential", "id", *_ALWAYS}
        given |= {key: value for key, value in handler.group.items() if key not in usual}
    for key, value in given.items():
        if value and not key.startswith(("_", "$", "//")):
            yield _LOST.get(key, f'its key "{key}" is dropped')

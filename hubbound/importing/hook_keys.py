"""A native handler's event, matcher, timeout and other keys in the manifest's words."""

import re
from collections.abc import Iterator
from typing import Any

from hubbound.artifact.checks import matcher_problem
from hubbound.importing.agent_config import AgentConfig, is_camel_case
from hubbound.importing.remarks import Remarks, Untranslatable
from hubbound.provider.adapter import Adapter
from hubbound.provider.checks.regexes import is_js_regex
from hubbound.provider.formats.handlers import Handler
from hubbound.provider.runtime_table import max_seconds
from hubbound.runtime.contract import MAX_TIMEOUT, STOP_TRIGGERS, TOOL_TRIGGERS
from hubbound.runtime.imported.claude import EVENTS, TOOLS
from hubbound.runtime.imported.conditions import SUBJECTS
from hubbound.runtime.imported.dialects import CURSOR_EVENTS, DIALECTS, UNLIMITED
from hubbound.runtime.rules.timelimit import TooSlow, time_limit

# Agents allow a minute or more by default. This is the most that fits in all of them.
_USUAL_TIMEOUT = 55
# Claude Code takes `once` only from a skill.
_COMMON_KEYS = {"type", "command", "matcher", "timeout", "name", "description", "comment", "once"}
_AGENTS_KEYS = {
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
_LOSS_OF_KEY = {
    "statusMessage": "its statusMessage is not shown while it runs",
    "powershell": "its powershell command is dropped, so Windows runs the other through Git's sh",
}


def honoured_keys(handler: Handler, adapter: Adapter) -> dict[str, Any]:
    """A handler without the keys that mean nothing to its agent, as far as that is known."""
    known = _COMMON_KEYS | {adapter.config.command_key, adapter.config.timeout_key}
    known |= _AGENTS_KEYS.get(adapter.name, {"async"})
    return {key: value for key, value in handler.value.items() if key in known}


def require_live_command(handler: Handler, config: AgentConfig) -> None:
    """Raise Untranslatable for a handler of another type, and for one that its agent skips."""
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
    native = honoured_keys(handler, adapter)
    trigger = _trigger(handler.event, adapter, remarks)
    hook: dict[str, Any] = {"trigger": trigger, "protocol": "claude"}
    is_exact = adapter.name in DIALECTS
    if is_exact:
        hook.update(protocol=adapter.name, exact={})
    hook["timeout"] = _seconds(native, trigger, adapter, remarks)
    if native.get("async") is True or native.get("asyncRewake") is True:
        hook["background"] = True
    elif native.get("failClosed") is True or native.get("fail_closed") is True:
        hook["on_error"] = "block"
    if "loop_limit" in native and trigger in STOP_TRIGGERS:
        hook["max_rounds"] = _rounds(native["loop_limit"], adapter, remarks)
    if is_exact:
        hook["exact"] = _exact(hook, handler, native, turn)
    else:
        remarks.losses.append(f"it was written for {adapter.title}, and now gets Claude's payload")
    _add_matcher(hook, handler, adapter, remarks)
    remarks.losses += _dropped_keys(handler, native)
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
    if adapter.name not in DIALECTS and event not in claudes:
        raise Untranslatable(f"the hooks of {adapter.title} on {event} cannot be imported")
    for name in own:
        if name.lower() == event.lower():
            raise Untranslatable(f"{adapter.title} never runs it: the event is spelt {name}")
    trigger = "context_pre_compact" if event == "PreCompress" else claudes.get(event)
    if trigger is None:
        raise Untranslatable(f"no trigger means the same as {event}")
    remarks.losses.append(f"HubBound cannot run a hook on {event} in {adapter.title}")
    return trigger


def _seconds(native: dict[str, Any], trigger: str, adapter: Adapter, remarks: Remarks) -> float:
    """A hook's timeout: that of its handler, cut to what a hook may have."""
    seconds = _seconds_given(native, trigger, adapter, remarks)
    longest = MAX_TIMEOUT
    if adapter.name == "xbot" and native.get("async") is not True:
        longest = max_seconds(adapter)
    if seconds > longest and adapter.name == "xbot":
        remarks.notes.append(f"xbot ends all hooks at 60 s, so it has {longest} s, not {seconds}")
    elif seconds > longest:
        remarks.losses.append(f"its timeout is cut to {longest} s")
    return min(seconds, longest)


def _seconds_given(
    native: dict[str, Any], trigger: str, adapter: Adapter, remarks: Remarks
) -> float:
    """The time that a handler has in its own agent."""
    usual: float = _USUAL_TIMEOUT
    if adapter.name in DIALECTS:
        usual = DIALECTS[adapter.name].seconds(trigger)
    given = native.get(adapter.config.timeout_key, native.get("timeout"))
    if given is None:
        return usual
    if isinstance(given, bool) or not isinstance(given, int | float):
        remarks.notes.append(f"its timeout is not a number, so it has the usual {usual} s")
        return usual
    if given == 0 and adapter.name == "bob":  # its manual's word for no limit
        remarks.notes.append("it had no time limit, and now has an hour")
        return MAX_TIMEOUT
    if given <= 0:
        return usual
    milliseconds_from = adapter.config.milliseconds_from
    if milliseconds_from is not None and given >= milliseconds_from:
        # A whole number may be too large to divide.
        return min(given, 2 * MAX_TIMEOUT * 1000) / 1000
    return given


def _rounds(limit: object, adapter: Adapter, remarks: Remarks) -> int:
    rounds = UNLIMITED
    if isinstance(limit, int) and limit > 0:
        rounds = min(limit, UNLIMITED)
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


def _add_matcher(
    hook: dict[str, Any], handler: Handler, adapter: Adapter, remarks: Remarks
) -> None:
    """Give a hook the `matcher` and the `tools` that its handler was kept to."""
    trigger = hook["trigger"]
    is_for_one_kind = adapter.name == "cursor" and handler.event in CURSOR_EVENTS
    if is_for_one_kind:
        _, kind = CURSOR_EVENTS[handler.event]
        hook["tools"] = [kind]
    matcher = _matcher_in_force(handler, trigger, adapter)
    if not matcher:
        return
    hook["matcher"] = _in_python(matcher)
    _require_quick(hook["matcher"], adapter)
    if trigger not in TOOL_TRIGGERS or is_for_one_kind:
        return
    names = [name.strip() for name in re.split(r"[|,]", _without_anchors(matcher))]
    if "exact" not in hook and all(map(str.isidentifier, names)):
        hook["matcher"] = "|".join(dict.fromkeys(_as_claudes(name, adapter) for name in names))
    elif "exact" in hook and (kinds := _kinds(matcher, names, adapter)):
        hook["tools"] = kinds
    if adapter.name == "claude":
        unknown = [name for name in names if name.isalnum() and name not in adapter.tools]
        remarks.notes += [f"other agents may have no tool called {name}" for name in unknown]


def _matcher_in_force(handler: Handler, trigger: str, adapter: Adapter) -> str:
    """A handler's matcher, or nothing if it fits everything or its agent ignores it."""
    given = handler.group.get("matcher")
    is_about_a_tool = trigger in TOOL_TRIGGERS
    is_copilots_own_event = adapter.name == "copilot" and is_camel_case(handler.event)
    if is_copilots_own_event and is_about_a_tool and given in ("", "*"):
        raise Untranslatable(f'Copilot CLI never runs it: it refuses the matcher "{given}"')
    matcher = str(given or "")
    if matcher in ("", "*", ".*"):
        return ""
    if adapter.name == "copilot" and trigger == "session_start":
        return ""
    if not is_about_a_tool and adapter.name in ("devin", "xbot"):
        raise Untranslatable(f"{adapter.title} never runs it: only a tool can fit a matcher")
    if not is_about_a_tool and trigger not in SUBJECTS:
        return ""
    return matcher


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
    if tool.patch:
        return "Edit|Write"
    return tool.like or TOOLS.get(tool.kind, name)


def _kinds(matcher: str, names: list[str], adapter: Adapter) -> list[str]:
    """The kinds of all the tools that a matcher can fit, if that is certain."""
    is_anchored = re.fullmatch(r"\^(?:\w+|\([\w|?:]+\))\$", matcher)
    if DIALECTS[adapter.name].matching == "search" and not is_anchored:
        return []
    tools = [adapter.tools.get(name) for name in names]
    if not all(tool and not tool.only_with for tool in tools):
        return []
    return list(dict.fromkeys(tool.kind for tool in tools if tool))


def _dropped_keys(handler: Handler, native: dict[str, Any]) -> Iterator[str]:
    given = {key: value for key, value in handler.value.items() if key not in native}
    if handler.group is not handler.value:
        usual = {"hooks", "sequential", "id", *_COMMON_KEYS}
        given |= {key: value for key, value in handler.group.items() if key not in usual}
    for key, value in given.items():
        if value and not key.startswith(("_", "$", "//")):
            yield _LOSS_OF_KEY.get(key, f'its key "{key}" is dropped')

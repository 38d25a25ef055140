"""xbot runs an event's handlers in turn, with four slots and one time limit for all of them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hubbound.artifact.checks import matcher_problem
from hubbound.files.jsontext import Document
from hubbound.provider.checks.strictness import place
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import Handler, events_path, handlers, our_handlers
from hubbound.provider.launcher import is_any_launcher
from hubbound.provider.runtime_table import max_seconds
from hubbound.runtime.contract import TOOL_TRIGGERS
from hubbound.runtime.rules.timelimit import TooSlow, time_limit

# xbot runs ten handlers for an event, and six are its own.
SLOTS = 4
# Matchers that did not finish once. They are taken to match, and not tried for each tool.
_TOO_SLOW: set[str] = set()
_COMMAND_SECONDS = 30
_HTTP_SECONDS = 10


class _Queued(NamedTuple):
    layer: Document
    handler: Handler


def queue_findings(
    config_file: ConfigFile, after: Document, layers: list[Document]
) -> Iterator[Finding]:
    """Where earlier handlers can keep one of ours from starting."""
    adapter = config_file.adapter
    for trigger, ours in our_handlers(config_file, after):
        ahead = []
        for entry in _queue(config_file, layers, ours.event):
            if entry.handler.value is ours.value:
                break
            ahead.append(entry)
        tools = [""]
        if trigger in TOOL_TRIGGERS:
            tools = list(adapter.tools)
        rivals = {tool: [e for e in ahead if _runs_for(e.handler, tool)] for tool in tools}
        crowded = [tool for tool in tools if len(rivals[tool]) >= SLOTS]
        late = [tool for tool in tools if sum(map(_seconds, rivals[tool])) > max_seconds(adapter)]
        if crowded:
            subject = _subject(ours.event, crowded, tools)
            places = _places(rivals[crowded[0]])
            message = f"earlier handlers fill xbot's {SLOTS} slots on {subject} ({places})"
            fix = "no slot is left for HubBound: remove one, or move HubBound's entry up"
            cause = _cause(config_file, after, rivals[crowded[0]])
            yield Finding(adapter.name, "fault", message, fix, trigger, cause)
        elif late:
            subject = _subject(ours.event, late, tools)
            places = _places([entry for entry in rivals[late[0]] if _seconds(entry)])
            limit = adapter.config.fixed_timeout
            message = f"earlier handlers can use up xbot's {limit} s on {subject} ({places})"
            fix = 'give them a lower "timeout", or move HubBound\'s entry up'
            cause = _cause(config_file, after, rivals[late[0]])
            yield Finding(adapter.name, "fault", message, fix, trigger, cause)


def _cause(config_file: ConfigFile, after: Document, rivals: list[_Queued]) -> Path | None:
    """The config itself, if it holds all the handlers that are in the way."""
    return config_file.path if all(entry.layer is after for entry in rivals) else None


def _queue(config_file: ConfigFile, layers: list[Document], event: str) -> list[_Queued]:
    """A later file's group joins the first earlier one that has the same matcher."""
    groups: dict[object, list[_Queued]] = {}
    for layer in layers:
        is_first = not groups
        for handler in handlers(layer, events_path(config_file)):
            if handler.event != event or handler.path == handler.group_path:
                continue
            key: object = _matcher(handler)
            if is_first and key in groups and groups[key][0].handler.group is not handler.group:
                key = handler.group_path
            groups.setdefault(key, []).append(_Queued(layer, handler))
    return [entry for group in groups.values() for entry in group]


def _matcher(handler: Handler) -> str:
    return str(handler.group.get("matcher") or "")


def _runs_for(handler: Handler, tool: str) -> bool:
    if str(handler.value.get("if") or tool).partition("(")[0] != tool:
        return False
    matcher = _matcher(handler).strip()
    if matcher in ("", "*"):
        return True
    if re.fullmatch(r"\w+(\|\w+)*", matcher):
        return tool in matcher.split("|")
    if matcher in _TOO_SLOW:
        return True
    if matcher_problem(matcher):
        return False
    try:
        with time_limit():
            return re.search(matcher, tool) is not None
    except TooSlow:
        _TOO_SLOW.add(matcher)
        return True


def _seconds(entry: _Queued) -> int:
    """The longest that someone's handler is awaited. HubBound's own watch the shared clock."""
    value = entry.handler.value
    timeout = value.get("timeout")
    if not isinstance(timeout, int) or timeout <= 0:
        timeout = _COMMAND_SECONDS
    if value.get("async") or is_any_launcher(str(value.get("command"))):
        return 0
    if value.get("type") == "http":
        return min(timeout, _HTTP_SECONDS)
    if value.get("type") == "command":
        return timeout
    return 0


def _subject(event: str, affected: list[str], tools: list[str]) -> str:
    if affected == tools:
        return event
    return f"{event} for {', '.join(affected)}"


def _places(entries: list[_Queued]) -> str:
    places = [place(entry.layer, entry.handler.path) for entry in entries[:SLOTS]]
    return "; ".join(dict.fromkeys(places))

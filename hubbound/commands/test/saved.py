"""An event that was saved from a real agent: as a hook got it, or as the agent sent it."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from hubbound.artifact.manifest import Hook
from hubbound.errors import HubBoundError
from hubbound.files.text import decode_strictly, read_bytes
from hubbound.provider.adapter import Adapter
from hubbound.provider.runtime_table import runtime_table
from hubbound.runtime import fastjson
from hubbound.runtime.contract import TOOL_TRIGGERS
from hubbound.runtime.event.fields import first
from hubbound.runtime.event.neutral import agent_folder, neutral_event
from hubbound.runtime.event.payload import MAX_EVENT
from hubbound.simulate.payloads import Json

_HOW = "save one event, as docs/writing-hooks.md shows."


class Saved(NamedTuple):
    """The agent's own payload, and the project that it is about."""

    payload: Json
    project: str
    #: Each provider that may have sent it, with the trigger that it is there.
    triggers: dict[str, str]

    def moved_to(self, project: Path) -> Json:
        """The payload as it would be for another folder."""
        text = json.dumps(self.payload)
        old, new = (json.dumps(each)[1:-1] for each in (self.project, project.as_posix()))
        if len(self.project) > len("C:/"):
            spelt = "(?:/|\\\\\\\\)".join(map(re.escape, old.split("/")))
            text = re.sub(spelt + r"(?![\w.-])", lambda _: new, text)
        moved: Json = json.loads(text)
        return moved


def read_saved(
    path: Path, name: str, adapters: list[Adapter], hooks: list[Hook], trigger: str | None
) -> Saved:
    """The event in a file, for those of some providers that can have sent it."""
    event = _object_in(path, name)
    native = event.get("native")
    if isinstance(native, dict) and isinstance(event.get("provider"), str):
        sender = {event["provider"]: str(event.get("trigger"))}
        if not any(adapter.name in sender for adapter in adapters):
            raise HubBoundError(f"{name} is from {event['provider']}.", "leave out --provider.")
        return Saved(native, str(event.get("project_dir", "")), sender)
    triggers = {}
    for adapter in adapters:
        if found := _trigger_in(adapter, event, trigger, hooks, is_named=len(adapters) == 1):
            triggers[adapter.name] = found
    if not triggers:
        hint = "name its agent with --provider, and its trigger with --trigger."
        raise HubBoundError(f"{name} is no event that HubBound can make out.", hint)
    sender_table = next(runtime_table(each) for each in adapters if each.name in triggers)
    return Saved(event, agent_folder(sender_table, event), triggers)


def _object_in(path: Path, name: str) -> Json:
    data = read_bytes(path, MAX_EVENT)
    if data is None:
        raise HubBoundError(f"{name} does not exist.", _HOW)
    try:
        event = fastjson.loads(decode_strictly(data, name).strip())
    except ValueError as error:
        raise HubBoundError(f"{name} is not one JSON object: {error}.", _HOW) from None
    if not isinstance(event, dict):
        raise HubBoundError(f"{name} is not a JSON object.", _HOW)
    return event


def _trigger_in(
    adapter: Adapter, payload: Json, given: str | None, hooks: list[Hook], is_named: bool
) -> str:
    """Some agents do not name the event, and then it is taken to be the first hook's."""
    places = adapter.payload
    name = first(payload, places.event_name)
    named = [trigger for trigger, event in adapter.events.items() if event.name == name]
    is_its_own = named or (not places.event_name and "hook_event_name" not in payload)
    trigger = given or (named[0] if named else hooks[0].trigger)
    if is_named:
        return trigger
    if not is_its_own or not first(payload, places.session_id):
        return ""
    is_known = trigger not in TOOL_TRIGGERS or first(payload, places.tool_name) in [*adapter.tools]
    return trigger if is_known else ""


def call_in(payload: Json, adapter: Adapter, trigger: str, project: Path) -> Json:
    """The neutral event of a payload, or nothing if it cannot be read."""
    try:
        return neutral_event(runtime_table(adapter), trigger, payload, *[project.as_posix()] * 2)
    except (ValueError, OverflowError, RecursionError):
        return {}

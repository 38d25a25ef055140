"""The calls of a project's past sessions, as each agent's hooks would have got them."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.simulate.payloads import Json, with_value
from hubbound.transcripts.agents import (
    bob,
    claude,
    codex,
    copilot,
    devin,
    gemini,
    opencode,
    pi,
    qwen,
    xbot,
)
from hubbound.transcripts.call import Call, Unread
from hubbound.transcripts.copies import Copies
from hubbound.transcripts.recorded import Recorded
from hubbound.transcripts.search import Search

# Far below the depth at which Python could not write the call as JSON again.
_MAX_DEPTH = 100


class _Reader(Protocol):
    def places(self, adapter: Adapter, machine: Machine) -> list[Path]: ...

    def read(self, places: list[Path], search: Search) -> Iterator[Recorded | Unread]: ...


_READERS: dict[str, _Reader] = {
    "bob": bob,
    "claude": claude,
    "codex": codex,
    "copilot": copilot,
    "devin": devin,
    "gemini": gemini,
    "opencode": opencode,
    "pi": pi,
    "qwen": qwen,
    "xbot": xbot,
}
#: The agents whose transcripts can be read.
PROVIDERS = tuple(_READERS)


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    """Where an agent's transcripts are looked for."""
    return _READERS[adapter.name].places(adapter, machine)


def calls_of(
    adapter: Adapter, machine: Machine, folders: Sequence[Path], since: float
) -> Iterator[Call | Unread]:
    """Each call of the sessions in some folders, once and in order, and what cannot be read."""
    search = Search(folders, since)
    named: set[Path] = set()
    with closing(Copies()) as copies:
        for found in _READERS[adapter.name].read(places(adapter, machine), search):
            if isinstance(found, Recorded) and not (found.tool and search.wants(found)):
                continue
            if isinstance(found, Recorded) and _is_too_deep([found.arguments, found.identity]):
                found = Unread(found.session.path, "a call in it is nested too deeply")
            if isinstance(found, Unread):
                if found.path not in named:
                    named.add(found.path)
                    yield found
            elif not copies.is_copy(found.identity):
                payload = _payload(adapter, found)
                yield Call(found.session.top, found.time, payload, found.was_stopped)


def _is_too_deep(level: list[object]) -> bool:
    for _ in range(_MAX_DEPTH):
        holders = [each for each in level if isinstance(each, dict | list | tuple)]
        if not holders:
            return False
        level = [
            item for each in holders for item in (each.values() if isinstance(each, dict) else each)
        ]
    return True


def _payload(adapter: Adapter, call: Recorded) -> Json:
    """It always has `cwd`, also where the agent names its folder in a variable."""
    fields = {
        "event_name": adapter.events["pre_action"].name,
        "session_id": call.session.top,
        "tool_name": call.tool,
        "tool_input": {} if call.arguments is None else call.arguments,
        "call_id": call.call_id,
    }
    payload: Json = {"cwd": call.cwd or call.session.folder}
    for field, value in fields.items():
        keys = getattr(adapter.payload, field)
        if keys and value != "":
            payload = with_value(payload, keys[0].split("."), value)
    return payload | {key: value for key, value in call.more.items() if value}

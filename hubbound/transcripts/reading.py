"""The calls of a project's past sessions, as each agent's hooks would have got them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.simulate.payloads import Json, with_value
from hubbound.transcripts import claude
from hubbound.transcripts.call import Call, Unread
from hubbound.transcripts.record import Recorded
from hubbound.transcripts.search import Search

_READERS = {"claude": claude}
#: The agents whose transcripts can be read.
PROVIDERS = tuple(_READERS)


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    """Where an agent's transcripts are looked for."""
    found: list[Path] = _READERS[adapter.name].places(adapter, machine)
    return found


def calls_of(
    adapter: Adapter, machine: Machine, folders: Sequence[Path], since: float
) -> Iterator[Call | Unread]:
    """Each call of the sessions in some folders, once and in order, and what cannot be read."""
    search = Search(folders, since)
    for place in places(adapter, machine):
        for found in _READERS[adapter.name].read(place, search):
            if isinstance(found, Unread):
                yield found
            elif not search.is_too_old(found.time) and any(
                map(search.holds, (found.start, found.cwd))
            ):
                yield Call(found.session, found.time, _payload(adapter, found), found.was_stopped)


def _payload(adapter: Adapter, call: Recorded) -> Json:
    fields = {
        "event_name": adapter.events["pre_action"].name,
        "session_id": call.session,
        "cwd": call.cwd,
        "tool_name": call.tool,
        "tool_input": call.arguments,
        "call_id": call.call_id,
    }
    payload: Json = {}
    for field, value in fields.items():
        for place in getattr(adapter.payload, field)[:1]:
            payload = with_value(payload, place.split("."), value)
    return {**payload, **call.more}

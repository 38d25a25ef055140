"""Copilot CLI: a file for each session, which holds its subagents' calls too."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.folder import Layout, read_folders
from hubbound.transcripts.recorded import Recorded, identity_of
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, time_at

_CALL = "tool.execution_start"


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    return [user_folder(adapter, machine) / "session-state"]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    layout = Layout(("*/events.jsonl",), (f'"{_CALL}"'.encode(),), _session_of, _calls_in)
    return read_folders(places, layout, search)


def _folder_in(record: Json) -> str:
    if record.get("type") == "session.context_changed":
        return text_at(record, "data", "cwd")
    if record.get("type") in ("session.start", "session.resume"):
        return text_at(record, "data", "context", "cwd")
    return ""


def _session_of(path: Path, record: Json) -> Session | None:
    if not (folder := _folder_in(record)):
        return None
    began = time_at(record, "timestamp")
    return Session(path=path, id=path.parent.name, folder=folder, began=began)


def _calls_in(session: Session, records: Iterable[Json]) -> Iterator[Recorded]:
    cwd = session.folder
    agent_types: dict[str, str] = {}
    for record in records:
        cwd = _folder_in(record) or cwd
        data = object_at(record, "data")
        agent = text_at(record, "agentId")
        if record.get("type") == "subagent.started":
            agent_types[agent] = text_at(data, "agentType") or text_at(data, "agentName")
        elif record.get("type") == _CALL:
            more = {
                "sessionId": agent,
                "agentId": agent,
                "agentType": agent_types.get(agent),
                "parentAgentId": session.id,
            }
            # Its hooks get no id of the call.
            yield Recorded(
                session=session,
                tool=text_at(data, "toolName"),
                arguments=data.get("arguments"),
                time=time_at(record, "timestamp"),
                cwd=cwd,
                identity=identity_of(data, record.get("id"), record.get("timestamp")),
                more=more if agent else {},
                awaits_result=False,
            )

"""Devin: one database, with trees of messages whose branches repeat each other."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.runtime.contract import WINDOWS
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.database import Schema, read_databases
from hubbound.transcripts.files import data_home
from hubbound.transcripts.recorded import Recorded, Result
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, objects_at, time_at

_STOPPED = ("Tool rejected", "Tool execution was rejected")


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    folder = user_folder(adapter, machine) if WINDOWS else data_home(machine) / "devin"
    return [folder / "cli/sessions.db"]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    schema = Schema(
        sessions="sessions",
        needs="working_directory",
        records="message_nodes",
        link="session_id",
        data="chat_message",
        session_of=_session_of,
        calls_in=_calls_in,
    )
    return read_databases(places, schema, search)


def _session_of(path: Path, row: Json) -> Session:
    folder = text_at(row, "working_directory")
    return Session(path=path, id=str(row["id"]), folder=folder, began=time_at(row, "created_at"))


def _calls_in(session: Session, rows: Iterable[Json]) -> Iterator[Recorded | Result]:
    for row in rows:
        message = object_at(row, "chat_message")
        if message.get("role") == "tool":
            yield Result(text_at(message, "tool_call_id"), was_stopped=_was_stopped(message))
        # A copy's row has a time of its own.
        time = time_at(message, "metadata", "created_at")
        for call in objects_at(message, "tool_calls"):
            tool, arguments = text_at(call, "name"), object_at(call, "arguments")
            marks = [time or session.id, message.get("message_id"), call.get("id")]
            yield Recorded(
                session=session,
                tool=tool,
                arguments=arguments,
                time=time or time_at(row, "created_at"),
                call_id=text_at(call, "id"),
                identity=[marks, tool, arguments],
            )


def _was_stopped(result: Json) -> bool:
    failure = object_at(result, "metadata", "extensions", "chisel/tool_failure")
    is_rejection = "Rejected" in object_at(failure, "reason")
    return is_rejection or text_at(result, "content").startswith(_STOPPED)

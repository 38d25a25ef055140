"""OpenCode: one database, with a row for each call."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.database import Schema, read_databases
from hubbound.transcripts.files import data_home
from hubbound.transcripts.recorded import Recorded, identity_of
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, time_at


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    return [data_home(machine) / "opencode" / (machine.env.get("OPENCODE_DB") or "opencode.db")]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    schema = Schema(
        sessions="session",
        needs="directory",
        records="part",
        link="session_id",
        data="data",
        session_of=_session_of,
        calls_in=_calls_in,
    )
    return read_databases(places, schema, search)


def _session_of(path: Path, row: Json) -> Session:
    return Session(
        path=path,
        id=str(row["id"]),
        folder=text_at(row, "directory"),
        began=time_at(row, "time_created"),
        parent=text_at(row, "parent_id"),
    )


def _calls_in(session: Session, rows: Iterable[Json]) -> Iterator[Recorded]:
    for row in rows:
        part = object_at(row, "data")
        # The model had not finished asking for a call that is pending.
        if part.get("type") != "tool" or text_at(part, "state", "status") == "pending":
            continue
        call_id, arguments = text_at(part, "callID"), object_at(part, "state", "input")
        # A fork's rows have new ids and times, but keep this one.
        started = time_at(part, "state", "time", "start")
        yield Recorded(
            session=session,
            tool=text_at(part, "tool"),
            arguments=arguments,
            time=started or time_at(row, "time_created"),
            call_id=call_id,
            identity=identity_of({call_id: arguments}, started),
            more={"session_id": session.id},
            awaits_result=False,
        )

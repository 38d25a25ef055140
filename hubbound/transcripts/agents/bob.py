"""IBM Bob: one database, with a row for each message."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.runtime.paths import is_absolute
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.database import Schema, read_databases
from hubbound.transcripts.recorded import Recorded, identity_of
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, objects_at, time_at, without_scheme

# When a task ends, Bob writes its rows again in any order. Only this time stays.
_ORDER = "CASE WHEN json_valid(data) THEN json_extract(data, '$._meta.timestamp') END"


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    return [user_folder(adapter, machine) / "db/bob.db"]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    schema = Schema(
        sessions="tasks",
        needs="directory",
        records="messages",
        link="task_id",
        data="data",
        session_of=_session_of,
        calls_in=_calls_in,
        order=_ORDER,
    )
    return read_databases(places, schema, search)


def _session_of(path: Path, row: Json) -> Session:
    """`directory` is often empty."""
    env = object_at(row, "env")
    given = [
        text_at(row, "directory"),
        text_at(env, "workspace"),
        text_at(env, "staticEnvInfo", "primaryWorkspace"),
        text_at(row, "project_id"),
    ]
    return Session(
        path=path,
        id=str(row["id"]),
        folder=next(filter(is_absolute, map(without_scheme, given)), ""),
        began=time_at(row, "created_at"),
        parent=text_at(row, "parent_id"),
    )


def _calls_in(session: Session, rows: Iterable[Json]) -> Iterator[Recorded]:
    for row in rows:
        messages = deque([object_at(row, "data")])
        while messages:
            message = messages.popleft()
            # A subagent's messages are inside the result of the call that started it.
            messages.extendleft(reversed(objects_at(message, "messages")))
            if message.get("role", row.get("role")) != "assistant":
                continue
            time = time_at(message, "_meta", "timestamp")
            for call in objects_at(message, "toolCalls"):
                yield Recorded(
                    session=session,
                    tool=text_at(call, "name"),
                    arguments=object_at(call, "arguments"),
                    time=time or time_at(row, "created_at"),
                    call_id=text_at(call, "id"),
                    identity=identity_of({session.top: call}, message.get("id"), time),
                    awaits_result=False,
                )

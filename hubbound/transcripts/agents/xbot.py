"""xbot: one database, with a row for each message. A terminal's chat is named by its folder."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.runtime.paths import is_absolute
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.database import Schema, read_databases
from hubbound.transcripts.recorded import Recorded, Result
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, objects_at, time_at

_SUBAGENTS = "agent"
_STOPPED = "Error: pre-tool hook blocked"
_MOVED = "Changed directory to (.+)"
# xbot makes up these calls, to tell the model of something.
_NOTICES = (
    "async_message",
    "background_task_result",
    "bg_subagent_",
    "cron_fired",
    "delivered_message",
    "pre_turn_end",
    "user_cancelled",
)


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    return [user_folder(adapter, machine) / "xbot.db"]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    schema = Schema(
        sessions="tenants",
        needs="id",
        records="session_messages",
        link="tenant_id",
        data="tool_calls",
        session_of=_session_of,
        calls_in=partial(_calls_in, search),
        searched="coalesce(nullif(tool_calls, ''), content)",
    )
    return read_databases(places, schema, search)


def _session_of(path: Path, row: Json) -> Session:
    """A subagent's id is `CHANNEL:CHAT/ROLE:NAME`. `cwd` is a chat's last folder, or empty."""
    chat = text_at(row, "chat_id") or str(row["id"])
    channel = text_at(row, "channel") or "cli"
    parent = chat.rpartition("/")[0] if channel == _SUBAGENTS else ""
    first_folder = _folder_in(parent.partition(":")[2] if parent else chat)
    folders = [first_folder, text_at(row, "cwd")]
    if parent:
        folders.reverse()  # it starts wherever its chat is by then
    return Session(
        path=path,
        id=f"{channel}:{chat}",
        folder=folders[0] or folders[1],
        began=time_at(row, "created_at"),
        parent=parent,
    )


def _folder_in(chat: str) -> str:
    """The folder of `FOLDER` or `FOLDER:NAME`."""
    if not is_absolute(chat):
        return ""
    return chat.rpartition(":")[0] if ":" in os.path.basename(chat) else chat


def _calls_in(
    search: Search, session: Session, rows: Iterable[Json]
) -> Iterator[Recorded | Result]:
    channel, _, chat = session.top.partition(":")
    cwd, name = session.folder, ""
    for number, row in enumerate(rows):
        content = text_at(row, "content")
        if row.get("tool_name") == "Cd" and (moved := re.match(_MOVED, content)):
            cwd = moved[1]
        if call_id := text_at(row, "tool_call_id"):
            yield Result(call_id, was_stopped=content.startswith(_STOPPED))
        for each in objects_at(row, "tool_calls"):
            if text_at(each, "name").startswith(_NOTICES):
                continue
            call = Recorded(
                session=session,
                tool=text_at(each, "name"),
                arguments=object_at(each, "arguments"),
                time=time_at(row, "created_at"),
                call_id=text_at(each, "id"),
                cwd=cwd,
            )
            # The dispatcher takes the folder from the session's name, and follows each Cd from
            # there. So the name must be a new one after calls that the dispatcher will not see.
            if not search.wants(call):
                name = ""
                continue
            if not name:
                is_as_live = cwd == _folder_in(chat) and not session.parent
                name = chat if is_as_live else f"{cwd}:{row['tenant_id']}.{number}"
            call.more = {"session_id": name, "chat_id": chat, "channel": channel}
            yield call

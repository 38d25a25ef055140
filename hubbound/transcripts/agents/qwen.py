"""Qwen Code: a file for each session and subagent, in a folder for each project."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.values import text_at, value_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.folder import Layout, read_folders, slug_test
from hubbound.transcripts.recorded import Recorded, Result, identity_of
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, objects_at, time_at

_GLOBS = ("*/chats/*.jsonl", "*/chats/archive/*.jsonl", "*/subagents/*/*.jsonl")
_KINDS = ("chats", "subagents")
_INVALID = ("invalid_tool_params", "tool_not_registered")
_REPEATED = "Duplicate provider tool call id"


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    moved = machine.env.get("QWEN_RUNTIME_DIR")
    return [(machine.path(moved) if moved else user_folder(adapter, machine)) / "projects"]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    layout = Layout(_GLOBS, (b'"functionCall"',), _session_of, _calls_in, slug_test(places, search))
    return read_folders(places, layout, search)


def _session_of(path: Path, record: Json) -> Session | None:
    if not (folder := text_at(record, "cwd")):
        return None
    session = Session(path=path, id=path.stem, folder=folder, began=time_at(record, "timestamp"))
    if path.parent.parent.name == "subagents":
        session.parent = path.parent.name
        session.id = f"{session.parent}/{path.stem}"  # its own is made from a call's id
    return session


def _calls_in(session: Session, records: Iterable[Json]) -> Iterator[Recorded | Result]:
    main_file = session.path
    if session.parent:
        main_file = session.path.parents[2] / f"chats/{session.parent}.jsonl"
    for record in records:
        if record.get("subtype") == "ui_telemetry":
            yield from _by_older_subagent(session, record)
        for part in objects_at(record, "message", "parts"):
            if "functionResponse" in part:
                yield _result(record, object_at(part, "functionResponse"))
            elif record.get("type") == "assistant" and (call := object_at(part, "functionCall")):
                tool, arguments = text_at(call, "name"), call.get("args")
                if tool == "tool_call":
                    tool, arguments = text_at(arguments, "name"), value_at(arguments, ["arguments"])
                yield Recorded(
                    session=session,
                    tool=tool,
                    arguments=arguments,
                    time=time_at(record, "timestamp"),
                    call_id=text_at(call, "id"),
                    cwd=text_at(record, "cwd"),
                    identity=identity_of(call, record.get("uuid"), record.get("timestamp")),
                    more={
                        "transcript_path": str(main_file),
                        "tool_call_id": text_at(call, "id"),
                        "agent_id": text_at(record, "agentId"),
                    },
                )


def _by_older_subagent(session: Session, record: Json) -> Iterator[Recorded]:
    """Where a subagent has no file of its own, its calls are only in the session's telemetry."""
    event = object_at(record, "systemPayload", "uiEvent")
    prompt = re.fullmatch(r"([\w-]+)#[^#]+#\d+", text_at(event, "prompt_id"))
    if not prompt or "function_name" not in event or event.get("error_type") in _INVALID:
        return
    project = next(folder.parent for folder in session.path.parents if folder.name in _KINDS)
    if not os.path.exists(project / "subagents" / prompt[1]):
        yield Recorded(
            session=session,
            tool=text_at(event, "function_name"),
            arguments=event.get("function_args"),
            time=time_at(record, "timestamp"),
            cwd=text_at(record, "cwd"),
            identity=identity_of(event, record.get("uuid")),
            more={"transcript_path": str(session.path)},
            awaits_result=False,
        )


def _result(record: Json, response: Json) -> Result:
    was_repeated = text_at(response, "response", "error").startswith(_REPEATED)
    was_invalid = text_at(record, "toolCallResult", "errorType") in _INVALID
    return Result(text_at(response, "id"), was_invalid or was_repeated)

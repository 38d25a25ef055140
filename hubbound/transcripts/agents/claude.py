"""Claude Code: a file for each session and subagent, in a folder for each project."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.runtime.paths import absolute, is_absolute
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.folder import Layout, read_folders, slug_test
from hubbound.transcripts.lines import object_of
from hubbound.transcripts.recorded import Recorded, Result, identity_of
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import objects_at, time_at

_GLOBS = ("*/*.jsonl", "*/*/subagents/*.jsonl", "*/*/subagents/workflows/*/agent-*.jsonl")
# It makes these absolute after it has recorded them.
_PATHS = {
    **dict.fromkeys(("Read", "Write", "Edit", "MultiEdit"), "file_path"),
    "NotebookEdit": "notebook_path",
}


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    return [user_folder(adapter, machine) / "projects"]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    layout = Layout(_GLOBS, (b'"tool_use"',), _session_of, _calls_in, slug_test(places, search))
    return read_folders(places, layout, search)


def _session_of(path: Path, record: Json) -> Session | None:
    if not (folder := text_at(record, "cwd")):
        return None
    session = Session(path=path, id=path.stem, folder=folder, began=time_at(record, "timestamp"))
    if path.stem.startswith("agent-"):
        session.parent = text_at(record, "sessionId") or _main_file(path, "").stem
    return session


def _main_file(path: Path, session_id: str) -> Path:
    """Older versions keep a subagent's file beside it."""
    if "subagents" in (path.parent.name, path.parent.parent.parent.name):
        above = next(folder for folder in path.parents if folder.name == "subagents")
        return Path(f"{above.parent}.jsonl")
    return path.parent / f"{session_id}.jsonl"


def _calls_in(session: Session, records: Iterable[Json]) -> Iterator[Recorded | Result]:
    more = {"transcript_path": str(session.path)}
    if session.parent:
        more = {
            "transcript_path": str(_main_file(session.path, session.top)),
            "agent_id": session.id.removeprefix("agent-"),
            "agent_type": text_at(object_of(session.path.with_suffix(".meta.json")), "agentType"),
        }
    cwd = session.folder
    for record in records:
        cwd = text_at(record, "cwd") or cwd
        for block in objects_at(record, "message", "content"):
            kinds = record.get("type"), block.get("type")
            if kinds == ("user", "tool_result"):
                yield Result(text_at(block, "tool_use_id"), _was_invalid(record, block))
            elif kinds == ("assistant", "tool_use"):
                yield Recorded(
                    session=session,
                    tool=text_at(block, "name"),
                    arguments=_arguments(block, cwd),
                    time=time_at(record, "timestamp"),
                    call_id=text_at(block, "id"),
                    cwd=cwd,
                    identity=identity_of(block, record.get("uuid"), record.get("timestamp")),
                    more=more,
                )


def _arguments(block: Json, cwd: str) -> object:
    key = _PATHS.get(text_at(block, "name"), "")
    path = text_at(block, "input", key)
    if not (key and path) or is_absolute(path):
        return block.get("input")
    return {**block["input"], key: absolute(path, cwd)}


def _was_invalid(record: Json, result: Json) -> bool:
    """Its own checks of a call come before the hooks, and mark their errors."""
    text = text_at(result, "content")
    was_started = "permissionDecision" in record or "Error calling tool" in text
    return text.startswith("<tool_use_error>") and not was_started

"""Gemini CLI: a file for each session and subagent, in a folder for each project."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.files import opened
from hubbound.transcripts.folder import Layout, read_folders
from hubbound.transcripts.lines import object_of
from hubbound.transcripts.recorded import Recorded, Result
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, objects_at, time_at

# Up to 0.26 at least, a session is one JSON value.
_GLOBS = ("*/chats/*.jsonl", "*/chats/*.json", "*/chats/*/*.jsonl", "*/chats/*/*.json")
_INVALID = r'Tool "[^"]*" not found|params[ /]|Path not in workspace'
_HASH = "[0-9a-f]{64}"
_MAX_SUBFOLDERS = 5000


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    return [user_folder(adapter, machine) / "tmp"]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    (place,) = places
    projects = _Projects(place, search)
    layout = Layout(_GLOBS, (b'"toolCalls"',), projects.session_of, _calls_in, projects.is_foreign)
    return read_folders(places, layout, search)


class _Projects:
    """Which folder each of Gemini's own stands for."""

    def __init__(self, place: Path, search: Search) -> None:
        self.place, self.search = place, search
        listed = object_at(object_of(place.parent / "projects.json"), "projects")
        self.listed = {name: folder for folder, name in listed.items() if isinstance(name, str)}

    def session_of(self, path: Path, record: Json) -> Session:
        return Session(
            path=path,
            id=text_at(record, "sessionId") or path.stem,
            folder=self._folder_of(path),
            began=time_at(record, "startTime"),
            parent="" if path.parent.name == "chats" else path.parent.name,
        )

    def is_foreign(self, path: Path) -> bool:
        if path == self.place:
            return False
        if folder := self._folder_of(path):
            return not self.search.holds(folder)
        return bool(re.fullmatch(_HASH, path.relative_to(self.place).parts[0]))

    def _folder_of(self, path: Path) -> str:
        name = path.relative_to(self.place).parts[0]
        try:
            with opened(self.place / name / ".project_root") as file:
                return os.fsdecode(file.read(4096)).strip("\r\n")
        except (OSError, ValueError):
            if re.fullmatch(_HASH, name):
                return self._by_hash.get(name, "")
            return self.listed.get(name, "")

    @cached_property
    def _by_hash(self) -> dict[str, str]:
        """Older versions keep only a hash of the path, so the project's folders are tried."""
        folders = list(self.search.folders)
        for folder in folders:
            _, names, _ = next(os.walk(folder), ("", [], []))
            inner = [name for name in names if not name.startswith((".", "node_modules"))]
            folders += [os.path.join(folder, name) for name in inner]
            if len(folders) > _MAX_SUBFOLDERS:
                break
        folders += self.listed.values()
        return {hashlib.sha256(each.encode(errors="replace")).hexdigest(): each for each in folders}


def _calls_in(session: Session, records: Iterable[Json]) -> Iterator[Recorded | Result]:
    more = {"transcript_path": str(_main_file(session))}
    messages = (each for record in records for each in objects_at(record, "messages") or [record])
    for message in messages:
        calls = objects_at(message, "toolCalls") if message.get("type") == "gemini" else []
        for position, call in enumerate(calls):
            call_id, tool = text_at(call, "id"), text_at(call, "name")
            # A message is written again as its calls go on, by then with any rewritten arguments.
            identity = [message.get("id"), message.get("timestamp") or session.id, call_id, tool]
            identity.append(position if message.get("id") else call.get("args"))
            yield Recorded(
                session=session,
                tool=tool,
                arguments=call.get("args"),
                time=time_at(message, "timestamp") or time_at(call, "timestamp"),
                call_id=call_id,
                identity=identity,
                more=more,
            )
            for part in objects_at(call, "result")[:1]:
                error = text_at(part, "functionResponse", "response", "error")
                yield Result(call_id, was_invalid=bool(re.match(_INVALID, error)))


def _main_file(session: Session) -> Path:
    if not session.parent:
        return session.path
    beside = session.path.parent.parent.glob("session-*")
    return next((path for path in beside if path.stem.endswith(session.top[:8])), session.path)

"""Pi: a file for each session, in a folder for each project."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.folder import Layout, read_folders, slug_test
from hubbound.transcripts.recorded import Recorded, Result, identity_of
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, objects_at, time_at, without_scheme

_INVALID = r'Tool \S+ not found$|Validation failed for tool "'
_ODD_SPACES = "[\u00a0\u2000-\u200a\u202f\u205f\u3000]"


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    moved = machine.env.get("PI_CODING_AGENT_SESSION_DIR")
    return [machine.path(moved) if moved else user_folder(adapter, machine) / "sessions"]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    globs = ("*/*.jsonl", "*.jsonl")
    layout = Layout(globs, (b'"toolCall"',), _session_of, _calls_in, slug_test(places, search))
    return read_folders(places, layout, search)


def _session_of(path: Path, record: Json) -> Session | None:
    if not (folder := text_at(record, "cwd")):
        return None
    name = text_at(record, "id") or path.stem
    return Session(path=path, id=name, folder=folder, began=time_at(record, "timestamp"))


def _calls_in(session: Session, records: Iterable[Json]) -> Iterator[Recorded | Result]:
    for record in records:
        message = object_at(record, "message") if record.get("type") == "message" else {}
        blocks = objects_at(message, "content")
        if message.get("role") == "toolResult":
            texts = [text_at(block, "text") for block in blocks if message.get("isError")]
            was_invalid = any(re.match(_INVALID, text) for text in texts)
            yield Result(text_at(message, "toolCallId"), was_invalid)
        if message.get("role") != "assistant" or message.get("stopReason") in ("aborted", "error"):
            continue
        for block in blocks:
            if block.get("type") == "toolCall":
                yield Recorded(
                    session=session,
                    tool=text_at(block, "name"),
                    arguments=_with_plain_path(object_at(block, "arguments"), session.folder),
                    time=time_at(record, "timestamp") or time_at(message, "timestamp"),
                    call_id=text_at(block, "id"),
                    identity=identity_of(block, record.get("id"), record.get("timestamp")),
                    more={"transcript_path": str(session.path)},
                )


def _with_plain_path(arguments: Json, cwd: str) -> Json:
    """The arguments as HubBound's extension passes them on. See `withPlainPath` in `pi.js`."""
    if not (given := text_at(arguments, "path")):
        return arguments
    plain = re.sub(_ODD_SPACES, " ", given.removeprefix("@"))
    paths = [without_scheme(given), without_scheme(plain)]
    if plain == given:
        return {**arguments, "path": paths[0]}
    existing = (path for path in paths if os.path.exists(os.path.join(cwd, path)))
    return {**arguments, "path": next(existing, paths[0]), "paths": paths}

"""Claude Code's transcripts."""

from collections.abc import Iterator
from pathlib import Path

from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.transcripts.call import Unread
from hubbound.transcripts.lines import records_in
from hubbound.transcripts.record import Recorded, objects_at, text_at, time_at
from hubbound.transcripts.search import Search


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    return [user_folder(adapter, machine) / "projects"]


def read(place: Path, search: Search) -> Iterator[Recorded | Unread]:
    for path in sorted(place.rglob("*.jsonl")):
        start = ""
        for record in records_in(path):
            start = start or text_at(record, "cwd")
            if record.get("type") != "assistant":
                continue
            for block in objects_at(record, "message", "content"):
                if block.get("type") == "tool_use":
                    yield Recorded(
                        path=path,
                        session=text_at(record, "sessionId") or path.stem,
                        start=start,
                        cwd=text_at(record, "cwd") or start,
                        time=time_at(record, "timestamp"),
                        tool=text_at(block, "name"),
                        arguments=block.get("input"),
                        call_id=text_at(block, "id"),
                        more={"transcript_path": str(path)},
                    )

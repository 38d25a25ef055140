"""Read a transcript that has one JSON record on each line."""

from collections.abc import Iterator
from pathlib import Path

from hubbound.simulate.payloads import Json
from hubbound.transcripts.record import decoded


def records_in(path: Path) -> Iterator[Json]:
    """Each record that can be read."""
    with open(path, "rb") as file:
        for line in file:
            try:
                record = decoded(line)
            except ValueError:
                continue
            if isinstance(record, dict):
                yield record

"""Read the records of a file that has one on each line, or that is one JSON value."""

from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path

from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.files import Unreadable, opened, unread
from hubbound.transcripts.values import MAX_RECORD, decoded

_PIECE = 1024 * 1024
# More than any path or mark that is looked for.
_OVERLAP = 8192
_TOO_LONG = f"is longer than {MAX_RECORD >> 20} MB"


def records_in(path: Path, marks: tuple[bytes, ...]) -> Iterator[Json | Unread]:
    """Each record, and what cannot be read. A line without any of the marks holds no call."""
    try:
        with opened(path) as file:
            if path.suffix == ".json":
                yield _whole(file)
            else:
                yield from _lines(path, file, marks)
    except OSError as error:
        yield unread(path, error)


def object_of(path: Path) -> Json:
    """What a file beside the transcripts holds, or nothing if it cannot be read."""
    return next((each for each in records_in(path, ()) if isinstance(each, dict)), {})


def pieces_of(path: Path) -> Iterator[bytes]:
    """A file in pieces that overlap, as far as it can be read."""
    try:
        with opened(path) as file:
            piece = b""
            while more := file.read(_PIECE):
                yield piece[-_OVERLAP:] + more[:_OVERLAP]
                yield (piece := more)
    except OSError:
        return


def _whole(file: BufferedIOBase) -> Json:
    text = file.read(MAX_RECORD + 1)
    if len(text) > MAX_RECORD:
        raise Unreadable(f"it {_TOO_LONG}")
    try:
        value = decoded(text or b"{}")
    except ValueError:
        raise Unreadable("it is not JSON") from None
    return value if isinstance(value, dict) else {}


def _lines(path: Path, file: BufferedIOBase, marks: tuple[bytes, ...]) -> Iterator[Json | Unread]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD), b""), 1):
        is_whole = line.endswith(b"\n")
        if not is_whole and len(line) == MAX_RECORD:
            if _skip_line(file, line, marks):
                yield Unread(path, f"line {number} {_TOO_LONG}")
            continue
        try:
            record = decoded(line)
        except ValueError:
            if not is_whole and (number > 1 or line.startswith(b"{")):
                return  # the agent is still writing it, and the rest would be no line
            if line.strip(b"\0 \t\r\n"):
                yield Unread(path, f"line {number} is not JSON")
            continue
        if isinstance(record, dict):
            yield record


def _skip_line(file: BufferedIOBase, piece: bytes, marks: tuple[bytes, ...]) -> bool:
    """Read on to the end of a line, and say whether it has any of the marks."""
    has_mark = any(mark in piece for mark in marks)
    while not piece.endswith(b"\n") and (more := file.readline(_PIECE)):
        piece = piece[-_OVERLAP:] + more
        has_mark = has_mark or any(mark in piece for mark in marks)
    return has_mark

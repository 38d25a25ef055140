"""Append one line per hook run to a private, size-bounded log that holds none of the input."""

from __future__ import annotations

import posix
from time import time

from .fastjson import dumps
from .system import open_private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .answer import Answer
    from .event import Json

CURRENT, PREVIOUS = "log.jsonl", "log.1.jsonl"
MAX_BYTES = 1024 * 1024
_MASK = "[***]"


def append(state: str, store: str, event: Json, answers: list[Answer]) -> None:
    """Log the answers to one event. Never raises."""
    try:
        lines = "".join(dumps(_entry(store, event, answer)) + "\n" for answer in answers)
        if lines:
            _write(state, lines.encode())
    except Exception:
        pass


def _write(state: str, data: bytes) -> None:
    path = f"{state}/{CURRENT}"
    descriptor = open_private(path, posix.O_APPEND)
    try:
        posix.write(descriptor, data)  # one write, so that events side by side do not mix
        written = posix.fstat(descriptor)
        if written.st_size > MAX_BYTES and posix.stat(path).st_ino == written.st_ino:
            posix.rename(path, f"{state}/{PREVIOUS}")
    finally:
        posix.close(descriptor)


def _entry(store: str, event: Json, answer: Answer) -> Json:
    entry = {
        "format": 1,
        "time": round(time(), 3),
        "store": store,
        "provider": event["provider"],
        "trigger": event["trigger"],
        "hook": answer.name,
        "answer": answer.summary(),
        "ms": round(answer.seconds * 1000, 1),
        "notes": answer.notes,
    }
    if answer.error:
        output = _without_input(answer.error_output, event)
        entry["error"] = f"{answer.error}: {output}" if output else answer.error
        entry["notes"] = [*answer.notes, "blocked"] if answer.decision else answer.notes
    return entry


def _without_input(text: str, event: Json) -> str:
    """A failing hook often echoes what it was given: mask its lines, phrases and odd words."""
    if not text:
        return text
    import re

    keys = ("prompt", "tool_input", "tool_output", "error", "last_message", "summary")
    values = _strings([event.get(key) for key in keys])
    lines = {line.strip() for value in values for line in value.split("\n")}
    lines |= {dumps(line)[1:-1] for line in lines if len(line) < len(text)}
    for line in sorted((line for line in lines if 3 <= len(line) <= len(text)), key=len)[::-1]:
        text = text.replace(line, _MASK)
    given = "\n".join(values)
    # Words stand at the odd places, with what separates them in between.
    pieces = re.split(r"([\w+/@.~-]+)", text)
    masked = list(pieces)
    for index in range(1, len(pieces), 2):
        word = pieces[index]
        is_plain = len(word) < 4 or (word.isalpha() and word.islower() and len(word) < 10)
        pairs = [
            "".join(pieces[at : at + 3]) for at in (index - 2, index) if 0 < at < len(pieces) - 2
        ]
        if word in lines or (word in given and (not is_plain or any(p in given for p in pairs))):
            masked[index] = _MASK
    return "".join(masked)


def _strings(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _strings(item)]
    return [value] if isinstance(value, str) else []

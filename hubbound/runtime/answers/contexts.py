"""Share an agent's limit on context among the hooks, so that none costs another its place."""

from __future__ import annotations

from ..keeping import forget_old, replace_file
from ..secrets import without_secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json
    from .answer import Answer

_JOINT = "\n\n"
# A session may be resumed, and read the whole text, some days later.
_KEPT_DAYS = 7
# Each unit's encoding, and the bytes that one unit takes in it.
_UNITS = {"characters": ("utf-16-le", 2), "bytes": ("utf-8", 1)}


def within_limit(answers: list[Answer], native_event: Json, title: str, state: str) -> str:
    """The joined contexts. Short ones stay whole, and the others share what is left equally."""
    limit = native_event["max_context"]
    unit = native_event.get("context_unit", "characters")
    speakers = [answer for answer in answers if answer.context]
    room = limit - len(_JOINT) * (len(speakers) - 1)
    by_size = sorted(speakers, key=lambda answer: _size(answer.context, unit))
    for served, answer in enumerate(by_size):
        share = max(room // (len(speakers) - served), 0)
        if _size(answer.context, unit) > share:
            ending = _ending(answer.context, state)
            start = _start(answer.context, share - _size(ending, unit), unit)
            answer.context = _start(start + ending, share, unit)
            answer.notes.append(f"context cut: too long for the {limit:,} {unit} of {title}")
        room -= _size(answer.context, unit)
    return _JOINT.join(answer.context for answer in speakers)


def _ending(text: str, state: str) -> str:
    """Keep the whole text in a private file, and tell the model where."""
    from hashlib import sha256

    data = without_secrets(text, "[***]").encode("utf-8", "replace")
    path = f"{state}/contexts/{sha256(data).hexdigest()[:16]}.txt"
    try:
        replace_file(path, data)
    except OSError:
        return "\n[Cut here.]"
    forget_old(f"{state}/contexts", _KEPT_DAYS)
    return f"\n[Cut here. The whole text is in {path}]"


def _size(text: str, unit: str) -> int:
    encoding, width = _UNITS[unit]
    return len(text.encode(encoding, "replace")) // width


def _start(text: str, size: int, unit: str) -> str:
    encoding, width = _UNITS[unit]
    return text.encode(encoding, "replace")[: max(size, 0) * width].decode(encoding, "ignore")

"""Read the provider's payload from standard input."""

from __future__ import annotations

import os

from .. import fastjson
from ..host import host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .large import Sources
    from .neutral import Json

MAX_EVENT = 64 * 1024 * 1024
LARGE_EVENT = 64 * 1024
_PIPEFUL = 64 * 1024


def read_payload() -> tuple[Json, Sources]:
    """The payload, and the sources of its long values. Raises ValueError or OverflowError."""
    raw = _read_all()
    native = None
    sources: Sources = {}
    if len(raw) > LARGE_EVENT:
        from . import large

        try:
            native, sources = large.parse(raw)
        except Exception:  # only a short cut: the usual way decides what is readable
            pass
    if native is None:
        text = raw.decode("utf-8", "replace").lstrip("\ufeff \t\r\n")
        native = text.startswith("{") and fastjson.loads(text)
    if not isinstance(native, dict):
        raise ValueError("it is not a JSON object")
    return native, sources


def _read_all() -> bytes:
    """In pieces, since one read of the limit would reserve that much memory for every event."""
    host.make_blocking(0)
    chunks = []
    size = 0
    while chunk := os.read(0, _PIPEFUL):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_EVENT:
            raise OverflowError("the event is larger than 64 MB")
    return b"".join(chunks)

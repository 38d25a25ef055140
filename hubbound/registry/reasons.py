"""A server's own reason for a refusal, as one short line."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec

from hubbound.registry.urls import scrub

MAX_LENGTH = 400
# The first are those of OCI, then come those of token servers and of other web services.
_KEYS = ("errors", "message", "error", "error_description", "detail", "details")


def reason_in(body: bytes, secrets: Iterable[str]) -> str:
    """What a body says, to follow a sentence. The server may repeat `secrets` that it was sent."""
    words = _words(body)
    for secret in secrets:
        if len(secret) >= 4:  # a shorter one would be found inside ordinary words
            words = words.replace(secret, "***")
    printable = "".join(each if each.isprintable() else " " for each in words[: 4 * MAX_LENGTH])
    line = " ".join(scrub(printable).split()).rstrip(".")
    if len(line) > MAX_LENGTH:
        line = line[:MAX_LENGTH] + "…"
    return f": {line}" if line else ""


def _words(body: bytes) -> str:
    try:
        return _text_of(msgspec.json.decode(body))
    except (msgspec.DecodeError, ValueError, RecursionError):
        text = body.decode(errors="replace")
    if not text.lstrip().startswith("<"):
        return text
    # A page has no reason to show, but the XML of an object store has.
    message = re.search(r"<Message>([^<]*)<", text)
    return message[1] if message else ""


def _text_of(value: Any) -> str:
    if not value:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(filter(None, map(_text_of, value)))
    if isinstance(value, dict) and not value.keys() - {"code", *_KEYS}:
        parts = [_text_of(value.get(key)).rstrip(".") for key in _KEYS]
        return ": ".join(filter(None, parts)) or _text_of(value.get("code"))
    return msgspec.json.encode(value).decode()

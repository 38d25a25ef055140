"""Keep the values of secret variables out of the files that the dispatcher writes."""

from __future__ import annotations

import os

_NAMES = ("TOKEN", "SECRET", "PASS", "KEY", "CRED", "AUTH", "WEBHOOK", "COOKIE", "DSN", "_PWD")
# Programs set these to a person's name or to a path.
_HARMLESS = ("AUTHOR", "_SOCK", "ASKPASS", "KEYBOARD", "_FILE", "_PATH", "_DIR")
_SHORTEST = 6


def without_secrets(text: str, mask: str) -> str:
    """A text with a mask for the value of each variable that is named or shaped as a secret."""
    values = [value for name, value in os.environ.items() if _is_secret(name.upper(), value)]
    for value in sorted(values, key=len, reverse=True):
        text = text.replace(value, mask)
    return text


def _is_secret(name: str, value: str) -> bool:
    if len(value) < _SHORTEST:
        return False
    if "@" in value.partition("://")[2]:
        return True
    is_harmless = "AUTHORIZATION" not in name and any(word in name for word in _HARMLESS)
    return not is_harmless and any(word in name for word in _NAMES)

"""The file in which the dispatcher finds what it must know of a provider."""

import msgspec

from hubbound.provider.adapter import Adapter
from hubbound.provider.runtime_table import runtime_table


def table_path(provider: str) -> str:
    """Where the dispatcher finds a provider's table."""
    return f"providers/{provider}.json"


def encode_table(adapter: Adapter) -> bytes:
    """A provider's table, one key a line."""
    items = runtime_table(adapter).items()
    lines = [b'"%s": %s' % (key.encode(), msgspec.json.encode(value)) for key, value in items]
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def is_table(data: bytes, provider: str) -> bool:
    """Whether a file is the table of a provider, which may be one that only a teammate knows."""
    try:
        table = msgspec.json.decode(data.decode("utf-8-sig"), type=dict[str, msgspec.Raw])
        return "events" in table and bool(msgspec.json.decode(table["name"]) == provider)
    except (KeyError, ValueError, RecursionError):
        return False

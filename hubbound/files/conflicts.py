"""Read a file in which git has marked a merge conflict."""

from hubbound.files.text import conflict_line, encode
from hubbound.runtime.receipts import merge_sides


def marked_sides(data: bytes) -> list[bytes]:
    """The file with each conflict decided for us, and then for them. Nothing if it has none."""
    if b"<<<<<<<" not in data:
        return []
    text = data.decode("utf-8", "surrogateescape")
    return list(map(encode, merge_sides(text))) if conflict_line(text) else []

"""Set the keys at the top of a team file, which say what is committed."""

from hubbound.files.text import parse_toml
from hubbound.files.tomledit import TomlText

EMPTY = b"format = 1\n"


def with_key(data: bytes | None, name: str, key: str, value: bool) -> bytes | None:
    """A file in which a key has a value. True is the default, which needs no line and no file."""
    values = parse_toml(data or b"", name)
    if values.get(key, True) is value:
        return data
    text = TomlText(EMPTY if data is None else data, name)
    if value:
        text.remove([key])
    else:
        text.set([key], value)
    return text.encode()

"""What HubBound created outside the store, so that the last uninstall can take it back."""

from contextlib import suppress
from typing import Self

import msgspec

from hubbound.files.text import not_utf8
from hubbound.provider.formats.protocol import Mark

FILE = "created.jsonl"
_HEADER = b'{"format":1}\n'


class _Line(msgspec.Struct, omit_defaults=True):
    folder: str = ""
    provider: str = ""
    file: str = ""
    mark: Mark | None = None


class Creations(msgspec.Struct):
    """Folders, and for each provider and config its marks. Paths are `Store.key_of` keys."""

    folders: set[str] = msgspec.field(default_factory=set)
    configs: dict[tuple[str, str], list[Mark]] = {}

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """One note a line, so that git can merge by union and a bad line loses only itself."""
        notes = cls()
        for text in data.splitlines():
            with suppress(msgspec.DecodeError, ValueError, RecursionError):
                line = msgspec.json.decode(text, type=_Line)
                if line.folder and "\0" not in line.folder:
                    notes.folders.add(line.folder)
                if line.file and "\0" not in line.file:
                    marks = notes.configs.setdefault((line.provider, line.file), [])
                    if line.mark:
                        marks.append(line.mark)
        return notes

    def encode(self) -> bytes:
        """The file's content."""
        lines = [_Line(folder=folder) for folder in self.folders]
        for (provider, file), marks in self.configs.items():
            marked = [_Line(provider=provider, file=file, mark=mark) for mark in marks]
            lines += marked or [_Line(provider=provider, file=file)]
        try:
            encoded = {msgspec.json.encode(line) + b"\n" for line in lines}
        except UnicodeEncodeError as error:
            raise not_utf8(error.object) from None
        return _HEADER + b"".join(sorted(encoded))

    def joined(self, newer: "Creations") -> "Creations":
        """Both sets of notes, for the time between writing the first config and the last."""
        configs = dict(self.configs)
        for key, marks in newer.configs.items():
            configs[key] = list({m.path: m for m in [*configs.get(key, []), *marks]}.values())
        return Creations(self.folders | newer.folders, configs)

"""What HubBound created outside the store, so that the last uninstall can take it back."""

from contextlib import suppress
from typing import Self
from zlib import crc32

import msgspec

from hubbound.files.text import not_utf8
from hubbound.provider.formats.protocol import Mark

FILE = "created.jsonl"
_SLOTS = 32
_HEADER = b'{"format":1}\n'


class _Line(msgspec.Struct, omit_defaults=True):
    folder: str = ""
    provider: str = ""
    file: str = ""
    mark: Mark | None = None
    key: str = ""


class Creations(msgspec.Struct):
    """Folders, and for each provider and config its marks. Paths are `Store.key_of` keys."""

    folders: set[str] = msgspec.field(default_factory=set)
    configs: dict[tuple[str, str], list[Mark]] = {}
    #: The keys at the top of the team file that a command set.
    keys: set[str] = msgspec.field(default_factory=set)
    #: The artifacts of a committed store. These are only ever written.
    artifacts: list[str] = []

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """One note a line, so that git can merge by union and a bad line loses only itself."""
        notes = cls()
        for text in data.splitlines():
            with suppress(msgspec.DecodeError, ValueError, RecursionError):
                line = msgspec.json.decode(text, type=_Line)
                if line.folder and "\0" not in line.folder:
                    notes.folders.add(line.folder)
                if line.key in ("vendor", "windows"):
                    notes.keys.add(line.key)
                if line.file and "\0" not in line.file:
                    marks = notes.configs.setdefault((line.provider, line.file), [])
                    if line.mark:
                        marks.append(line.mark)
        return notes

    def encode(self) -> bytes:
        """The file's content."""
        lines = [_Line(folder=folder) for folder in self.folders]
        lines += [_Line(key=key) for key in self.keys]
        for (provider, file), marks in self.configs.items():
            marked = [_Line(provider=provider, file=file, mark=mark) for mark in marks]
            lines += marked or [_Line(provider=provider, file=file)]
        try:
            encoded = {msgspec.json.encode(line) + b"\n" for line in lines}
        except UnicodeEncodeError as error:
            raise not_utf8(error.object) from None
        return _HEADER + b"".join(sorted(encoded)) + self._slots()

    def _slots(self) -> bytes:
        """A line for each artifact, so that git stops a merge of an install with a last uninstall.

        Some hosts never merge by union, so the lines are spread out, where they seldom touch.
        """
        slots: list[list[dict[str, object]]] = [[{"slot": number}] for number in range(_SLOTS)]
        for name in sorted(self.artifacts):
            slots[crc32(name.encode()) % _SLOTS].append({"artifact": name})
        lines = [msgspec.json.encode(line) + b"\n" for slot in slots for line in slot]
        return b"".join(lines) if self.artifacts else b""

    def joined(self, newer: "Creations") -> "Creations":
        """Both sets of notes, for the time between writing the first config and the last."""
        configs = dict(self.configs)
        for key, marks in newer.configs.items():
            configs[key] = list({m.path: m for m in [*configs.get(key, []), *marks]}.values())
        return Creations(
            self.folders | newer.folders, configs, self.keys | newer.keys, newer.artifacts
        )

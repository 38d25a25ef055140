"""The format of a folder with one script for each event, named after it."""

import os
import posixpath
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes
from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.formats import own_file
from hubbound.provider.formats.protocol import Mark, Rewritten
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.registration import Registration

# Each line ends in a comment, which takes the carriage return that git may add.
_END = " #"


class Scripts:
    """A `ConfigFormat`. A script of the user's keeps its name, and ours takes another suffix."""

    def __init__(self, quirk: Quirk) -> None:
        self.quirk = quirk

    def shares(self, file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        for event in dict.fromkeys(event.name for event in file.adapter.events.values()):
            names = [event + suffix for suffix in file.adapter.config.suffixes]
            scripts = [replace(file, path=file.path / name) for name in names]
            ours = [script for script in scripts if _is_ours(script)]
            free = [script for script in scripts if not os.path.lexists(script.path)]
            needed = [entry for entry in wanted if entry.event == event]
            if needed and not ours and not free:
                raise HubBoundError(
                    f"{file.name} has your own {', '.join(names)}, so HubBound's has no name.",
                    "merge two of them, then run the same command again.",
                )
            for script in ours or free[:1]:
                yield Share(script, needed)
                needed = []

    def origin(self, file: ConfigFile, share: Path) -> Path:
        return share.parent

    def may_hold_ours(self, data: bytes) -> bool:
        return b"HubBound" in data

    def registered(self, file: ConfigFile, data: bytes | None) -> list[Registration]:
        for line in own_file.text_of(data or b"").split("\n"):
            command = line.removesuffix(_END)
            if trigger := file.launcher.trigger_of(command):
                timeout = file.adapter.config.fixed_timeout
                return [Registration(trigger, file.path.stem, command, None, timeout)]
        return []

    def rewrite(
        self,
        file: ConfigFile,
        data: bytes | None,
        wanted: Sequence[Registration],
        marks: Sequence[Mark],
        guess: bool,
    ) -> Rewritten:
        script = _script(file, wanted[0]) if wanted else None
        rewritten = own_file.replaced(file, data, script, self.registered(file, data))
        return replace(rewritten, executable=bool(wanted))


def _is_ours(script: ConfigFile) -> bool:
    if script.path.is_symlink() or not script.path.is_file():
        return False
    return own_file.owner_of(script, read_bytes(script.path) or b"") != "user"


def _script(file: ConfigFile, entry: Registration) -> bytes:
    lines = ["#!/bin/sh", f"# {own_file.STAMP}"]
    if file.scope != "user" and (variable := file.facts.root.strip("${}.")):
        way = own_file.way_from(file, file.store).rpartition("/.hubbound")[0]
        root = shlex.quote(posixpath.normpath(way))
        lines.append(f'{variable}=$(cd -P -- "$(dirname -- "$0")"/{root} && pwd){_END}')
    lines.append(entry.command + _END)
    return own_file.stamped(file, "\n".join(lines) + "\n")

"""The format of agents that load JavaScript: a fixed file, and beside it the entries in JSON."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.formats import own_file
from hubbound.provider.formats.jsonc import Jsonc
from hubbound.provider.formats.protocol import Mark, Rewritten
from hubbound.provider.registration import Registration

# Of the two files of a plugin, the script has this suffix. The other holds the entries.
_SHIM_SUFFIX = ".js"
_SHIMS = Path(__file__).with_name("shims")


class Plugin(Jsonc):
    """A `ConfigFormat`. The shim reads the entries at each event, so they need no restart."""

    def shares(self, file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        yield Share(file, wanted)
        yield Share(replace(file, path=file.path.with_suffix(_SHIM_SUFFIX)), wanted)

    def origin(self, file: ConfigFile, share: Path) -> Path:
        return share.with_suffix(file.path.suffix)

    def may_hold_ours(self, data: bytes) -> bool:
        return b"Written by HubBound" in data or super().may_hold_ours(data)

    def registered(self, file: ConfigFile, data: bytes | None) -> list[Registration]:
        if file.path.suffix == _SHIM_SUFFIX:
            return []
        return super().registered(file, data)

    def rewrite(
        self,
        file: ConfigFile,
        data: bytes | None,
        wanted: Sequence[Registration],
        marks: Sequence[Mark],
        guess: bool,
    ) -> Rewritten:
        if file.path.suffix != _SHIM_SUFFIX:
            return super().rewrite(file, data, wanted, marks, guess)
        return own_file.replaced(file, data, _shim(file) if wanted else None, [])


def _shim(file: ConfigFile) -> bytes:
    settings = {
        "provider": file.adapter.name,
        "entries": _entries(file),
        "store": _store(file),
    }
    parts = [_SHIMS / "common.js", _SHIMS / f"{file.adapter.config.shim}.js"]
    code = "\n".join(part.read_text("utf-8") for part in parts)
    code = code.replace("HUBBOUND_SETTINGS", json.dumps(settings), 1)
    # The file is committed, and a project's Prettier must not make it look edited.
    code = re.sub(r"(?m)^(?=import|export|const|function|async)", "// prettier-ignore\n", code)
    return own_file.stamped(file, f"// {own_file.STAMP}\n/* eslint-disable */\n{code}")


def _entries(shim: ConfigFile) -> str:
    """Node follows a link to the shim, so its entries are named from where it really is."""
    entries = shim.path.with_name(Path(shim.facts.file).name)
    beside = Path(os.path.realpath(shim.path)).with_name(entries.name)
    if os.path.realpath(beside) == os.path.realpath(entries):
        return entries.name
    return own_file.way_from(shim, Path(os.path.realpath(entries)))


def _store(file: ConfigFile) -> str:
    if file.scope != "user":
        return own_file.way_from(file, file.store)
    if file.store.is_relative_to(file.machine.home):
        return f"~/{file.store.relative_to(file.machine.home).as_posix()}"
    return file.store.as_posix()

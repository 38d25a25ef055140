"""Read the hooks that are whole files or packages: scripts, and plugins in JavaScript."""

import os
import re
from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.commands.scan.configs import parse, settings_in
from hubbound.commands.scan.entry import Entry, Source
from hubbound.commands.scan.events import known_events
from hubbound.files.text import read_bytes
from hubbound.files.values import as_list, table_at
from hubbound.provider.formats import own_file
from hubbound.provider.quirks.trust import exclusion_of

_SCRIPT_SUFFIXES = ("", ".sh", ".bash", ".zsh", ".py", ".ps1")
_MODULE_SUFFIX = r"\.[cm]?[jt]s"
# How the code of a plugin names its events. It is only searched, and never loaded.
_EVENT = (
    r"""\.on\(\s*+["'`]([a-z_]{3,40})["'`]"""
    r"""|["'`]((?:experimental\.)?(?:tool|chat|permission|command|shell|session)(?:\.[a-z]+){1,2})"""
    r"""["'`]\s*+[:(]"""
)


def scripts_in(folder: Source) -> Iterator[Source]:
    """The scripts in a folder that are named after an event, in any case."""
    events = {event.lower() for event in known_events(folder.adapter)}
    if os.path.isfile(folder.path):
        return
    for path in sorted(folder.path.iterdir()):
        suffix = path.suffix.lower()
        is_script = suffix in _SCRIPT_SUFFIXES or re.fullmatch(_MODULE_SUFFIX, suffix)
        if is_script and path.stem.lower() in events:
            yield replace(folder, path=path)


def read_script(source: Source) -> list[Entry]:
    """A script as a hook. One that HubBound wrote stands for the command in its last line."""
    data = read_bytes(source.path)
    if data is None:
        return []
    events = {event.lower(): event for event in known_events(source.adapter)}
    event = events[source.path.stem.lower()]
    if own_file.owner_of(source.config, data) == "hubbound":
        command = own_file.text_of(data).rstrip().rpartition("\n")[2].removesuffix(" #")
        return [Entry(source, event, "command", command)]
    return [Entry(source, event, "script", source.name)]


def read_code(source: Source) -> list[Entry]:
    """A plugin, once for each event that it names. HubBound's own only starts the entries."""
    data = read_bytes(source.path)
    if data is None or own_file.owner_of(source.config, data) == "hubbound":
        return []
    found = re.findall(_EVENT, data.decode(errors="replace"))
    is_pi = source.adapter.quirk == "pi"
    events = dict.fromkeys(filter(None, (called if is_pi else key for called, key in found)))
    entries = [Entry(source, event, "code", source.name) for event in events or [""]]
    if is_pi and (off := _excluded(source)):
        for entry in entries:
            entry.off = off
    return entries


def _excluded(source: Source) -> str:
    folder = next(parent for parent in source.path.parents if parent.name == "extensions")
    path = folder.with_name("settings.json")
    if pattern := exclusion_of(settings_in(path).get("extensions"), source.path):
        return f'{source.machine.show(path)} has "{pattern}"'
    return ""


def read_packages(source: Source) -> list[Entry]:
    """The plugins that a config names. Their events are in code that may not be fetched yet."""
    listed = table_at(parse(source.path, source.name).value).get(source.loaded.key or "")
    names = []
    for item in as_list(listed):
        # A name may come with options, in a list or in an object.
        name = table_at(item).get("source") or next(iter(as_list(item)), None)
        if isinstance(name, str) and not name.startswith(("-", "!", "+")):
            names.append(name)
    return [Entry(source, "", "package", name) for name in names]

"""The agents in which one file hides another, or whose switches are not an adapter's data."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from hubbound.commands.scan.configs import settings_in
from hubbound.commands.scan.entry import Entry, Source
from hubbound.files.text import read_bytes
from hubbound.files.values import value_at
from hubbound.provider.catalog import user_folder
from hubbound.provider.checks.managed_settings import is_pinned
from hubbound.provider.quirks import codex, goose, xbot

_HERMES = "/etc/hermes"
#: Entries of one file, each with the reason why it does not run.
Stopped = Iterator[tuple[Entry, str]]


def apply_quirk(source: Source, entries: list[Entry]) -> None:
    """Mark the hooks of one file that its agent does not run."""
    if find := _QUIRKS.get(source.adapter.quirk):
        for entry, reason in find(source, entries):
            entry.off = entry.off or reason


def _all(entries: list[Entry], reason: str) -> Stopped:
    return ((entry, reason) for entry in entries)


def _codex(source: Source, entries: list[Entry]) -> Stopped:
    if source.loaded.scope == "system":
        return
    paths = [user_folder(source.adapter, source.machine) / "config.toml"]
    settings = settings_in(paths[0])
    if source.project:
        paths.insert(0, source.project / ".codex/config.toml")
    for path in paths:
        is_on = value_at(settings_in(path), codex.SWITCH)
        if is_on is False and not is_pinned(source.config, codex.SWITCH):
            yield from _all(entries, f'"features.hooks" is false in {source.machine.show(path)}')
        if is_on is not None:
            break
    for entry in entries:
        if codex.record_of(source.config, entry.handler, settings).get("enabled") is False:
            yield entry, "it is switched off in Codex"


def _droid(source: Source, entries: list[Entry]) -> Stopped:
    if source.plugin:
        return
    is_older = source.path.parent.name == "hooks"
    folder = source.path.parents[is_older]
    read = next(filter(os.path.exists, [folder / "hooks.json", folder / "hooks/hooks.json"]), None)
    if read is None or read == source.path:
        return
    events = settings_in(read)
    for entry in entries:
        if is_older or events.get(entry.event) is not None:
            yield entry, f"{source.machine.show(read)} hides it"


def _goose(source: Source, entries: list[Entry]) -> Stopped:
    namesake = goose.namesake_of(source.config)
    if namesake and source.loaded.scope == "user":
        yield from _all(entries, f"{source.machine.show(namesake)} hides it")
    for finding in goose.switches_of(source.config):
        yield from _all(entries, finding.message)


def _openhands(source: Source, entries: list[Entry]) -> Stopped:
    if source.project and source.loaded.scope == "user":
        projects = source.project / source.adapter.scopes["project"].file
        if os.path.exists(projects):
            yield from _all(entries, f"{source.machine.show(projects)} hides it")


def _hermes(source: Source, entries: list[Entry]) -> Stopped:
    folder = user_folder(source.adapter, source.machine)
    profile = (read_bytes(folder / "active_profile") or b"").decode(errors="replace").strip()
    if profile not in ("", "default"):
        folder = folder / "profiles" / profile
    if source.loaded.scope == "user" and source.path.parent != folder:
        yield from _all(entries, f"Hermes uses the profile {profile or 'default'}")
    managed = source.machine.env.get("HERMES_MANAGED_DIR") or source.machine.system_path(_HERMES)
    path = Path(managed, "config.yaml")
    settings = settings_in(path) if source.loaded.scope == "user" else {}
    for entry in entries:
        if value_at(settings, ("hooks", entry.event)) is not None:
            yield entry, f"{path} replaces it"


def _xbot(source: Source, entries: list[Entry]) -> Stopped:
    layers = xbot.loaded_files(replace(source.config, scope="project"))
    if os.path.realpath(source.path) not in map(os.path.realpath, layers):
        yield from _all(entries, "xbot's work_dir is another folder")
    elif not any(settings_in(path).get(xbot.SWITCH) is True for path in layers):
        commands = [entry for entry in entries if entry.type == "command"]
        yield from _all(commands, f'no file of xbot sets "{xbot.SWITCH}"')


_QUIRKS: dict[str, Callable[[Source, list[Entry]], Stopped]] = {
    "codex": _codex,
    "droid": _droid,
    "goose": _goose,
    "hermes": _hermes,
    "openhands": _openhands,
    "xbot": _xbot,
}

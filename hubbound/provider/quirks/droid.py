"""Droid has three files in each scope, and HubBound registers where it hides nothing.

`hooks.json` hides all of the older `hooks/hooks.json`. An event in whichever of those is read
hides the same event in `settings.json`.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import events_path, handlers, readable_config
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.registration import Registration


class Droid(Quirk):
    """See the module's description."""

    def shares(self, config_file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        read, unread = _hook_files(config_file)
        settings = _settings(config_file)
        beside_theirs = set()
        if wanted:
            beside_theirs = _events_of_others(settings) - _events_of_others(read)
        yield Share(settings, [entry for entry in wanted if entry.event in beside_theirs])
        yield Share(read, [entry for entry in wanted if entry.event not in beside_theirs])
        yield Share(unread, [])

    def origin(self, config_file: ConfigFile, share: Path) -> Path:
        folder = share.parent
        if folder.name == "hooks":
            folder = folder.parent
        return folder / config_file.path.name

    def surroundings(
        self, config_file: ConfigFile, wanted: list[Registration]
    ) -> Iterator[Finding]:
        name = config_file.adapter.name
        read, unread = _hook_files(config_file)
        if _events_of_others(unread):
            message = f"Droid ignores the hooks in {unread.name}, because {read.name} is there"
            yield Finding(name, "note", message, "move them into that file")
        document = readable_config(read.path, read.machine)
        in_use = {handler.event for handler in handlers(document, ())}
        settings = _settings(config_file)
        hidden = _events_of_others(settings) - in_use
        for entry in wanted:
            if entry.event in hidden and document.get((entry.event,)) is not None:
                message = f'the empty "{entry.event}" in {read.name} hides that in {settings.name}'
                yield Finding(name, "fault", message, "remove it", entry.trigger, read.path)


def _hook_files(config_file: ConfigFile) -> tuple[ConfigFile, ConfigFile]:
    """The one that Droid reads, and the other."""
    older = replace(config_file, path=config_file.path.parent / "hooks" / config_file.path.name)
    if os.path.exists(older.path) and not os.path.exists(config_file.path):
        return older, config_file
    return config_file, older


def _settings(config_file: ConfigFile) -> ConfigFile:
    return replace(config_file, path=config_file.path.with_name("settings.json")).with_key("hooks")


def _events_of_others(file: ConfigFile) -> set[str]:
    found = handlers(readable_config(file.path, file.machine), events_path(file))
    return {each.event for each in found if not file.launcher.trigger_of(each.value.get("command"))}

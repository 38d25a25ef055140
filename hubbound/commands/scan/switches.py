"""Find the settings that switch hooks off."""

import os
from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.commands.scan.configs import settings_in
from hubbound.commands.scan.entry import Entry, Source
from hubbound.files.values import as_list, value_at
from hubbound.provider.adapter import OffSwitch
from hubbound.provider.checks.json_file import file_of_switch
from hubbound.provider.checks.managed_settings import is_pinned, silencing
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.front_matter import kind_of


def switch_off(source: Source, entries: list[Entry], own_files: list[Source]) -> None:
    """Mark the hooks of one file that a setting stops. `own_files` are the agent's configs."""
    config = replace(source.config, adapter=source.adapter, scope=source.loaded.scope)
    for_all = next(_reasons(source, config, own_files), "")
    listed = _listed(config)
    off_key = source.adapter.config.handler_off_key
    for entry in entries:
        value = entry.handler.value
        is_off = value.get(off_key) is True
        if source.adapter.config.layout in ("list", "named"):
            is_off = value.get("enabled") is False
        if is_off or (entry.text("name") or entry.command) in listed:
            entry.off = entry.off or "it is switched off"
        entry.off = entry.off or for_all


def _reasons(source: Source, config: ConfigFile, own_files: list[Source]) -> Iterator[str]:
    show = source.machine.show
    for finding in silencing(config):
        if finding.level == "fault":
            yield finding.message
    yield from _switched(source, config)
    if key := source.loaded.unless_false:
        for other in own_files:
            if value_at(settings_in(other.path), key) is False:
                yield f'"{".".join(key)}" is false in {show(other.path)}'
    shim = source.path.with_suffix(".js")
    if source.is_settings and source.config.facts.format == "plugin" and not os.path.isfile(shim):
        yield f"{show(shim)}, which starts it, is missing"
    is_subagent = source.loaded.holds == "skills" and kind_of(source.path) == "subagent"
    if is_subagent and source.plugin and source.adapter.name == "claude":
        yield "Claude Code ignores the hooks of a plugin's subagents"


def _switched(source: Source, config: ConfigFile) -> Iterator[str]:
    if source.adapter.config.layout == "named":
        return  # each hook there has a switch of its own
    for switch in filter(_is_plain, source.adapter.off_switches):
        path = file_of_switch(switch, config)
        if path is None:
            continue
        if not switch.file and source.adapter.scopes[switch.scope].owned:
            path = source.path  # in a folder of hook files, a switch stops only its own file
        is_set = value_at(settings_in(path), switch.key) is switch.value
        if is_set and not is_pinned(config, switch.key):
            setting = f'"{".".join(switch.key)}" is {str(switch.value).lower()}'
            yield f"{setting} in {source.machine.show(path)}"


def _is_plain(switch: OffSwitch) -> bool:
    return not (switch.lists_handlers or switch.is_any_text or switch.is_path)


def _listed(config: ConfigFile) -> list[object]:
    """The names and commands of the handlers that a setting lists as off."""
    names = []
    for switch in config.adapter.off_switches:
        if switch.lists_handlers and (path := file_of_switch(switch, config)):
            names += as_list(value_at(settings_in(path), switch.key))
    return names

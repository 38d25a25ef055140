"""Offer `hubbound import` for a config whose hooks it can make into artifacts."""

from hubbound.commands.scan.entry import Entry, typed
from hubbound.commands.scan.events import trigger_of


def import_command(entry: Entry) -> str:
    """The command that imports a hook's file, or nothing if it would not take this hook."""
    source = entry.source
    adapter = source.adapter
    is_own = source.is_settings and source.loaded.scope != "system"
    if entry.off or entry.type != "command" or not is_own or not adapter.is_importable:
        return ""
    is_posix = entry.text(adapter.config.command_key) or entry.text("command")
    if not is_posix or entry.text("shell") == "powershell" or not trigger_of(entry.event, adapter):
        return ""
    return f"hubbound import {typed(source.path, source.machine)}"

"""Offer `hubbound import` for a config whose hooks it can make into artifacts."""

import re
from pathlib import Path

from hubbound.artifact.secret_shapes import kind_of_secret
from hubbound.commands.scan.entry import Entry, Source, typed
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
    if kind_of_secret("", entry.command):  # import would skip it
        return ""
    paths = (typed(path, source.machine) for path in (source.path, _output_for(source)))
    return "hubbound import {} --output {}".format(*paths)


def _output_for(source: Source) -> Path:
    """A folder for each config, since two may run one script. A user's hooks stay out of git."""
    machine = source.machine
    top = source.project if source.loaded.scope != "user" and source.project else machine.home
    words = re.findall(r"\w+", " ".join([source.path.parent.name, source.path.stem]))
    return top / "my-hooks" / "-".join(dict.fromkeys([source.adapter.name, *words]))

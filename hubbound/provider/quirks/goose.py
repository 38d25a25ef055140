"""In Goose hooks are in a plugin, and a project's plugin hides the user's of the same name."""

import os
from collections.abc import Iterator
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes
from hubbound.provider.catalog import user_folder
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import commands_in, readable_config
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.registration import Registration

_SETTINGS = ".config/goose"


class Goose(Quirk):
    """See the module's description. HubBound's two plugins have different names."""

    def hidden(self, config_file: ConfigFile) -> list[str]:
        namesake = namesake_of(config_file)
        if config_file.scope == "user" or namesake is None or _plugin(config_file).exists():
            return []
        commands = commands_in(namesake / "hooks/hooks.json", config_file.machine)
        return commands or [f"the plugin {config_file.machine.show(namesake)}"]

    def surroundings(
        self, config_file: ConfigFile, wanted: list[Registration]
    ) -> Iterator[Finding]:
        name = config_file.adapter.name
        show = config_file.machine.show
        plugin = _plugin(config_file)
        namesake = namesake_of(config_file)
        if namesake and config_file.scope == "user":
            message = f"in this project {show(namesake)} hides the plugin {show(plugin)}"
            yield Finding(name, "waiting", message, "rename the project's plugin")
        elif namesake:
            message = f"in this project {show(plugin)} hides your plugin {show(namesake)}"
            yield Finding(name, "note", message, "rename yours")
        yield from switches_of(config_file)


def switches_of(config_file: ConfigFile) -> Iterator[Finding]:
    """The settings that switch off the plugin that a config is in."""
    name = config_file.adapter.name
    show = config_file.machine.show
    plugin = _plugin(config_file)
    if config := _config_that_disables(config_file):
        message = f'{show(config)} has "enabled: false" for the plugin {show(plugin)}'
        yield Finding(name, "fault", message, "set it to true", file=config)
    for path in _settings_files(config_file):
        settings = readable_config(path, config_file.machine)
        if _lists(settings.get(("disabledPlugins",)), plugin.name):
            message = f'{show(path)} lists {plugin.name} under "disabledPlugins"'
            yield Finding(name, "fault", message, "take it off that list", file=path)
            return
        if _lists(settings.get(("enabledPlugins",)), plugin.name):
            return


def _plugin(config_file: ConfigFile) -> Path:
    return config_file.path.parents[1]


def namesake_of(config_file: ConfigFile) -> Path | None:
    """The other scope's plugin of the same name, if there is one."""
    adapter = config_file.adapter
    project = config_file.machine.project
    if project is None:
        return None
    folder = user_folder(adapter, config_file.machine)
    if config_file.scope == "user":
        folder = (project / adapter.scopes["project"].file).parents[2]
    other = folder / _plugin(config_file).name
    if os.path.isdir(other) and other != _plugin(config_file):
        return other
    return None


def _settings_files(config_file: ConfigFile) -> Iterator[Path]:
    """The first that names a plugin decides."""
    machine = config_file.machine
    if machine.project:
        yield machine.project / _SETTINGS / "settings.local.json"
        yield machine.project / _SETTINGS / "settings.json"
    yield user_folder(config_file.adapter, machine).parents[1] / _SETTINGS / "settings.json"


def _config_that_disables(config_file: ConfigFile) -> Path | None:
    """Goose also keeps a switch for each plugin in its own config, under the plugin's path."""
    env = config_file.machine.env
    folder = config_file.machine.home / _SETTINGS
    if root := env.get("GOOSE_PATH_ROOT"):
        folder = Path(root, "config")
    elif os.path.isabs(env.get("XDG_CONFIG_HOME", "")):
        folder = Path(env["XDG_CONFIG_HOME"], "goose")
    path = folder / "config.yaml"
    plugin = str(_plugin(config_file))
    text = (read_bytes(path) or b"").decode("utf-8-sig", "replace")
    if _plugin(config_file).name not in text:
        return None

    from hubbound.provider.formats.yaml_text import YamlText, plain_values

    try:
        entry = YamlText(text, path.name).pair(("plugins", plugin))
    except HubBoundError:
        return None  # Goose reads no switch from it either
    if entry and plain_values(entry.value).get("enabled") is False:
        return path
    return None


def _lists(names: object, name: str) -> bool:
    return isinstance(names, list) and name in names

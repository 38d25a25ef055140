"""Find the plugins that an agent has switched on for the current folder."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.text import parse_toml, read_bytes
from hubbound.files.values import as_list, table_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.provider.formats.handlers import open_config


class Enabled(NamedTuple):
    """A plugin, the folders in which it may be, likeliest first, and what removes it."""

    name: str
    folders: list[Path]
    removal: str


def enabled_plugins(adapter: Adapter, machine: Machine) -> list[Enabled]:
    """Nothing for an agent whose plugins are not known, or whose records cannot be read."""
    find = _FINDERS.get(adapter.name)
    if find is None:
        return []
    return list(find(user_folder(adapter, machine), machine))


def _read(path: Path, machine: Machine) -> Any:
    try:
        if path.suffix == ".toml":
            return parse_toml(read_bytes(path) or b"", path.name)
        return open_config(path, machine).value
    except (HubBoundError, OSError):
        return None


def _tables(value: Any) -> list[dict[str, Any]]:
    return [table_at(item) for item in value] if isinstance(value, list) else []


def _layered(key: str, user: Path, inside: str, machine: Machine) -> dict[str, Any]:
    """One key of the settings, in which the project's outrank the user's."""
    paths = [user / "settings.json"]
    if machine.project:
        paths += [machine.project / inside / f"settings{part}.json" for part in ("", ".local")]
    merged: dict[str, Any] = {}
    for path in paths:
        merged |= table_at(_read(path, machine), key)
    return merged


def _installs(program: str, inside: str, user: Path, machine: Machine) -> Iterator[Enabled]:
    """Claude Code's records, which Droid keeps too. Each project may have its own version."""
    installs = table_at(_read(user / "plugins/installed_plugins.json", machine), "plugins")
    for key, is_on in _layered("enabledPlugins", user, inside, machine).items():
        records = _tables(installs.get(key))
        records.sort(key=lambda record: _distance(record.get("projectPath"), machine))
        folders = [Path(str(record.get("installPath"))) for record in records]
        if is_on:
            yield Enabled(key.partition("@")[0], folders, f"{program} plugin uninstall {key}")


def _distance(project: object, machine: Machine) -> int:
    """This project's install comes first, then the user's, and then other projects'."""
    if project is None:
        return 1
    return 0 if project == str(machine.project) else 2


def _copilot(user: Path, machine: Machine) -> Iterator[Enabled]:
    markets = _layered("extraKnownMarketplaces", user, ".github/copilot", machine)
    switches = _layered("enabledPlugins", user, ".github/copilot", machine)
    for key, is_on in switches.items():
        name, _, market = key.partition("@")
        folders = [user / "installed-plugins" / market / name]
        if local := table_at(markets, market, "source").get("path"):
            folders.append(Path(str(local)))
        if is_on:
            yield Enabled(name, folders, f"copilot plugin uninstall {key}")
    for each in _tables(table_at(_read(user / "config.json", machine)).get("installedPlugins")):
        name = str(each.get("name"))
        if each.get("enabled") and f"{name}@{each.get('marketplace')}" not in switches:
            folder = Path(str(each.get("cache_path")))
            yield Enabled(name, [folder], f"copilot plugin uninstall {name}")


def _codex(user: Path, machine: Machine) -> Iterator[Enabled]:
    for key, settings in table_at(_read(user / "config.toml", machine), "plugins").items():
        name, _, market = key.partition("@")
        if table_at(settings).get("enabled") is not False:
            versions = (user / "plugins/cache" / market / name).glob("*")
            folders = sorted(versions, key=_numbers, reverse=True)
            yield Enabled(name, folders, f"codex plugin remove {key}")


def _numbers(folder: Path) -> list[int]:
    return list(map(int, re.findall("[0-9]+", folder.name)))


def _kimi(user: Path, machine: Machine) -> Iterator[Enabled]:
    for each in _tables(table_at(_read(user / "plugins/installed.json", machine)).get("plugins")):
        if each.get("enabled"):
            yield Enabled(str(each.get("id")), [Path(str(each.get("root")))], "/plugins")


def _grok(user: Path, machine: Machine) -> Iterator[Enabled]:
    """A plugin is off until it is listed, by its name or as SCOPE/HASH/NAME."""
    tops = [machine.project / ".grok", user] if machine.project else [user]
    names: dict[str, set[str]] = {"enabled": set(), "disabled": set()}
    for top in tops:
        settings = table_at(_read(top / "config.toml", machine), "plugins")
        for key, listed in names.items():
            listed.update(str(each).rpartition("/")[2] for each in as_list(settings.get(key, [])))
    for name in sorted(names["enabled"] - names["disabled"]):
        folders = [top / "plugins" / name for top in tops]
        yield Enabled(name, folders, f"grok plugin uninstall {name}")


def _extensions(program: str, user: Path, machine: Machine) -> Iterator[Enabled]:
    rules = _read(user / "extensions/extension-enablement.json", machine)
    here = machine.cwd.as_posix() + "/"
    for manifest in sorted(user.glob(f"extensions/*/{program}-extension.json")):
        name = manifest.parent.name
        overrides = table_at(rules, name).get("overrides")
        if not isinstance(overrides, list):
            overrides = []
        is_on = True
        for rule in map(str, overrides):
            place = rule.removeprefix("!")
            if here == place or (place.endswith("*") and here.startswith(place[:-1])):
                is_on = place == rule
        if is_on:
            yield Enabled(name, [manifest.parent], f"{program} extensions uninstall {name}")


_FINDERS: dict[str, Callable[[Path, Machine], Iterator[Enabled]]] = {
    "claude": partial(_installs, "claude", ".claude"),
    "droid": partial(_installs, "droid", ".factory"),
    "grok": _grok,
    "kimi": _kimi,
    "copilot": _copilot,
    "codex": _codex,
    "gemini": partial(_extensions, "gemini"),
    "qwen": partial(_extensions, "qwen"),
}

"""Find the plugins that an agent has switched on for the current folder."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.text import parse_toml, read_bytes
from hubbound.files.values import table_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.provider.formats.handlers import open_config


class Enabled(NamedTuple):
    """A plugin, the folders in which it may be, and the agent's command that removes it."""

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


def _claude(user: Path, machine: Machine) -> Iterator[Enabled]:
    installs = table_at(_read(user / "plugins/installed_plugins.json", machine), "plugins")
    for key, is_on in _layered("enabledPlugins", user, ".claude", machine).items():
        folders = [Path(str(each.get("installPath"))) for each in _tables(installs.get(key))]
        if is_on:
            yield Enabled(key.partition("@")[0], folders, f"claude plugin uninstall {key}")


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
            folders = sorted((user / "plugins/cache" / market / name).glob("*"))
            yield Enabled(name, folders, f"codex plugin remove {key}")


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
    "claude": _claude,
    "copilot": _copilot,
    "codex": _codex,
    "gemini": partial(_extensions, "gemini"),
    "qwen": partial(_extensions, "qwen"),
}

"""Grok, Pi and Vibe, which skip the hooks of an untrusted project. HubBound only reads trust."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from hubbound.errors import HubBoundError
from hubbound.files.text import parse_toml, read_bytes
from hubbound.machine import Machine
from hubbound.provider.catalog import user_folder
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import readable_config
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.registration import Registration


class _AsksForTrust(Quirk):
    def decisions(self, folder: Path, machine: Machine) -> dict[str, object]:
        """What the user has said of each folder, from the agent's user folder."""
        raise NotImplementedError

    def trusts_by_default(self, folder: Path, machine: Machine) -> bool:
        return False

    def surroundings(
        self, config_file: ConfigFile, wanted: list[Registration]
    ) -> Iterator[Finding]:
        project = config_file.machine.project
        if config_file.scope == "user" or project is None or self._trusts(config_file, project):
            return
        adapter = config_file.adapter
        message = f"{adapter.title} does not trust this folder yet"
        yield Finding(
            adapter.name, "waiting", message, f"start {adapter.title} here and trust the folder"
        )

    def _trusts(self, config_file: ConfigFile, project: Path) -> bool:
        """The nearest decision counts."""
        folder = user_folder(config_file.adapter, config_file.machine)
        decisions = self.decisions(folder, config_file.machine)
        for place in (project, *project.parents):
            decision = decisions.get(str(place))
            if isinstance(decision, bool):
                return decision
        return self.trusts_by_default(folder, config_file.machine)


class Grok(_AsksForTrust):
    """A table for each folder."""

    def decisions(self, folder: Path, machine: Machine) -> dict[str, object]:
        folders = _toml(folder / "trusted_folders.toml").get("folders")
        if not isinstance(folders, dict) or machine.project is None:
            return {}
        # Trust stops at the top of a repository.
        own = folders.get(str(machine.project))
        return {str(machine.project): isinstance(own, dict) and own.get("trusted")}


class Pi(_AsksForTrust):
    """True or false for each folder, and a setting for all others."""

    def surroundings(
        self, config_file: ConfigFile, wanted: list[Registration]
    ) -> Iterator[Finding]:
        yield from super().surroundings(config_file, wanted)
        shim = config_file.path.with_suffix(".js")
        path = shim.parents[1] / "settings.json"
        settings = readable_config(path, config_file.machine)
        if pattern := exclusion_of(settings.get(("extensions",)), shim):
            message = f'{settings.name} switches its extension off with "{pattern}"'
            fix = 'take that out of "extensions"'
            yield Finding(config_file.adapter.name, "fault", message, fix, file=path)

    def decisions(self, folder: Path, machine: Machine) -> dict[str, object]:
        folders = readable_config(folder / "trust.json", machine).get(())
        return folders if isinstance(folders, dict) else {}

    def trusts_by_default(self, folder: Path, machine: Machine) -> bool:
        settings = readable_config(folder / "settings.json", machine)
        return bool(settings.get(("defaultProjectTrust",)) == "always")


class Vibe(_AsksForTrust):
    """Two lists of folders. Its parser is Python's, which is stricter than HubBound's."""

    def surroundings(
        self, config_file: ConfigFile, wanted: list[Registration]
    ) -> Iterator[Finding]:
        yield from super().surroundings(config_file, wanted)
        data = read_bytes(config_file.path)
        if not data:
            return

        import tomllib

        try:
            tomllib.loads(data.decode("utf-8-sig"))
        except ValueError as error:
            adapter = config_file.adapter
            message = f"{adapter.title} loads no hooks from {config_file.name}: {error}"
            fix = "write that as TOML 1.0, with each { } on one line and no comma at its end"
            yield Finding(adapter.name, "fault", message, fix, file=config_file.path)

    def decisions(self, folder: Path, machine: Machine) -> dict[str, object]:
        lists = _toml(folder / "trusted_folders.toml")
        decisions: dict[str, object] = {}
        for key, decision in (("untrusted", False), ("trusted", True)):
            if isinstance(lists.get(key), list):
                decisions.update(dict.fromkeys(map(str, lists[key]), decision))
        return decisions


def exclusion_of(patterns: object, shim: Path) -> str:
    """What keeps Pi from loading a file. -PATH wins over +PATH, and that over !GLOB."""
    if not isinstance(patterns, list):
        return ""
    relative = f"{shim.parent.name}/{shim.name}"
    paths = (relative, f"./{relative}", shim.as_posix())
    for path in paths:
        if f"-{path}" in patterns:
            return f"-{path}"
    if any(f"+{path}" in patterns for path in paths):
        return ""
    for pattern in map(str, patterns):
        glob = pattern[1:].replace("**/", "*")
        names = (relative, shim.name, shim.as_posix())
        if pattern.startswith("!") and any(fnmatchcase(name, glob) for name in names):
            return pattern
    return ""


def _toml(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(read_bytes(path) or b"", path.name)
    except HubBoundError:
        return {}  # the agent finds no trust in it either

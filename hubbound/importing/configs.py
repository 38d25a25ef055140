"""Find the configs at a path, whose they are, and where their commands look for files."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import decode, parse_toml, read_bytes
from hubbound.importing.plugin_marks import MANIFESTS, MARKETPLACE, is_plugin
from hubbound.importing.plugins import Plugin, read_plugin
from hubbound.importing.scripts import Roots, is_inside
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.provider.formats.handlers import Handler, handlers

# Where people keep hooks besides the files that HubBound writes, within the agent's folder.
_MORE_FILES = {
    "codex": ("config.toml",),
    "copilot": ("hooks/**/*.json", "copilot/settings.json", "settings.json"),
    "devin": ("config.json",),
    "xbot": ("hooks.local.json",),
}
_LOOSE_NAMES = ("hooks.json", "hooks.v1.json", "settings.json")
_NOT_SEARCHED = ("node_modules", "test", "tests", "fixtures")
_DEPTH = 4
# Settings that Codex and Gemini keep among the events.
_NO_EVENTS = ("state", "enabled", "disabled", "notifications")


class AgentConfig(NamedTuple):
    """Some hooks as one agent reads them."""

    adapter: Adapter
    document: Document
    roots: Roots
    #: The variables with which git is asked about its files.
    env: Mapping[str, str]
    plugin: Plugin | None = None

    def handlers(self) -> Iterator[Handler]:
        """It has none if its hooks are one list, which `unread` reports."""
        if isinstance(self.document.get(("hooks",)), list):
            return iter(())
        return _handlers_in(self.document)

    def unread(self) -> Iterator[tuple[str, str]]:
        """The events that `handlers` passes over in whole or in part, each with the reason."""
        events = self.document.get(("hooks",))
        if isinstance(events, list) and events:
            yield "hooks", "import reads hooks that stand under their event, and this is one list"
        if not isinstance(events, dict):
            return
        for event, groups in events.items():
            if event in _NO_EVENTS or not groups:
                continue
            if not isinstance(groups, list) or not all(isinstance(each, dict) for each in groups):
                yield event, "it is not a list of handlers, as the agent expects"


class Finder:
    """`within` is a folder from elsewhere: then no file outside it is read."""

    def __init__(
        self,
        adapters: Mapping[str, Adapter],
        provider: str,
        machine: Machine,
        within: Path | None = None,
        label: str = "",
    ) -> None:
        self.adapters = adapters
        self.provider = provider
        self.machine = machine
        self.within = within
        self.label = label

    def show(self, path: Path) -> str:
        """A path as messages give it."""
        if self.within and path.is_relative_to(self.within):
            return (self.label / path.relative_to(self.within)).as_posix()
        return self.machine.show(path)

    def configs_at(self, path: Path) -> list[AgentConfig]:
        """A file, a plugin, an agent's folder, a project, or a collection of any of these."""
        if os.path.isfile(path):
            return self._of_file(path)
        if not os.path.isdir(path):
            hint = "name an agent's config, a plugin, a folder that holds some, or a git URL."
            raise HubBoundError(f"{self.show(path)} does not exist.", hint)
        if is_plugin(path) and (configs := self.of_plugin(path)):
            return configs
        files = self._usual_files(path)
        configs = [config for file in files for config in self._of_file(file)]
        if not any(any(each.handlers()) for each in configs) or (path / MARKETPLACE).is_file():
            configs += self._below(path, _DEPTH)
        return configs

    def of_plugin(self, root: Path) -> list[AgentConfig]:
        """The hooks that a plugin's manifest declares, and those in the usual file."""
        plugin = read_plugin(root, self.provider, Path(self.show(root)).name or root.name)
        return [self._in_plugin(plugin, source) for source in plugin.hook_sources()]

    def _in_plugin(self, plugin: Plugin, source: Path | dict[str, Any]) -> AgentConfig:
        if isinstance(source, Path):
            document = self._open(source)
        else:
            document = Document(json.dumps(source), plugin.name)
        name = self.provider or _by_content(document) or plugin.provider
        roots = Roots(plugin.root, start=plugin.root, plugin=plugin.root)
        return AgentConfig(self.adapters[name], document, roots, self.machine.env, plugin)

    def _usual_files(self, folder: Path) -> list[Path]:
        files: list[Path] = []
        for name, adapter in self.adapters.items():
            if self.provider not in ("", name):
                continue
            for top in self._folders_of(adapter, folder):
                names = [
                    Path(file.file) for file in adapter.scopes.values() if file.format == "json"
                ]
                inside = [name.relative_to(_top(name)).as_posix() for name in names]
                for pattern in (*inside, *_MORE_FILES.get(name, ())):
                    files += sorted(top.glob(pattern))
        if self._place_of(folder / "any") and folder.name == "hooks":
            files += sorted(folder.glob("**/*.json"))
        files = files or [folder / name for name in _LOOSE_NAMES]
        return [file for file in dict.fromkeys(files) if file.is_file()]

    def _folders_of(self, adapter: Adapter, folder: Path) -> set[Path]:
        """The agent's own folder, if `folder` is that or holds it."""
        tops = {_top(Path(file.file)) for file in adapter.scopes.values()} - {""}
        found = {folder if folder.name == top else folder / top for top in tops}
        own = user_folder(adapter, self.machine)
        if folder in (own, self.machine.home):
            found.add(own)
        return found

    def _below(self, folder: Path, depth: int) -> Iterator[AgentConfig]:
        for inner in sorted(folder.iterdir()):
            is_searched = not inner.name.startswith(".") and inner.name not in _NOT_SEARCHED
            if not is_searched or inner.is_symlink() or not inner.is_dir():
                continue
            if is_plugin(inner):
                yield from self.of_plugin(inner)
            elif (inner / "hooks.json").is_file():
                yield from self._of_file(inner / "hooks.json")
            elif depth > 1:
                yield from self._below(inner, depth - 1)

    def _of_file(self, path: Path) -> list[AgentConfig]:
        place = self._place_of(path)
        if isinstance(place, Path):
            plugin = read_plugin(place, self.provider, Path(self.show(place)).name or place.name)
            manifest = path.relative_to(place).as_posix()
            if manifest in MANIFESTS:
                plugin = read_plugin(place, self.provider or MANIFESTS[manifest], plugin.label)
            sources = plugin.hook_sources()
            if manifest not in MANIFESTS and path not in sources:
                sources = [path]
            return [self._in_plugin(plugin, source) for source in sources]
        document = self._open(path)
        home = None if self.within else self.machine.home
        if place is None:
            name = _by_content(document) or "claude"
            roots = Roots(path.parent, path.parent, path.parent, home, near=path.parent)
        elif place[1] is None:
            name = place[0]
            # Only Cursor starts the user's hooks in a folder that is known now.
            start = path.parent if name == "cursor" else None
            roots = Roots(self.machine.home, start=start, home=home)
        else:
            name = place[0]
            roots = Roots(place[1], place[1], place[1], home)
        return [
            AgentConfig(self.adapters[self.provider or name], document, roots, self.machine.env)
        ]

    def _place_of(self, path: Path) -> Path | tuple[str, Path | None] | None:
        """The plugin that holds a file, or its agent with the project. A user's file has none."""
        for distance, folder in enumerate(path.parents):
            if distance > 2 or (self.within and not folder.is_relative_to(self.within)):
                break
            for name, adapter in self.adapters.items():
                if folder == user_folder(adapter, self.machine):
                    return name, None
                tops = {_top(Path(file.file)) for file in adapter.scopes.values()} - {""}
                if folder.name in tops and path.parent.name != "plugin":
                    return name, folder.parent
            if is_plugin(folder):
                return folder
        return None

    def _open(self, path: Path) -> Document:
        name = self.show(path)
        if self.within and not is_inside(path, [self.within]):
            raise HubBoundError(f"{name} links out of its folder.", "tell its author.")
        data = read_bytes(path) or b""
        if path.suffix == ".toml":
            return Document(json.dumps(parse_toml(data, name), default=str), name)
        return Document(decode(data, name), name)


def _top(file: Path) -> str:
    """The agent's own folder in a project's file, such as `.claude`."""
    is_hidden_folder = len(file.parts) > 1 and file.parts[0].startswith(".")
    return file.parts[0] if is_hidden_folder else ""


def _handlers_in(document: Document) -> Iterator[Handler]:
    """The events are under `hooks`, or else at the top."""
    is_wrapped = isinstance(document.get(("hooks",)), dict)
    return handlers(document, ("hooks",) if is_wrapped else ())


def _by_content(document: Document) -> str:
    """The one agent that a config's words can be for, or nothing."""
    found = list(_handlers_in(document))
    events = {handler.event for handler in found}
    keys = {key for handler in found for key in handler.value}
    if keys & {"bash", "timeoutSec"} or events & {"userPromptSubmitted", "agentStop"}:
        return "copilot"
    if events and all(event[:1].islower() for event in events):
        return "cursor"
    if events & {"BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"}:
        return "gemini"
    if document.get(("enable_command_hooks",)) is not None:
        return "xbot"
    return ""

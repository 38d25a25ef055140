"""Find the configs at a path, whose they are, and where their commands look for files."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.paths import is_inside
from hubbound.files.text import decode, parse_toml, read_bytes
from hubbound.importing.agent_config import AgentConfig, provider_by_content
from hubbound.importing.scripts import Roots
from hubbound.importing.unimportable import Unimportable
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.provider.front_matter import SKILL, events_in, parts_in, parts_of, reason_for
from hubbound.provider.plugin_manifest import Plugin, read_plugin
from hubbound.provider.plugin_marks import MANIFESTS, MARKETPLACE, is_plugin

# Where people keep hooks besides the files that HubBound writes, within the agent's folder.
_MORE_FILES = {
    "codex": ("config.toml",),
    "copilot": ("hooks/**/*.json", "copilot/settings.json", "settings.json"),
    "devin": ("config.json",),
    "droid": ("settings*.json", "hooks/hooks.json"),
    "goose": ("plugins/*/hooks/hooks.json", "*/hooks/hooks.json"),
    "grok": ("hooks/*.json", "config.toml"),
    "xbot": ("hooks.local.json",),
}
# The agents whose own folders hold skills with hooks.
_READ_FRONT_MATTER = ("claude", "qwen")
_LOOSE_NAMES = ("hooks.json", "hooks.v1.json", "settings.json")
_NOT_SEARCHED = ("node_modules", "test", "tests", "fixtures")
# How many levels are searched below a folder, and above a file for the folder that it belongs to.
_SEARCH_DEPTH = 4
_OWNER_DEPTH = 3


class _AgentFolder(NamedTuple):
    """The folder of an agent that holds a config."""

    provider: str
    #: None for the user's own folder.
    project: Path | None


class Finder:
    """Finds the configs at a path, of one provider or of any.

    `within` is a folder from elsewhere, which messages call `label`. No file outside it is read.
    """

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
        self._unimportable = Unimportable(adapters, machine)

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
        configs = self.of_plugin(path) if is_plugin(path) else []
        if any(config.document.text for config in configs):
            return configs
        configs += [config for file in self._usual_files(path) for config in self._of_file(file)]
        configs += self._unread_in(path)
        has_handlers = any(config.has_handlers for config in configs)
        if not has_handlers or (path / MARKETPLACE).is_file():
            configs += self._below(path, _SEARCH_DEPTH)
        # Many agents keep skills in `.agents`, so that folder alone says nothing.
        is_shared = ".agents" in path.parts
        if not configs and not is_shared and (adapter := self._unimportable_agent(path)):
            return [self._unimported(path, adapter)]
        return list(_without_repeats(configs))

    def of_plugin(self, root: Path) -> list[AgentConfig]:
        """The hooks that a plugin's manifest declares, and those in the usual places."""
        return self._all_of(self._plugin_at(root, self.provider))

    def _all_of(self, plugin: Plugin) -> list[AgentConfig]:
        configs = [self._in_plugin(plugin, source) for source in plugin.hook_sources()]
        return configs + self._in_front_matter(parts_of(plugin), plugin)

    def _in_front_matter(
        self, paths: Iterable[Path], plugin: Plugin | None = None
    ) -> list[AgentConfig]:
        configs = []
        for path in dict.fromkeys(paths):
            if self._may_read(path) and (events := events_in(path)):
                reason = reason_for(path, self.show(path), plugin)
                config = self._unread(path, self.adapters["claude"], ", ".join(events), reason)
                configs.append(config._replace(plugin=plugin))
        return configs

    def _unread_in(self, folder: Path) -> list[AgentConfig]:
        """The skills with hooks in a folder, and its configs that cannot be imported."""
        paths: list[Path] = []
        for name in _READ_FRONT_MATTER:
            for top in self._folders_of(self.adapters[name], folder):
                if self.provider in ("", name):
                    paths += parts_in(top)
        if folder.name in ("skills", "commands", "agents"):
            paths += (path for path in parts_in(folder.parent) if path.is_relative_to(folder))
        if (folder / SKILL).is_file():
            paths.append(folder / SKILL)
        others = dict(self._unimportable.configs_in(folder, self._may_read))
        return self._in_front_matter(paths) + [
            self._unimported(path, adapter)
            for path, adapter in others.items()
            if self.provider in ("", adapter.name)
        ]

    def _unimportable_agent(self, path: Path) -> Adapter | None:
        """The agent that a file or a folder is for, if that agent's hooks cannot be imported."""
        inner = path if os.path.isdir(path) else path.parent
        if self.provider:
            adapter = self.adapters[self.provider]
        elif owner := self._unimportable.owner_of(path):
            adapter = owner
        elif isinstance(folder := self._owner_of(inner), _AgentFolder):
            adapter = self.adapters[folder.provider]
        else:
            return None
        return None if adapter.is_importable else adapter

    def _unimported(self, path: Path, adapter: Adapter) -> AgentConfig:
        reason = f"{self.show(path)} is for {adapter.title}, whose hooks cannot be imported"
        return self._unread(path, adapter, "hooks", reason)

    def _unread(self, path: Path, adapter: Adapter, events: str, reason: str) -> AgentConfig:
        document = Document("", self.show(path))
        unread = (events, reason)
        return AgentConfig(adapter, document, Roots(path.parent), self.machine.env, unread=unread)

    def _plugin_at(self, root: Path, provider: str) -> Plugin:
        label = Path(self.show(root)).name or root.name
        return read_plugin(root, provider, label)

    def _in_plugin(self, plugin: Plugin, source: Path | dict[str, Any]) -> AgentConfig:
        if isinstance(source, Path):
            if adapter := self._unimportable_agent(source):
                return self._unimported(source, adapter)
            document = self._open(source)
        else:
            document = Document(json.dumps(source), plugin.name)
        name = self.provider or provider_by_content(document) or plugin.provider
        if not self.provider and not plugin.values and plugin.root.match(".agents/plugins/*"):
            name = "goose"
        if not self.adapters[name].is_importable:
            return self._unimported(plugin.root, self.adapters[name])
        roots = Roots(plugin.root, start=plugin.root, plugin=plugin.root)
        return AgentConfig(self.adapters[name], document, roots, self.machine.env, plugin)

    def _usual_files(self, folder: Path) -> list[Path]:
        files: list[Path] = []
        for name, adapter in self.adapters.items():
            if self.provider not in ("", name) or not adapter.is_importable:
                continue
            for top in self._folders_of(adapter, folder):
                for pattern in _config_patterns(adapter):
                    files += sorted(top.glob(pattern))
        if folder.name == "hooks" and self._owner_of(folder):
            files += sorted(folder.glob("**/*.json"))
        files = files or [folder / name for name in _LOOSE_NAMES]
        return [file for file in dict.fromkeys(files) if file.is_file()]

    def _folders_of(self, adapter: Adapter, folder: Path) -> set[Path]:
        """The agent's own folder, if `folder` is that or holds it."""
        names = _folder_names(adapter)
        found = {folder if folder.name == name else folder / name for name in names}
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
                continue
            if (inner / SKILL).is_file():
                yield from self._in_front_matter([inner / SKILL])
            if (inner / "hooks.json").is_file():
                yield from self._of_found_file(inner / "hooks.json")
            elif depth > 1:
                yield from self._below(inner, depth - 1)

    def _of_found_file(self, path: Path) -> list[AgentConfig]:
        """A config that a search came upon. To lie in a plugin does not make it the plugin's."""
        is_in_a_plugin = isinstance(self._owner_of(path.parent), Path)
        if is_in_a_plugin and "PLUGIN_ROOT" not in self._open(path).text:
            return [self._of_config(path, None)]
        return self._of_file(path)

    def _of_file(self, path: Path) -> list[AgentConfig]:
        if path.suffix == ".md":
            return self._in_front_matter([path])
        if adapter := self._unimportable_agent(path):
            return [self._unimported(path, adapter)]
        owner = self._owner_of(path.parent)
        if isinstance(owner, Path):
            return self._of_plugins_file(path, owner)
        return [self._of_config(path, owner)]

    def _of_config(self, path: Path, owner: _AgentFolder | None) -> AgentConfig:
        document = self._open(path)
        folder = path.parent
        home = None if self.within else self.machine.home
        if owner is None:
            name = provider_by_content(document) or "claude"
            roots = Roots(top=folder, start=folder, project=folder, home=home, near=folder)
        elif owner.project is None:
            name = owner.provider
            # Only Cursor starts the user's hooks in a folder that is known now.
            start = folder if name == "cursor" else None
            roots = Roots(top=self.machine.home, start=start, home=home)
        else:
            name = owner.provider
            roots = Roots(top=owner.project, start=owner.project, project=owner.project, home=home)
        adapter = self.adapters[self.provider or name]
        if not adapter.is_importable:
            return self._unimported(path, adapter)
        return AgentConfig(adapter, document, roots, self.machine.env)

    def _of_plugins_file(self, path: Path, root: Path) -> list[AgentConfig]:
        """All of a plugin's hooks for its manifest or a file that it reads, or else that file's."""
        plugin = self._plugin_at(root, self.provider)
        manifests_agent = MANIFESTS.get(path.relative_to(root).as_posix())
        if manifests_agent:
            plugin = self._plugin_at(root, self.provider or manifests_agent)
        if manifests_agent or path in plugin.hook_sources():
            return self._all_of(plugin)
        return [self._in_plugin(plugin, path)]

    def _owner_of(self, inner: Path) -> _AgentFolder | Path | None:
        """The agent's folder, or the root of the plugin, that a folder is or lies in."""
        for folder in islice([inner, *inner.parents], _OWNER_DEPTH):
            if self.within and not folder.is_relative_to(self.within):
                break
            for name, adapter in self.adapters.items():
                if folder == user_folder(adapter, self.machine):
                    return _AgentFolder(name, project=None)
                if folder.name in _folder_names(adapter) and inner.name != "plugin":
                    return _AgentFolder(name, project=folder.parent)
            if is_plugin(folder):
                return folder
        return None

    def _may_read(self, path: Path) -> bool:
        return not self.within or is_inside(path, [self.within])

    def _open(self, path: Path) -> Document:
        name = self.show(path)
        if not self._may_read(path):
            raise HubBoundError(f"{name} links out of its folder.", "tell its author.")
        data = read_bytes(path) or b""
        if path.suffix == ".toml":
            return Document(json.dumps(parse_toml(data, name), default=str), name)
        return Document(decode(data, name), name)


def _without_repeats(configs: list[AgentConfig]) -> Iterator[AgentConfig]:
    """Several ways of searching may come upon one skill."""
    seen = set()
    for config in configs:
        if not config.unread or config.unread not in seen:
            yield config
        seen.add(config.unread)


def _agents_folder(file: str) -> str:
    """The agent's own folder in the path of a project's config, such as `.claude`, or nothing."""
    folder, slash, _ = Path(file).as_posix().partition("/")
    return folder if slash and folder.startswith(".") else ""


def _folder_names(adapter: Adapter) -> set[str]:
    """What an agent's folders in a project are called."""
    return {_agents_folder(scope.file) for scope in adapter.scopes.values()} - {""}


def _config_patterns(adapter: Adapter) -> Iterator[str]:
    """Globs of the files in an agent's folder that may hold hooks."""
    for scope in adapter.scopes.values():
        yield Path(scope.file).relative_to(_agents_folder(scope.file)).as_posix()
    yield from _MORE_FILES.get(adapter.name, ())

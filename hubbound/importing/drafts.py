"""An artifact in the making, and its files."""

import json
import os
import re
import shlex
import stat
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.artifact.model import is_program
from hubbound.artifact.secret_shapes import kind_of_secret
from hubbound.artifact.secrets import secrets_in
from hubbound.files.text import read_bytes
from hubbound.importing.collector import Collector, files_in, is_script, shippable
from hubbound.importing.configs import AgentConfig
from hubbound.importing.hook_keys import Remarks
from hubbound.importing.needs import add_left_behind, add_needs, add_uses
from hubbound.importing.plugin_options import options_of
from hubbound.importing.plugins import Plugin
from hubbound.importing.script_text import code_of, looks_above_itself
from hubbound.importing.scripts import Reference
from hubbound.importing.shell_command import Command, sole_script, wrapper
from hubbound.importing.uncopied import left_in_plugin, leftovers
from hubbound.provider.adapter import Adapter

_JAVASCRIPT = (".js", ".cjs", ".mjs", ".ts", ".mts")


class Entry(NamedTuple):
    """One handler: its hook so far, the keys that its agent honours, and what it runs."""

    hook: dict[str, Any]
    native: dict[str, Any]
    command: Command
    scripts: list[Reference]
    adapter: Adapter


class Draft:
    """The handlers that become one artifact."""

    def __init__(self, name: str, config: AgentConfig) -> None:
        self.name = name
        self.config = config
        self.entries: list[Entry] = []
        #: The configs that hold its handlers, in order.
        self.sources: dict[str, None] = {}
        self.remarks = Remarks()
        self._collector = Collector(config.roots, config.env)
        self._reached: dict[object, dict[Path, bytes]] = {}
        self._wrappers: dict[bytes, str] = {}

    @property
    def caveats(self) -> list[str]:
        """All that differs from the original, once `files` has looked at the scripts."""
        return list(dict.fromkeys([*self.remarks.losses, *self.remarks.notes]))

    def files(self) -> dict[str, bytes]:
        """The manifest, the scripts and their helpers."""
        plugin = self.config.plugin
        collected: dict[Path, bytes] = {}
        for entry in self.entries:
            collected |= self._reached_by(entry)
        folders = [path.parent for path in collected]
        needed = set(collected)
        if plugin:  # it may reach any of its files through its root
            collected |= self._rest_of(plugin, collected)
        else:
            self.remarks.losses += leftovers(collected, self.config.roots.project)
        if plugin or not folders:
            folders.append(self.config.roots.top)
        top = Path(os.path.commonpath(folders))
        collected = self._without_secrets(collected, needed, top)
        copied = sorted(needed & collected.keys())
        for path in sorted({*copied} - {*self._collector.unignored(top, copied)}):
            name = path.relative_to(top).as_posix()
            self.remarks.notes.append(f"git ignores {name}, but its hook needs it, so it is copied")
        files = {
            path.relative_to(top).as_posix(): self._shipped(path, collected[path])
            for path in sorted(collected)
        }
        if not plugin and any(_is_module(path) for path in collected if path.suffix == ".js"):
            files.setdefault("package.json", b'{"type": "module"}\n')
        hooks = [self._hook(entry, top) for entry in self.entries]
        files |= {name: text for text, name in self._wrappers.items()}
        manifest = {
            "name": self.name,
            "version": "0.1.0",
            "description": f"Imported from {self.config.adapter.title}",
            "content": hooks,
            "files": sorted(files),
        }
        if plugin:
            manifest |= self._of_plugin(plugin)
        return {"hubbound.json": json.dumps(manifest, indent=2).encode() + b"\n", **files}

    def _without_secrets(
        self, files: dict[Path, bytes], needed: set[Path], top: Path
    ) -> dict[Path, bytes]:
        kept = {}
        for path, data in files.items():
            problem = next(secrets_in(path.relative_to(top).as_posix(), data), None)
            if problem is None:
                kept[path] = data
            elif path in needed:
                advice = "its hook needs it, so have that read the secret from the environment"
                self.remarks.losses.append(f"{problem}, so the file is left out; {advice}")
            else:
                self.remarks.notes.append(f"{problem}, so the file is left out")
        return kept

    def _reached_by(self, entry: Entry) -> dict[Path, bytes]:
        key: object = tuple(script.path for script in entry.scripts)
        if any(script.entered_at for script in entry.scripts):
            key = entry.command
        if key not in self._reached:
            self._reached[key] = self._collector.for_command(entry.command.line, entry.scripts)
        return self._reached[key]

    def _rest_of(self, plugin: Plugin, used: dict[Path, bytes]) -> dict[Path, bytes]:
        """A lock file would have packages installed, so only one that serves a hook comes along."""
        served = {folder for path in used if path.suffix in _JAVASCRIPT for folder in path.parents}
        lines = [entry.command.line for entry in self.entries]
        lines += [code_of(data) for path, data in used.items() if is_script(path, data)]
        code = "\n".join(lines)
        wanted = [
            path
            for path in self._collector.unignored(plugin.root, shippable(plugin.root, code))
            if path.name != "package-lock.json" or path.parent in served
        ]
        rest = self._collector.whole(wanted)
        kept = {*used, *rest, *(folder for path in rest for folder in path.parents)}
        omitted = [path for path in files_in(plugin.root, code) if path not in kept]
        self.remarks.losses += left_in_plugin(omitted, plugin.root, code)
        return rest

    def _shipped(self, path: Path, data: bytes) -> bytes:
        """A shell runs an executable without a #! line, but a store makes none executable."""
        if data.removeprefix(BOM_UTF8).startswith(b"#!") or is_program(data):
            return data
        if not path.stat().st_mode & stat.S_IXUSR:
            return data
        if any(script.is_run_directly and script.path == path for script in self._scripts()):
            return data
        if path.suffix in (".sh", ".bash"):
            return b"#!/usr/bin/env bash\n" + data.removeprefix(BOM_UTF8)
        if not path.suffix and not path.name.startswith(".") and not path.name.isupper():
            self.remarks.losses.append(f"{path.name} has no #! line, so its copy is not executable")
        return data

    def _scripts(self) -> list[Reference]:
        return [script for entry in self.entries for script in entry.scripts]

    def _hook(self, entry: Entry, top: Path) -> dict[str, Any]:
        hook = entry.hook
        reached = self._reached_by(entry)
        texts = [
            data.decode(errors="replace") for path, data in reached.items() if is_script(path, data)
        ]
        text = "\n".join([entry.command.line, *texts])
        add_needs(hook, text, entry.adapter)
        add_uses(hook, entry.native, text, entry.adapter, self.remarks)
        lines = wrapper(entry.command, entry.scripts, reached, top, hook["protocol"])
        preference = []
        if self.config.plugin:
            hook.get("exact", {})["plugin"] = True
        else:
            preference = self._for_the_projects_own(entry, "\n".join(texts), top)
            env = self.config.document.get(("env",))
            own = [script.path.name for script in entry.scripts]
            add_left_behind(lines[-1], "\n".join(texts), own, env, self.remarks)
        if not preference and sole_script(entry.command, entry.scripts, reached):
            entrypoint = entry.scripts[0].path.relative_to(top).as_posix()
        else:
            script = "\n".join([lines[0], *preference, *lines[1:], ""]).encode("utf-8", "replace")
            entrypoint = self._wrappers.setdefault(script, f"imported-{len(self._wrappers) + 1}.sh")
        first = {"trigger": hook["trigger"], "hook_category": "command", "entrypoint": entrypoint}
        return {**first, **hook}

    def _for_the_projects_own(self, entry: Entry, text: str, top: Path) -> list[str]:
        """Lines that run a script where it was, if it finds the project from its own place."""
        project = self.config.roots.project
        if not entry.scripts:
            return []
        path = entry.scripts[0].path
        is_in_root = path.parent == project and not self.config.roots.near
        if not looks_above_itself(text, is_in_root):
            return []
        if project is None or self.config.roots.near or not top.is_relative_to(project):
            loss = "it looks above its own folder, which moves: have it use HUBBOUND_PROJECT_DIR"
            self.remarks.losses.append(loss)
            return []
        original = path.relative_to(project).as_posix()
        self.remarks.losses.append(
            f"it looks above its own folder, so {original} runs in place of its copy: keep it"
        )
        folder = shlex.quote(top.relative_to(project).as_posix())
        script = shlex.quote(path.relative_to(top).as_posix())
        return [
            "# The script finds the project from its own place, so the project's file comes first.",
            f"hubbound_own=${{HUBBOUND_HOOK_DIR%/.hubbound/*}}/{folder}",
            f'[ ! -f "$hubbound_own"/{script} ] || HUBBOUND_HOOK_DIR=$hubbound_own',
        ]

    def _of_plugin(self, plugin: Plugin) -> dict[str, Any]:
        values: dict[str, Any] = {"version": plugin.version}
        if plugin.description:
            values["description"] = plugin.description[:1000]
        options, notes = options_of(plugin.values.get("userConfig"))
        self.remarks.losses += notes
        for key, option in options.items():
            default = option.get("default")
            if isinstance(default, str) and (kind := kind_of_secret(key, default)):
                option["default"] = ""
                self.remarks.losses.append(
                    f"the default of {key} looks like {kind}, so it is empty"
                )
        if options:
            values["options"] = options
        if parts := plugin.other_parts():
            self.remarks.losses.append(f"the plugin's other parts are left out: {', '.join(parts)}")
        return values


def _is_module(script: Path) -> bool:
    """Whether Node takes a .js file for an ES module where it is now."""
    for folder in script.parents:
        if os.path.isfile(folder / "package.json"):
            package = read_bytes(folder / "package.json") or b""
            return re.search(rb'"type"\s*:\s*"module"', package) is not None
    return False

"""An artifact in the making, and its files."""

import json
import os
import re
import shlex
import stat
from codecs import BOM_UTF8
from collections.abc import Hashable
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.artifact.model import is_program
from hubbound.artifact.secret_shapes import kind_of_secret
from hubbound.artifact.secrets import secrets_in
from hubbound.files.text import read_bytes
from hubbound.importing.agent_config import AgentConfig
from hubbound.importing.collector import Collector, files_in, shippable_files
from hubbound.importing.needs import add_needs, add_uses, note_ties_to_agent, note_ties_to_project
from hubbound.importing.npm_files import unused_npm_files
from hubbound.importing.plugin_options import options_of
from hubbound.importing.remarks import Remarks
from hubbound.importing.running import code_that_runs
from hubbound.importing.script_text import code_in_command, looks_above_itself
from hubbound.importing.scripts import Reference
from hubbound.importing.shell_command import Command, only_starts_a_script, wrapper_for
from hubbound.importing.start_folder import with_its_folder
from hubbound.importing.uncopied import left_in_place, uncopied_beside_scripts, uncopied_in_plugin
from hubbound.provider.adapter import Adapter
from hubbound.provider.plugin_manifest import Plugin


class DraftHook(NamedTuple):
    """One handler on its way to being a hook."""

    #: The hook's keys in the manifest, so far.
    keys: dict[str, Any]
    #: The handler's keys that its agent honours.
    native: dict[str, Any]
    command: Command
    scripts: list[Reference]
    adapter: Adapter


class _Reached(NamedTuple):
    """What a hook's command leads to."""

    files: dict[Path, bytes]
    #: The code of the scripts among them that it may run.
    code: dict[Path, str]


class Draft:
    """The handlers that become one artifact."""

    def __init__(self, name: str, config: AgentConfig) -> None:
        self.name = name
        self.config = config
        #: The configs that hold its handlers, in order.
        self.sources: list[str] = []
        self.remarks = Remarks()
        self._hooks: list[DraftHook] = []
        self._skip_remarks: set[str] = set()
        self._collector = Collector(config.roots, config.env)
        self._reached: dict[Hashable, _Reached] = {}
        self._wrapper_names: dict[bytes, str] = {}

    def add(self, hook: DraftHook, source: str, remarks: Remarks) -> None:
        """Take in a handler of the config that is called `source`."""
        self._hooks.append(hook)
        if source not in self.sources:
            self.sources.append(source)
        self.remarks.losses += remarks.losses
        self.remarks.notes += remarks.notes

    def note_skipped(self, event: str) -> None:
        """Record that a handler which belongs with these could not be carried over."""
        remark = f"not every handler on {event} is carried over"
        self._skip_remarks.add(remark)
        self.remarks.losses.append(remark)

    @property
    def scripts(self) -> list[Reference]:
        """The scripts that its commands run."""
        return [script for hook in self._hooks for script in hook.scripts]

    @property
    def caveats(self) -> list[str]:
        """All that differs from the original, once `files` has looked at the scripts."""
        return list(dict.fromkeys([*self.remarks.losses, *self.remarks.notes]))

    @property
    def caveats_without_skips(self) -> list[str]:
        """The caveats for a report that lists the skipped handlers by themselves."""
        return [caveat for caveat in self.caveats if caveat not in self._skip_remarks]

    def files(self) -> dict[str, bytes]:
        """The manifest, the scripts and their helpers."""
        plugin = self.config.plugin
        collected, top = self._collect()
        files = {
            path.relative_to(top).as_posix(): self._shipped(path, collected[path])
            for path in sorted(collected)
        }
        if not plugin and any(_is_module(path) for path in collected if path.suffix == ".js"):
            files.setdefault("package.json", b'{"type": "module"}\n')
        hooks = [self._finished(hook, top) for hook in self._hooks]
        files |= {name: script for script, name in self._wrapper_names.items()}
        manifest = {
            "name": self.name,
            "version": "0.1.0",
            "description": f"Imported from {self.config.adapter.title}",
            "content": hooks,
            "files": sorted(files),
        }
        if plugin:
            manifest |= self._plugins_keys(plugin)
        return {"hubbound.json": json.dumps(manifest, indent=2).encode() + b"\n", **files}

    def _collect(self) -> tuple[dict[Path, bytes], Path]:
        """The files to copy, and the folder that becomes the artifact's."""
        plugin = self.config.plugin
        needed: dict[Path, bytes] = {}
        scripts: dict[Path, str] = {}
        for reached in map(self._reached_by, self._hooks):
            needed |= reached.files
            scripts |= reached.code
        if plugin:  # it may reach any of its files through its root
            collected = needed | self._rest_of(plugin, needed, scripts)
        else:
            collected = needed
            project = self.config.roots.project
            self.remarks.losses += uncopied_beside_scripts(scripts, needed, project)
        folders = [path.parent for path in needed]
        if plugin or not folders:
            folders.append(self.config.roots.top)
        top = Path(os.path.commonpath(folders))
        collected = self._without_secrets(collected, set(needed), top)
        self._note_ignored(sorted(needed.keys() & collected.keys()), top)
        return collected, top

    def _note_ignored(self, copied: list[Path], top: Path) -> None:
        unignored = set(self._collector.unignored(top, copied))
        for path in copied:
            if path not in unignored:
                name = path.relative_to(top).as_posix()
                note = f"git ignores {name}, but its hook needs it, so it is copied"
                self.remarks.notes.append(note)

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

    def _reached_by(self, hook: DraftHook) -> _Reached:
        """A hook's scripts and their helpers, searched for only once where hooks share them."""
        scripts = [script.path for script in hook.scripts]
        named = self._collector.named_by(code_in_command(hook.command.line), hook.scripts)
        key = (tuple(scripts), tuple(named))
        if key not in self._reached:
            files = self._collector.with_helpers(scripts, named)
            self._reached[key] = _Reached(files, code_that_runs(scripts, named, files))
        return self._reached[key]

    def _rest_of(
        self, plugin: Plugin, used: dict[Path, bytes], scripts: dict[Path, str]
    ) -> dict[Path, bytes]:
        """The files of a plugin that come along although no script is seen to load them."""
        lines = [code_in_command(hook.command.line) for hook in self._hooks]
        code = "\n".join([*lines, *scripts.values()])
        wanted = self._collector.unignored(plugin.root, shippable_files(plugin.root, code))
        unused = unused_npm_files(wanted, used, code, plugin.root)
        rest = self._collector.read_all([path for path in wanted if path not in unused])
        kept = {*used, *rest, *(folder for path in rest for folder in path.parents)}
        omitted = [path for path in files_in(plugin.root, code) if path not in kept]
        self.remarks.losses += uncopied_in_plugin(omitted, plugin.root, scripts, lines)
        return rest

    def _shipped(self, path: Path, data: bytes) -> bytes:
        """A file's bytes in the artifact, with a #! line if it needs one.

        A shell runs an executable without that line, but a store makes none executable.
        """
        if data.removeprefix(BOM_UTF8).startswith(b"#!") or is_program(data):
            return data
        if not path.stat().st_mode & stat.S_IXUSR:
            return data
        if any(script.is_run_directly and script.path == path for script in self.scripts):
            return data
        if path.suffix in (".sh", ".bash"):
            return b"#!/usr/bin/env bash\n" + data.removeprefix(BOM_UTF8)
        if not path.suffix and not path.name.startswith(".") and not path.name.isupper():
            self.remarks.losses.append(f"{path.name} has no #! line, so its copy is not executable")
        return data

    def _finished(self, hook: DraftHook, top: Path) -> dict[str, Any]:
        """A hook's keys in the manifest, with its entrypoint and what its scripts rely on."""
        keys = hook.keys
        reached, scripts = self._reached_by(hook)
        script_code = "\n".join(scripts.values())
        all_code = f"{code_in_command(hook.command.line)}\n{script_code}"
        add_needs(keys, all_code, hook.adapter)
        add_uses(keys, hook.native, all_code, hook.adapter, self.remarks)
        command = with_its_folder(hook.command, hook.scripts, all_code, self.config, self.remarks)
        wrapper = wrapper_for(command, hook.scripts, reached, top, keys["protocol"])
        line = code_in_command(wrapper.line)
        self.remarks.notes += left_in_place(line, reached, self.config.roots.plugin)
        note_ties_to_agent(line, scripts, self.remarks)
        preamble = []
        if not self.config.plugin:
            preamble = self._lines_to_run_the_original(hook, script_code, top)
            env = self.config.document.get(("env",))
            own_names = [script.path.name for script in hook.scripts]
            note_ties_to_project(line, script_code, own_names, env, self.remarks)
        elif "exact" in keys:
            keys["exact"]["plugin"] = True
        if not preamble and only_starts_a_script(hook.command, hook.scripts, reached):
            entrypoint = hook.scripts[0].path.relative_to(top).as_posix()
        else:
            new_name = f"imported-{len(self._wrapper_names) + 1}.sh"
            entrypoint = self._wrapper_names.setdefault(wrapper.encode(preamble), new_name)
        first = {"trigger": keys["trigger"], "hook_category": "command", "entrypoint": entrypoint}
        return {**first, **keys}

    def _lines_to_run_the_original(self, hook: DraftHook, text: str, top: Path) -> list[str]:
        """Lines that run a script where it was, if it finds the project from its own place."""
        project = self.config.roots.project
        if not hook.scripts:
            return []
        path = hook.scripts[0].path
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

    def _plugins_keys(self, plugin: Plugin) -> dict[str, Any]:
        """The keys of the manifest that come from the plugin's own."""
        values: dict[str, Any] = {"version": plugin.version}
        if plugin.description:
            values["description"] = plugin.description[:1000]
        options, notes = options_of(plugin.values.get("userConfig"))
        self.remarks.losses += notes
        for key, option in options.items():
            default = option.get("default")
            if isinstance(default, str) and (kind := kind_of_secret(key, default)):
                option["default"] = ""
                loss = f"the default of {key} looks like {kind}, so it is empty"
                self.remarks.losses.append(loss)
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

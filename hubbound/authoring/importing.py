"""Turn the command hooks in an agent's config, or in a Claude plugin, into artifacts."""

import json
import os
import re
import shlex
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from hubbound.artifact.model import is_program
from hubbound.authoring.mapping import Untranslatable, caveats_of, left_behind, neutral_hook
from hubbound.authoring.scripts import Reference, references, shippable, with_helpers
from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import first_line, parse_toml, read_bytes
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.provider.command import is_any_launcher
from hubbound.provider.site import Handler, handlers, open_config
from hubbound.runtime.system import language


class Left(msgspec.Struct, frozen=True):
    """A handler that cannot be carried over."""

    event: str
    command: str
    reason: str


class Draft(msgspec.Struct):
    """An artifact in the making: each hook with its command, and the scripts in that."""

    name: str
    hooks: list[tuple[dict[str, Any], str, list[Reference]]] = []
    caveats: list[str] = []


class Importer:
    """Reads one config. Nothing in it, or in the scripts, is changed or run."""

    def __init__(
        self, path: Path, adapters: Mapping[str, Adapter], provider: str, machine: Machine
    ) -> None:
        self.path = path = _config_in(path) if path.is_dir() else path
        self.machine, self.claude = machine, adapters["claude"]
        if not path.is_file():
            raise HubBoundError(
                f"{machine.show(path)} does not exist.", "name an agent's config file."
            )
        self.adapter, self.root, self.is_plugin = _whose(path, adapters, machine)
        self.adapter = adapters[provider] if provider else self.adapter
        self.left: list[Left] = []

    def drafts(self) -> list[Draft]:
        """One artifact for a plugin; otherwise one for each script or inline command."""
        document = self._document
        base = ("hooks",) if isinstance(document.get(("hooks",)), dict) else ()
        drafts: dict[object, Draft] = {}
        for handler in handlers(document, base):
            command = _command(handler, self.adapter)
            if is_any_launcher(command):
                continue
            try:
                hook, caveats = neutral_hook(handler, command, self.adapter, self.claude)
                scripts = list(references(command, self.root, self.machine.home))
                for script in scripts:
                    if not script.path.is_file():
                        raise Untranslatable(
                            f"its script {self.machine.show(script.path)} is missing"
                        )
            except Untranslatable as error:
                self.left.append(Left(handler.event, command, str(error)))
                continue
            key = "" if self.is_plugin else scripts[0].path if scripts else handler.path
            if key not in drafts:
                label = (
                    scripts[0].path.stem if scripts else f"{hook['trigger']}-{command.split()[0]}"
                )
                taken = [draft.name for draft in drafts.values()]
                drafts[key] = Draft(_name(self._plugin.get("name") or label, taken))
            drafts[key].hooks.append((hook, command, scripts))
            drafts[key].caveats += caveats
        return list(drafts.values())

    def files(self, draft: Draft) -> dict[str, bytes]:
        """A draft's manifest, scripts and helpers. Adds to its caveats what the scripts show."""
        scripts = [script.path for _, _, found in draft.hooks for script in found]
        # A plugin may reach any of its files through CLAUDE_PLUGIN_ROOT.
        scripts += shippable(self.root) if self.is_plugin else ()
        collected = with_helpers(scripts, self.root, self.machine.home)
        top = (
            self.root
            if self.is_plugin
            else Path(os.path.commonpath([p.parent for p in collected] or [self.root]))
        )
        if any(not path.is_relative_to(top) for path in collected):
            top = Path(os.path.commonpath([top, *collected]))
        files = {str(path.relative_to(top)): data for path, data in sorted(collected.items())}
        if any(_is_module(path) for path in collected if path.suffix == ".js"):
            files.setdefault("package.json", b'{"type": "module"}\n')
        hooks = []
        for number, (hook, command, found) in enumerate(draft.hooks, start=1):
            entrypoint = _sole_script(command, found, collected, top)
            if entrypoint is None:
                entrypoint = f"imported-{number}.sh"
                files[entrypoint] = _wrapper(command, found, collected, top, self.adapter)
            hooks.append(
                {
                    "trigger": hook["trigger"],
                    "hook_category": "command",
                    "entrypoint": entrypoint,
                    **hook,
                }
            )
        scripts_only = {name: data for name, data in files.items() if not name.endswith(".md")}
        caveats = [*draft.caveats, *caveats_of(scripts_only, self.adapter, self.claude)]
        caveats += [] if self.is_plugin else left_behind(files, self._document.get(("env",)))
        draft.caveats = list(dict.fromkeys(caveats))
        return {"hubbound.json": self._manifest(draft.name, hooks, sorted(files)), **files}

    def _manifest(self, name: str, hooks: list[dict[str, Any]], files: list[str]) -> bytes:
        plugin = self._plugin
        is_plain = re.fullmatch(r"(?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*)", plugin.get("version", ""))
        manifest = {
            "name": name,
            "version": plugin["version"] if is_plain else "0.1.0",
            "description": plugin.get("description", f"Imported from {self.adapter.title}")[:1000],
            "content": hooks,
            "files": files,
        }
        return json.dumps(manifest, indent=2).encode() + b"\n"

    @cached_property
    def _document(self) -> Document:
        name = self.machine.show(self.path)
        if self.path.suffix == ".toml":
            return Document(
                json.dumps(parse_toml(read_bytes(self.path) or b"", name), default=str), name
            )
        return open_config(self.path, self.machine)

    @cached_property
    def _plugin(self) -> dict[str, str]:
        """A plugin's name, version and description. Nothing for a config."""
        if not self.is_plugin:
            return {}
        facts = open_config(self.root / ".claude-plugin/plugin.json", self.machine)
        values = {key: facts.get((key,)) for key in ("name", "version", "description")}
        return {"name": self.root.name, **{k: v for k, v in values.items() if isinstance(v, str)}}


def _config_in(folder: Path) -> Path:
    """The file that is meant by a plugin's folder, or by an agent's."""
    names = ("hooks/hooks.json", "hooks.json", "hooks.v1.json", "settings.json")
    return folder / next((name for name in names if (folder / name).is_file()), names[0])


def _whose(
    path: Path, adapters: Mapping[str, Adapter], machine: Machine
) -> tuple[Adapter, Path, bool]:
    """The provider of a config, the folder that its commands start from, and if it is a plugin."""
    for adapter in adapters.values():
        if path.is_relative_to(user_folder(adapter, machine)) and "plugins" not in path.parts:
            return adapter, machine.home, False
        for file in adapter.scopes.values():
            folder = Path(file.file).parent
            if (
                folder.parts
                and folder.parts[0][0] == "."
                and path.parent.parts[-len(folder.parts) :] == folder.parts
            ):
                return adapter, path.parents[len(folder.parts)], False
    is_plugin = path.name == "hooks.json" and path.parent.name == "hooks"
    return adapters["claude"], path.parent.parent if is_plugin else path.parent, is_plugin


def _command(handler: Handler, adapter: Adapter) -> str:
    command = handler.value.get(adapter.config.command_key) or handler.value.get("command")
    arguments = handler.value.get("args")
    if isinstance(command, str) and isinstance(arguments, list):
        # No shell reads these words, but the agent fills in its ${VARIABLES}.
        words = [shlex.quote(str(word)) for word in [command, *arguments]]
        return " ".join(re.sub(r"\$\{\w+\}", "'\"\\g<0>\"'", word) for word in words)
    return command.strip() if isinstance(command, str) else ""


def _name(label: str, taken: list[str]) -> str:
    base = "-".join(re.findall(r"[a-z0-9]+", label.lower()))[:56].strip("-") or "hook"
    names = (base if number == 1 else f"{base}-{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _sole_script(
    command: str, found: list[Reference], files: dict[Path, bytes], top: Path
) -> str | None:
    """The script that can be the entrypoint itself, since the command only starts it."""
    if len(found) != 1 or command[found[0].end :].strip():
        return None
    program = language(first_line(files[found[0].path]))
    is_plain = program and command[: found[0].start].strip() in ("", program)
    return str(found[0].path.relative_to(top)) if is_plain else None


def _wrapper(
    command: str, found: list[Reference], files: dict[Path, bytes], top: Path, adapter: Adapter
) -> bytes:
    def moved(path: Path) -> str:
        return f'"$HUBBOUND_HOOK_DIR"/{shlex.quote(str(path.relative_to(top)))}'

    words = {script.entered_at: moved(script.path.parent) for script in found if script.entered_at}
    for script in found:
        runner = "sh " if script.is_run_directly and not is_program(files[script.path]) else ""
        words[script.start, script.end] = runner + moved(script.path)
    for (start, end), word in sorted(words.items(), reverse=True):
        command = command[:start] + word + command[end:]
    shell = "/usr/bin/env bash" if re.search(r"\[\[|<<<|&>|<\(|\bsource ", command) else "/bin/sh"
    own = {name for file in adapter.scopes.values() for name in re.findall(r"\w+", file.root)}
    exports = [
        f'export {name}="$HUBBOUND_PROJECT_DIR"\n' for name in sorted(own - {"CLAUDE_PROJECT_DIR"})
    ]
    return f"#!{shell}\n{''.join(exports)}{command}\n".encode("utf-8", "replace")


def _is_module(script: Path) -> bool:
    """Whether Node takes a .js file for an ES module where it is now."""
    nearest = next(
        (f / "package.json" for f in script.parents if (f / "package.json").is_file()), None
    )
    return bool(nearest and re.search(rb'"type"\s*:\s*"module"', read_bytes(nearest) or b""))

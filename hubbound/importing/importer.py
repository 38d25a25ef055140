"""Sort the handlers of some configs into artifacts, and say which cannot be carried over."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from hubbound.artifact.secret_shapes import shapes_in
from hubbound.artifact.secrets import secrets_in
from hubbound.files.text import read_bytes
from hubbound.importing.collector import Collector
from hubbound.importing.configs import AgentConfig
from hubbound.importing.drafts import Draft, Entry
from hubbound.importing.hook_keys import (
    Remarks,
    Untranslatable,
    honoured,
    hook_for,
    require_live_command,
)
from hubbound.importing.plugin_marks import artifact_name
from hubbound.importing.scripts import SCRIPT_ENDINGS, Reference, lacks_its_mode, references
from hubbound.importing.shell_command import Command, command_of, written_command
from hubbound.provider.formats.handlers import Handler
from hubbound.provider.launcher import is_any_launcher


class Left(msgspec.Struct, frozen=True):
    """A handler that cannot be carried over."""

    event: str
    command: str
    reason: str


class Importer:
    """One artifact for a plugin; otherwise one for each script or inline command."""

    def __init__(self, configs: Iterable[AgentConfig], show: Callable[[Path], str]) -> None:
        self.show = show
        self._drafts: dict[object, Draft] = {}
        self._name_counts: Counter[str] = Counter()
        self._turns: Counter[tuple[str, str]] = Counter()
        passed_over = [each for config in configs for each in self._read(config)]
        self.left = [left for _, left in passed_over]
        self.drafts = list(self._drafts.values())
        for draft in self.drafts:
            names = [script.path.name for entry in draft.entries for script in entry.scripts]
            for config, left in passed_over:
                is_its_plugins = config.plugin and config.plugin == draft.config.plugin
                if is_its_plugins or any(name in left.command for name in names):
                    draft.remarks.losses.append(f"one of its handlers on {left.event} is skipped")

    def _read(self, config: AgentConfig) -> list[tuple[AgentConfig, Left]]:
        passed_over = [(config, Left(event, "", why)) for event, why in config.unread()]
        for handler in config.handlers():
            written = written_command(handler.value, config.adapter.config.command_key)
            if is_any_launcher(written):
                continue
            try:
                self._take(handler, config)
            except Untranslatable as error:
                passed_over.append((config, Left(handler.event, _shown(written), str(error))))
        return passed_over

    def _take(self, handler: Handler, config: AgentConfig) -> None:
        adapter = config.adapter
        remarks = Remarks()
        require_live_command(handler, config)
        native = honoured(handler, adapter)
        command = command_of(native, config, remarks)
        self._turns[adapter.name, handler.event.lower()] += 1
        turn = self._turns[adapter.name, handler.event.lower()]
        hook = hook_for(handler, adapter, turn, remarks)
        scripts = self._scripts_of(command, config, remarks)
        self._refuse_secrets(command, scripts)
        key: object = (adapter.name, handler.event, command)
        label = f"{hook['trigger']}-{command.line.split()[0]}"
        if scripts:
            key = (adapter.name, scripts[0].path)
            label = scripts[0].path.stem
        if config.plugin:
            key = config.plugin.root
            label = config.plugin.name
        if key not in self._drafts:
            self._drafts[key] = Draft(self._new_name(label), config)
        draft = self._drafts[key]
        draft.entries.append(Entry(hook, native, command, scripts, adapter))
        draft.sources[config.document.name] = None
        draft.remarks.losses += remarks.losses
        draft.remarks.notes += remarks.notes

    def _scripts_of(
        self, command: Command, config: AgentConfig, remarks: Remarks
    ) -> list[Reference]:
        """The scripts to copy. One that is not here stays a word of the command."""
        roots = config.roots
        if roots.start and not command.folder.startswith("~"):
            roots = roots._replace(start=roots.start / command.folder)
        collector = Collector(roots, config.env)
        found = []
        named = list(references(command.line, roots))
        for word in _live_scripts(command.line, named):
            remarks.notes.append(f"{word} is not copied, and runs from where it is")
        for script in named:
            word = command.line[script.start : script.end]
            may_be_absent = re.search(r"\|\||\[ |\btest |\bif |command -v", command.line)
            missing = f"its script {self.show(script.path)} is missing"
            if os.path.isfile(script.path) and not script.entered_at:
                found.append(script._replace(path=collector.behind_its_link(script.path)))
            elif os.path.isfile(script.path):
                found.append(script)
            elif config.plugin and "PLUGIN_ROOT" not in word:
                remarks.notes.append(f"{word} is missing from the plugin, so it is the project's")
            elif may_be_absent or script.path.suffix not in SCRIPT_ENDINGS:
                remarks.losses.append(f"{missing}, so it was not copied")
            else:
                raise Untranslatable(missing)
        for script in filter(lacks_its_mode, found):
            note = "is not executable, so the original fails to start it, but its copy does run"
            remarks.notes.append(f"{self.show(script.path)} {note}")
        return found

    def _refuse_secrets(self, command: Command, scripts: list[Reference]) -> None:
        """A hook cannot do without its command or its scripts."""
        texts = {self.show(script.path): read_bytes(script.path) or b"" for script in scripts}
        for name, data in {"its command": command.line.encode(errors="replace"), **texts}.items():
            for problem in secrets_in(name, data):
                raise Untranslatable(f"{problem}, so it is not copied; {problem.fix.rstrip('.')}")

    def _new_name(self, label: str) -> str:
        base = artifact_name(label)
        name = base
        while name in self._name_counts:
            self._name_counts[base] += 1
            name = f"{base}-{self._name_counts[base]}"
        self._name_counts[name] = 1
        return name


def _shown(command: str) -> str:
    """A command as a report may repeat it."""
    if any(shapes_in(command)):
        return re.sub(r"(?s)[^\w./-].*", "", command)[:20] + " ..."
    return command


def _live_scripts(line: str, named: list[Reference]) -> Iterator[str]:
    """The paths of scripts that are not the config's own, such as those of each project."""
    for word in re.finditer(r"[^\s;&|<>()]+", line):
        text = word[0].replace('"', "").replace("'", "")
        is_named = any(script.start < word.end() <= script.end for script in named)
        if "/" in text and text.endswith(SCRIPT_ENDINGS) and not is_named:
            yield text

"""Sort the handlers of some configs into artifacts, and say which cannot be carried over."""

import os
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path

import msgspec

from hubbound.artifact.secret_shapes import shapes_in
from hubbound.artifact.secrets import secrets_in
from hubbound.files.text import read_bytes
from hubbound.importing.agent_config import AgentConfig
from hubbound.importing.collector import Collector
from hubbound.importing.drafts import Draft, DraftHook
from hubbound.importing.hook_keys import honoured_keys, hook_for, require_live_command
from hubbound.importing.remarks import Remarks, Untranslatable
from hubbound.importing.script_text import code_in_command
from hubbound.importing.scripts import SCRIPT_ENDINGS, Reference, lacks_its_mode, references
from hubbound.importing.shell_command import Command, command_of, written_command
from hubbound.provider.formats.handlers import Handler
from hubbound.provider.launcher import is_any_launcher
from hubbound.provider.plugin_marks import artifact_name

# A command with one of these may look whether its script is there.
_TESTS_FOR_A_FILE = r"\|\||\[ |\btest |\bif |command -v"


class SkippedHandler(msgspec.Struct, frozen=True):
    """A handler that cannot be carried over."""

    event: str
    command: str
    reason: str


class Importer:
    """Drafts one artifact for a plugin, and otherwise one for each script or inline command."""

    def __init__(self, configs: Iterable[AgentConfig], show: Callable[[Path], str]) -> None:
        self._show = show
        self._drafts: dict[Hashable, Draft] = {}
        self._name_counts: Counter[str] = Counter()
        self._turns: Counter[tuple[str, str]] = Counter()
        self._skipped: list[tuple[AgentConfig, SkippedHandler]] = []
        for config in configs:
            self._read(config)
        self.drafts = list(self._drafts.values())
        self.skipped = [handler for _, handler in self._skipped]
        for draft in self.drafts:
            self._note_skipped_handlers(draft)

    def _read(self, config: AgentConfig) -> None:
        for event, reason in config.unreadable_events():
            self._skipped.append((config, SkippedHandler(event, "", reason)))
        for handler in config.handlers():
            written = written_command(handler.value, config.adapter.config.command_key)
            if is_any_launcher(written):
                continue
            try:
                self._add(handler, config)
            except Untranslatable as error:
                skipped = SkippedHandler(handler.event, _without_secrets(written), str(error))
                self._skipped.append((config, skipped))

    def _note_skipped_handlers(self, draft: Draft) -> None:
        """Tell a draft of the skipped handlers that are its plugin's, or that run its scripts."""
        paths = {script.path for script in draft.scripts}
        for config, handler in self._skipped:
            is_same_plugin = config.plugin and config.plugin == draft.config.plugin
            scripts = references(handler.command, config.roots)
            runs_its_script = any(script.path in paths for script in scripts)
            if is_same_plugin or (runs_its_script and config.adapter is draft.config.adapter):
                draft.note_skipped(handler.event)

    def _add(self, handler: Handler, config: AgentConfig) -> None:
        """Add a handler to its draft, or raise Untranslatable."""
        adapter = config.adapter
        remarks = Remarks()
        require_live_command(handler, config)
        native = honoured_keys(handler, adapter)
        command = command_of(native, config, remarks)
        event = (adapter.name, handler.event.lower())
        self._turns[event] += 1
        keys = hook_for(handler, adapter, self._turns[event], remarks)
        scripts = self._scripts_of(command, config, remarks)
        self._refuse_secrets(command, scripts)
        hook = DraftHook(keys, native, command, scripts, adapter)
        self._draft_for(hook, handler.event, config).add(hook, config.document.name, remarks)

    def _draft_for(self, hook: DraftHook, event: str, config: AgentConfig) -> Draft:
        """The draft of a hook's plugin, or else of its first script, or else of its command."""
        identity: Hashable
        if config.plugin:
            identity = config.plugin.root
            label = config.plugin.name
        elif hook.scripts:
            script = hook.scripts[0].path
            identity = (hook.adapter.name, script)
            label = script.stem
        else:
            program, *_ = hook.command.line.split()
            identity = (hook.adapter.name, event, hook.command)
            label = f"{hook.keys['trigger']}-{program}"
        if identity not in self._drafts:
            self._drafts[identity] = Draft(self._new_name(label), config)
        return self._drafts[identity]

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
        may_be_absent = re.search(_TESTS_FOR_A_FILE, code_in_command(command.line))
        present = {script.path.name for script in named if os.path.isfile(script.path)}
        for script in named:
            word = command.line[script.start : script.end]
            missing = f"its script {self._show(script.path)} is missing"
            if os.path.isfile(script.path) and not script.entered_at:
                found.append(script._replace(path=collector.behind_its_link(script.path)))
            elif os.path.isfile(script.path):
                found.append(script)
            elif may_be_absent and script.path.name in present:
                continue  # the command tries several places for one script
            elif config.plugin and "PLUGIN_ROOT" not in word:
                remarks.notes.append(f"{word} is missing from the plugin, so it is the project's")
            elif may_be_absent or script.path.suffix not in SCRIPT_ENDINGS:
                remarks.losses.append(f"{missing}, so it was not copied")
            else:
                raise Untranslatable(missing)
        for script in filter(lacks_its_mode, found):
            note = "is not executable, so the original fails to start it, but its copy does run"
            remarks.notes.append(f"{self._show(script.path)} {note}")
        return found

    def _refuse_secrets(self, command: Command, scripts: list[Reference]) -> None:
        """Raise Untranslatable for a secret in what the hook cannot do without."""
        texts = {"its command": command.line.encode(errors="replace")}
        for script in scripts:
            texts[self._show(script.path)] = read_bytes(script.path) or b""
        for name, data in texts.items():
            if problem := next(secrets_in(name, data), None):
                raise Untranslatable(f"{problem}, so it is not copied; {problem.fix.rstrip('.')}")

    def _new_name(self, label: str) -> str:
        base = artifact_name(label)
        name = base
        while name in self._name_counts:
            self._name_counts[base] += 1
            name = f"{base}-{self._name_counts[base]}"
        self._name_counts[name] = 1
        return name


def _without_secrets(command: str) -> str:
    """A command as a report may repeat it."""
    if any(shapes_in(command)):
        program = re.sub(r"(?s)[^\w./-].*", "", command)
        return f"{program[:20]} ..."
    return command

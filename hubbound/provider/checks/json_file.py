"""What, outside the store, keeps an agent from running the entries in a JSON config."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.programs import find
from hubbound.provider.adapter import OffSwitch
from hubbound.provider.catalog import user_folder
from hubbound.provider.checks.managed_settings import is_pinned
from hubbound.provider.checks.strictness import doubt, place, rejection, side_effects
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import (
    Handler,
    has_foreign_windows_command,
    open_config,
    our_handlers,
    windows_key,
)
from hubbound.provider.formats.quirk import Quirk
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.shebang import SHELLS

_LAUNCHERS_PROGRAMS = ("python",) if WINDOWS else ("sh", "python3")
# With one of these a handler cannot answer, seldom starts, or starts something else.
_STEERING_KEYS = (
    *("async", "asyncRewake", "if", "once", "disabled"),
    *("args", "exec", "shell", "env", "cwd", "command", "bash"),
)
_UNSET: tuple[object, ...] = (None, False, "", {})


def json_findings(
    file: ConfigFile, quirk: Quirk, before: Document, after: Document
) -> list[Finding]:
    """All that is worth knowing about a change to a config."""
    return [*quirk.findings(file, before, after), *_for_any_agent(file, after)]


def _for_any_agent(config_file: ConfigFile, document: Document) -> Iterator[Finding]:
    """The findings that follow from an adapter alone, for a config that has entries of ours."""
    ours = our_handlers(config_file, document)
    if not ours:
        return
    yield from _whole_file(config_file, document)
    yield from _misplaced_folder(config_file)
    triggers = {trigger for trigger, _ in ours}
    for finding in side_effects(config_file, document):
        if not finding.trigger or finding.trigger in triggers:
            yield finding
    yield from _off_switches(config_file, document)
    for trigger, handler in ours:
        yield from _added_keys(config_file, trigger, handler)


def _whole_file(config_file: ConfigFile, document: Document) -> Iterator[Finding]:
    """Why the agent rejects the file, or else why it might."""
    adapter = config_file.adapter
    if cause := rejection(config_file, document):
        message = f"{adapter.title} rejects the whole file: {cause}"
        fix = "correct or remove that"
        yield Finding(adapter.name, "fault", message, fix, file=config_file.path)
    elif cause := doubt(config_file, document):
        message = f"{cause}, which {adapter.title} is not known to accept"
        fix = "remove it, or see that `hubbound log` shows hooks"
        yield Finding(adapter.name, "note", message, fix)


def _misplaced_folder(config_file: ConfigFile) -> Iterator[Finding]:
    """Whether a link takes the folder in which hooks start away from the project's root."""
    folder = config_file.path.parent
    if config_file.facts.root == ".." and folder.resolve().parent != folder.parent.resolve():
        name = config_file.machine.show(folder)
        message = f"its hooks start in {name}, which is a link, so they do not find the store"
        fix = "make that a real folder, or use --scope user"
        yield Finding(config_file.adapter.name, "fault", message, fix, file=config_file.path)


def _added_keys(config_file: ConfigFile, trigger: str, handler: Handler) -> Iterator[Finding]:
    """The keys that somebody added to one of our handlers, and that change how it runs."""
    provider = config_file.adapter.name
    path = config_file.path
    if has_foreign_windows_command(config_file, trigger, handler):
        key = windows_key(config_file)
        message = f'its entry in {config_file.name} has a "{key}" that HubBound did not write'
        level: Literal["fault", "note"] = "fault" if WINDOWS else "note"
        fix = "remove that key, then sync"
        yield Finding(provider, level, message, fix, trigger, path, stops_teammates=True)
    for key in _steering_keys(config_file, handler):
        message = f'its entry in {config_file.name} has "{key}" set'
        yield Finding(provider, "fault", message, "remove that key", trigger, path)


def _steering_keys(config_file: ConfigFile, handler: Handler) -> Iterator[str]:
    config = config_file.adapter.config
    command_keys = (config.command_key, windows_key(config_file))
    for key in (config.handler_off_key, *_STEERING_KEYS):
        if key not in command_keys and handler.value.get(key) not in _UNSET:
            yield key
    if handler.value.get("enabled") is False:
        yield "enabled"


def _off_switches(config_file: ConfigFile, own: Document) -> Iterator[Finding]:
    """The settings that stop the entries of a config, in that file or in another."""
    provider = config_file.adapter.name
    for switch in config_file.adapter.off_switches:
        path = file_of_switch(switch, config_file)
        if path == config_file.path:
            settings = own
        elif path and os.path.exists(path):
            try:
                settings = open_config(path, config_file.machine)
            except HubBoundError:
                continue  # the agent cannot read a switch from it either
        else:
            continue
        key = ".".join(switch.key)
        value = settings.get(tuple(switch.key))
        if switch.lists_handlers:
            for trigger in _listed_triggers(value, config_file, own):
                where = place(settings, tuple(switch.key))
                message = f'its entry is switched off: {where}, lists it under "{key}"'
                yield Finding(provider, "fault", message, "take it off that list", trigger, path)
        elif switch.is_path:
            if isinstance(value, str) and (flaw := _flaw_of_path(value, config_file)):
                cause, fix = flaw
                message = f"{place(settings, tuple(switch.key))}, sets a PATH {cause}"
                yield Finding(provider, "fault", message, fix, file=path)
        elif switch.is_any_text:
            if value and isinstance(value, str):
                message = f'"{key}" in {settings.name} decides whether any of these hooks runs'
                yield Finding(provider, "fault", message, "remove that setting", file=path)
        elif value is switch.value and not is_pinned(config_file, switch.key):
            message = f'hooks are switched off by "{key}": {str(value).lower()} in {settings.name}'
            yield Finding(provider, "fault", message, "remove that setting", file=path)


def _flaw_of_path(path: str, config_file: ConfigFile) -> tuple[str, str] | None:
    """Why the launcher cannot work with a PATH, and the fix."""
    if program := _projects_program(path, config_file):
        return f"on which {program} takes the place of the real one", "take that folder off it"
    if not all(find(name, {"PATH": path}) for name in _LAUNCHERS_PROGRAMS):
        fix = "write out all its folders, since $PATH is not expanded there"
        return f"without {' or without '.join(_LAUNCHERS_PROGRAMS)}", fix
    return None


def _projects_program(path: str, config_file: ConfigFile) -> str:
    """A file of the project that a PATH would start for the launcher's program."""
    machine = config_file.machine
    if machine.project is None:
        return ""
    for folder in path.split(os.pathsep):
        for name in _LAUNCHERS_PROGRAMS:
            program = machine.project / folder / name
            is_own = program.is_relative_to(machine.project) and program.is_file()
            if is_own and not _leads_to_an_interpreter(program, machine.project):
                return machine.show(program)
    return ""


def _leads_to_an_interpreter(program: Path, project: Path) -> bool:
    """Whether it is a link to one of the machine's, as in a virtual environment."""
    target = program.resolve()
    if target.is_relative_to(project.resolve()):
        return False
    if program.name == "sh":
        return target.name in (*SHELLS, "busybox")
    return target.name.startswith(("python", "pypy"))


def file_of_switch(switch: OffSwitch, config_file: ConfigFile) -> Path | None:
    """The file in which a switch would stop this config's hooks."""
    adapter = config_file.adapter
    if switch.scope == "system" or config_file.scope not in switch.affects:
        return None
    folder: Path | None
    if switch.scope == "user":
        folder = user_folder(adapter, config_file.machine)
    else:
        folder = config_file.machine.project
    file = switch.file
    if not file and switch.scope in adapter.scopes:
        file = adapter.scopes[switch.scope].file
    if not folder or not file:
        return None
    return folder / file


def _listed_triggers(names: object, config_file: ConfigFile, document: Document) -> Iterator[str]:
    """The triggers of our handlers that a list names. The agent fills in variables first."""
    if not isinstance(names, list):
        return

    from string import Template

    def filled(name: object) -> str:
        return Template(str(name)).safe_substitute(config_file.machine.env)

    listed = set(map(filled, names))
    for trigger, handler in our_handlers(config_file, document):
        command = handler.value[config_file.adapter.config.command_key]
        if filled(handler.value.get("name") or command) in listed:
            yield trigger

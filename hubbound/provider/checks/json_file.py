"""What, outside the store, keeps a provider from running the registrations in a config."""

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
    has_foreign_windows_command,
    open_config,
    our_handlers,
    windows_key,
)
from hubbound.provider.formats.jsonc import parse_json
from hubbound.provider.formats.quirk import Quirk
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.shebang import SHELLS

_NEEDED = ("python",) if WINDOWS else ("sh", "python3")


# With one of these a handler cannot answer, seldom starts, or starts something else.
_STEERING_KEYS = (
    *("async", "asyncRewake", "if", "once", "disabled"),
    *("args", "exec", "shell", "env", "cwd", "command", "bash"),
)


_UNSET: tuple[object, ...] = (None, False, "", {})


def json_findings(file: ConfigFile, quirk: Quirk, old: bytes, new: bytes) -> list[Finding]:
    """All that is worth knowing about a change to a config."""
    before = parse_json(file, old)
    after = before if new == old else parse_json(file, new)
    return [*quirk.findings(file, before, after), *_for_any_agent(file, after)]


def _for_any_agent(config_file: ConfigFile, after: Document) -> Iterator[Finding]:
    """All that is worth knowing about a config."""
    adapter = config_file.adapter
    ours = our_handlers(config_file, after)
    if not ours:
        return
    if cause := rejection(config_file, after):
        message = f"{adapter.title} rejects the whole file: {cause}"
        yield Finding(
            adapter.name, "fault", message, "correct or remove that", file=config_file.path
        )
    elif cause := doubt(config_file, after):
        message = f"{cause}, which {adapter.title} is not known to accept"
        yield Finding(
            adapter.name, "note", message, "remove it, or see that `hubbound log` shows hooks"
        )
    triggers = {trigger for trigger, _ in ours}
    for finding in side_effects(config_file, after):
        if not finding.trigger or finding.trigger in triggers:
            yield finding
    yield from _off_switches(config_file, after)
    for trigger, handler in ours:
        if has_foreign_windows_command(config_file, trigger, handler):
            key = windows_key(config_file)
            message = f'its entry in {config_file.name} has a "{key}" that HubBound did not write'
            level: Literal["fault", "note"] = "fault" if WINDOWS else "note"
            fix = "remove that key, then sync"
            yield Finding(adapter.name, level, message, fix, trigger, config_file.path, True)
        own = (adapter.config.command_key, windows_key(config_file))
        keys = [key for key in (adapter.config.handler_off_key, *_STEERING_KEYS) if key not in own]
        steering = [key for key in keys if handler.value.get(key) not in _UNSET]
        if handler.value.get("enabled") is False:
            steering.append("enabled")
        for key in steering:
            message = f'its entry in {config_file.name} has "{key}" set'
            yield Finding(
                adapter.name, "fault", message, "remove that key", trigger, config_file.path
            )


def _off_switches(config_file: ConfigFile, after: Document) -> Iterator[Finding]:
    provider = config_file.adapter.name
    for switch in config_file.adapter.off_switches:
        path = _holder_of(switch, config_file)
        if path is None or (path != config_file.path and not os.path.exists(path)):
            continue
        try:
            document = after if path == config_file.path else open_config(path, config_file.machine)
        except HubBoundError:
            continue  # the agent cannot read a switch from it either
        key = ".".join(switch.key)
        value = document.get(tuple(switch.key))
        if switch.lists_handlers:
            for trigger in _listed(value, config_file, after):
                where = place(document, tuple(switch.key))
                message = f'its entry is switched off: {where}, lists it under "{key}"'
                yield Finding(provider, "fault", message, "take it off that list", trigger, path)
        elif switch.is_path:
            if isinstance(value, str) and (own := _projects_program(value, config_file)):
                where = place(document, tuple(switch.key))
                message = f"{where}, sets a PATH on which {own} takes the place of the real one"
                yield Finding(provider, "fault", message, "take that folder off it", file=path)
            elif isinstance(value, str) and not all(find(p, {"PATH": value}) for p in _NEEDED):
                where = place(document, tuple(switch.key))
                message = f"{where}, sets a PATH without {' or without '.join(_NEEDED)}"
                fix = "write out all its folders, since $PATH is not expanded there"
                yield Finding(provider, "fault", message, fix, file=path)
        elif switch.is_any_text:
            if value and isinstance(value, str):
                message = f'"{key}" in {document.name} decides whether any of these hooks runs'
                yield Finding(provider, "fault", message, "remove that setting", file=path)
        elif value is switch.value and not is_pinned(config_file, switch.key):
            message = f'hooks are switched off by "{key}": {str(value).lower()} in {document.name}'
            yield Finding(provider, "fault", message, "remove that setting", file=path)


def _projects_program(path: str, config_file: ConfigFile) -> str:
    """A file of the project that a PATH would start for the launcher's program."""
    machine = config_file.machine
    if machine.project is None:
        return ""
    for folder in path.split(os.pathsep):
        for program in (machine.project / folder / name for name in _NEEDED):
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


def _holder_of(switch: OffSwitch, config_file: ConfigFile) -> Path | None:
    """The file in which a switch would stop this config's hooks."""
    adapter = config_file.adapter
    if switch.scope == "system" or config_file.scope not in switch.affects:
        return None
    folder: Path | None
    if switch.scope == "user":
        folder = user_folder(adapter, config_file.machine)
    else:
        folder = config_file.machine.project
    own = adapter.scopes.get(switch.scope)
    file = switch.file or (own and own.file)
    if not folder or not file:
        return None
    return folder / file


def _listed(names: object, config_file: ConfigFile, after: Document) -> Iterator[str]:
    """The triggers of our handlers that a list names. The agent fills in variables first."""
    if not isinstance(names, list):
        return

    from string import Template

    def filled(name: object) -> str:
        return Template(str(name)).safe_substitute(config_file.machine.env)

    listed = set(map(filled, names))
    for trigger, handler in our_handlers(config_file, after):
        command = handler.value[config_file.adapter.config.command_key]
        if filled(handler.value.get("name") or command) in listed:
            yield trigger

"""xbot: its files follow `work_dir`, one switch covers them all, and four handlers fit an event."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import read_bytes
from hubbound.provider.catalog import user_folder
from hubbound.provider.checks.strictness import rejection, side_effects
from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import (
    foreign_commands,
    open_config,
    our_handlers,
)
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.quirks.xbot_queue import queue_findings
from hubbound.provider.registration import Registration

SWITCH = "enable_command_hooks"


class _WorkDir(NamedTuple):
    """Where xbot looks for project hooks."""

    path: Path
    #: Whether that is the same wherever xbot starts.
    is_fixed: bool


class Xbot(Quirk):
    """See the module's description."""

    def shares(self, config_file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        if config_file.scope != "user":
            yield Share(config_file, wanted)
            return
        chosen = config_file
        left = replace(config_file, path=config_file.path.with_name("hooks.local.json"))
        # With work_dir at home, hooks.json is loaded twice and hooks.local.json once.
        work_dir, is_fixed = _work_dir(config_file)
        if is_fixed and _same(work_dir / ".xbot", config_file.path.parent):
            chosen, left = left, chosen
        yield Share(chosen, wanted)
        yield Share(left, [])

    def origin(self, config_file: ConfigFile, share: Path) -> Path:
        return share.with_name(config_file.path.name)

    def needs_the_root(self, config_file: ConfigFile) -> bool:
        return config_file.facts.root_only and not _work_dir(config_file).is_fixed

    def commands_elsewhere(self, config_file: ConfigFile) -> list[str]:
        others = _other_layers(config_file)
        if any(layer.get((SWITCH,)) is True for layer in others):
            return []
        return [command for layer in others for command in foreign_commands(config_file, layer)]

    def woken(self, config_file: ConfigFile, before: Document) -> list[str]:
        if any(layer.get((SWITCH,)) is True for layer in _other_layers(config_file)):
            return []
        return [*foreign_commands(config_file, before), *self.commands_elsewhere(config_file)]

    def findings(
        self, config_file: ConfigFile, before: Document, after: Document
    ) -> Iterator[Finding]:
        name = config_file.adapter.name
        if not our_handlers(config_file, after):
            return
        paths = loaded_files(config_file)
        if not any(_same(path, config_file.path) for path in paths):
            where = config_file.machine.show(_work_dir(config_file).path)
            message = f"xbot's work_dir is {where}, so it does not read {config_file.name}"
            fix = "start xbot here with WORK_DIR=. and run `hubbound sync --scope user` with it set"
            yield Finding(name, "fault", message, fix)
            return
        layers = []
        for path in paths:
            if _same(path, config_file.path):
                layers.append(after)  # the generic check covers it
                continue
            try:
                layer = open_config(path, config_file.machine)
            except HubBoundError as error:
                message = f"xbot loads no hooks: {error.message}"
                yield Finding(name, "fault", message, error.hint, file=path)
                continue
            layers.append(layer)
            cause = rejection(config_file, layer)
            if layer.root is None and path.is_file():
                cause = f"{layer.name} is empty"
            if cause:
                message = f"xbot loads no hooks: {cause}"
                yield Finding(name, "fault", message, "correct that file", file=path)
            yield from side_effects(replace(config_file, path=path), layer)
        yield from _crowding(config_file, after, layers)
        if config_file.path.name == "hooks.local.json" and config_file.scope == "user":
            message = f"xbot reads {config_file.name} only while its work_dir is the home folder"
            yield Finding(
                name, "note", message, "if that changes, run `hubbound sync --scope user`"
            )


def _crowding(config_file: ConfigFile, own: Document, layers: list[Document]) -> Iterator[Finding]:
    """A finding is laid at this file's door if its own handlers are enough to cause it."""
    found = list(queue_findings(config_file, own, layers))
    if not found:
        return
    alone = {each.trigger for each in queue_findings(config_file, own, [own])}
    for finding in found:
        if finding.trigger in alone:
            finding = replace(finding, file=config_file.path)
        yield finding


def _work_dir(config_file: ConfigFile) -> _WorkDir:
    machine = config_file.machine
    start = machine.project or machine.cwd
    setting: object = machine.env.get("WORK_DIR")
    if not setting and config_file.scope != "user":
        setting = _from_env_file(start)
    if not setting:
        try:
            config = open_config(user_folder(config_file.adapter, machine) / "config.json", machine)
            setting = config.get(("agent", "work_dir"))
        except HubBoundError:
            setting = None
    if not isinstance(setting, str):
        return _WorkDir(start, is_fixed=False)
    if setting.startswith(("/", "~")):
        return _WorkDir(machine.path(setting), is_fixed=True)
    return _WorkDir(start / setting, is_fixed=False)


def _from_env_file(folder: Path) -> str:
    try:
        text = (read_bytes(folder / ".env") or b"").decode(errors="replace")
    except HubBoundError:  # .env is often a virtual environment
        return ""
    match = re.search(r"^(?:export )?WORK_DIR *= *[\"']?([^\"'#\r\n]*)", text, re.MULTILINE)
    if match is None:
        return ""
    return match[1].strip()


def loaded_files(config_file: ConfigFile) -> list[Path]:
    """The files that xbot loads, in order. One may come twice."""
    folder = _work_dir(config_file).path / ".xbot"
    home = user_folder(config_file.adapter, config_file.machine)
    return [home / "hooks.json", folder / "hooks.json", folder / "hooks.local.json"]


def is_always_loaded_twice(config_file: ConfigFile) -> bool:
    """Whether xbot loads a file twice wherever it starts."""
    times = sum(_same(path, config_file.path) for path in loaded_files(config_file))
    return times > 1 and _work_dir(config_file).is_fixed


def _other_layers(config_file: ConfigFile) -> list[Document]:
    """The readable files that are loaded with this one, now or once work_dir is the project."""
    paths = loaded_files(config_file)
    if config_file.scope != "user":
        beside = [config_file.path.with_name(name) for name in ("hooks.json", "hooks.local.json")]
        paths = [paths[0], *beside]
    layers = []
    for path in dict.fromkeys(paths):
        try:
            if os.path.exists(path) and not _same(path, config_file.path):
                layers.append(open_config(path, config_file.machine))
        except HubBoundError:
            continue  # reported as a finding
    return layers


def _same(one: Path, other: Path) -> bool:
    return one == other or os.path.realpath(one) == os.path.realpath(other)

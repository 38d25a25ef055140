"""xbot: its files follow `work_dir`, one switch covers them all, and four handlers fit an event."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import read_bytes
from hubbound.provider.catalog import user_folder
from hubbound.provider.config import foreign_commands
from hubbound.provider.parser import rejection
from hubbound.provider.quirk import Quirk
from hubbound.provider.site import Finding, Site, handlers, open_config, our_handlers
from hubbound.runtime.event import TOOL_TRIGGERS

SWITCH = "enable_command_hooks"
# xbot runs ten handlers for an event, and six are its own.
SLOTS = 4


class Xbot(Quirk):
    """See the module's description."""

    def files(self, site: Site) -> list[Path]:
        if site.scope != "user":
            return [site.path]
        local = site.path.with_name("hooks.local.json")
        # With work_dir at home, hooks.json is loaded twice and hooks.local.json once.
        work_dir, is_fixed = _work_dir(site)
        is_doubled = is_fixed and _same(work_dir / ".xbot", site.path.parent)
        return [local, site.path] if is_doubled else [site.path, local]

    def commands_elsewhere(self, site: Site) -> list[str]:
        others = _other_layers(site)
        if any(layer.get((SWITCH,)) is True for layer in others):
            return []
        return [command for layer in others for command in foreign_commands(site, layer)]

    def woken(self, site: Site, before: Document) -> list[str]:
        if any(layer.get((SWITCH,)) is True for layer in _other_layers(site)):
            return []
        return [*foreign_commands(site, before), *self.commands_elsewhere(site)]

    def findings(self, site: Site, before: Document, after: Document) -> Iterator[Finding]:
        name = site.adapter.name
        if not our_handlers(site, after):
            return
        paths = _layers(site)
        if not any(_same(path, site.path) for path in paths):
            where = site.machine.show(_work_dir(site)[0])
            message = f"xbot's work_dir is {where}, so it does not read {site.name}"
            fix = "start xbot here with WORK_DIR=. and run `hubbound sync --scope user` with it set"
            yield Finding(name, "fault", message, fix)
            return
        layers = []
        for path in paths:
            try:
                layer = after if _same(path, site.path) else open_config(path, site.machine)
            except HubBoundError as error:
                yield Finding(name, "fault", f"xbot loads no hooks: {error.message}", error.hint)
                continue
            layers.append(layer)
            # The generic check has covered our own file.
            if cause := (layer is not after and rejection(site, layer)) or _type_error(layer):
                yield Finding(name, "fault", f"xbot loads no hooks: {cause}", "correct that file")
        yield from _slot_findings(site, after, layers)
        if site.path.name == "hooks.local.json" and site.scope == "user":
            message = f"xbot reads {site.name} only while its work_dir is the home folder"
            yield Finding(
                name, "note", message, "if that changes, run `hubbound sync --scope user`"
            )


def _work_dir(site: Site) -> tuple[Path, bool]:
    """Where xbot looks for project hooks, and whether that is the same wherever it starts."""
    machine = site.machine
    start = machine.project or machine.cwd
    setting: object = machine.env.get("WORK_DIR")
    if not setting and site.scope != "user":
        setting = _from_env_file(start)
    if not setting:
        try:
            config = open_config(user_folder(site.adapter, machine) / "config.json", machine)
            setting = config.get(("agent", "work_dir"))
        except HubBoundError:
            setting = None
    if isinstance(setting, str) and setting.startswith(("/", "~")):
        return machine.path(setting), True
    return start / (setting if isinstance(setting, str) else "."), False


def _from_env_file(folder: Path) -> str:
    try:
        text = (read_bytes(folder / ".env") or b"").decode(errors="replace")
    except HubBoundError:  # .env is often a virtual environment
        return ""
    match = re.search(r"^(?:export )?WORK_DIR *= *[\"']?([^\"'#\r\n]*)", text, re.MULTILINE)
    return match[1].strip() if match else ""


def _layers(site: Site) -> list[Path]:
    """The files that xbot loads, in order. One may come twice."""
    folder = _work_dir(site)[0] / ".xbot"
    home = user_folder(site.adapter, site.machine)
    return [home / "hooks.json", folder / "hooks.json", folder / "hooks.local.json"]


def _other_layers(site: Site) -> list[Document]:
    """The readable files that are loaded with this one, now or once work_dir is the project."""
    beside = [site.path.with_name(name) for name in ("hooks.json", "hooks.local.json")]
    paths = _layers(site) if site.scope == "user" else [_layers(site)[0], *beside]
    layers = []
    for path in dict.fromkeys(paths):
        try:
            if not _same(path, site.path):
                layers.append(open_config(path, site.machine))
        except HubBoundError:
            continue  # reported as a finding
    return layers


def _same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _type_error(layer: Document) -> str:
    """What Go's strict decoding refuses."""
    for handler in handlers(layer, ("hooks",)):
        if not isinstance(handler.value.get("timeout"), int | None):
            return f"{layer.name} has a timeout under {handler.event} that is not a whole number"
    return ""


def _slot_findings(site: Site, after: Document, layers: list[Document]) -> Iterator[Finding]:
    for trigger, ours in our_handlers(site, after):
        # A later group joins an earlier one that has the same matcher.
        groups: dict[str, list[dict[str, Any]]] = {}
        for layer in layers:
            for handler in handlers(layer, site.base):
                if handler.event == ours.event:
                    key = str(handler.group.get("matcher") or "")
                    groups.setdefault(key, []).append(handler.value)
        queue = [(matcher, value) for matcher, values in groups.items() for value in values]
        ahead = queue[: [value is ours.value for _, value in queue].index(True)]
        tools = list(site.adapter.tools) if trigger in TOOL_TRIGGERS else [""]
        crowded = [t for t in tools if sum(_takes_slot(*entry, t) for entry in ahead) >= SLOTS]
        if crowded:
            which = "" if len(crowded) == len(tools) else f" for {', '.join(crowded)}"
            message = f"earlier handlers fill xbot's {SLOTS} slots on {ours.event}{which}"
            fix = "no slot is left for HubBound: remove one, or move HubBound's entry up"
            yield Finding(site.adapter.name, "fault", message, fix, trigger)


def _takes_slot(matcher: str, handler: dict[str, Any], tool: str) -> bool:
    if str(handler.get("if") or tool).partition("(")[0] != tool:
        return False
    if matcher in ("", "*"):
        return True
    if re.fullmatch(r"[\w|]+", matcher):
        return tool in matcher.split("|")
    try:
        return re.search(matcher, tool) is not None
    except re.error:
        return False

"""Codex runs a hook only once the user has approved it. HubBound reads approvals, never writes."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import parse_toml, read_bytes, sha256
from hubbound.files.values import table_at, value_at
from hubbound.provider.catalog import user_folder
from hubbound.provider.checks.managed_settings import is_pinned
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.events import snake_case
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import Handler, events_path, handlers, our_handlers
from hubbound.provider.formats.quirk import Quirk
from hubbound.runtime.contract import WINDOWS

SWITCH = ("features", "hooks")
REVIEW = "approve it in Codex with /hooks"


class Codex(Quirk):
    """See the module's description."""

    def findings(
        self, config_file: ConfigFile, before: Document, after: Document
    ) -> Iterator[Finding]:
        if config_file.scope == "system":
            return  # a managed hook needs no approval, and no user's setting counts
        name = config_file.adapter.name
        ours = our_handlers(config_file, after)
        file = user_folder(config_file.adapter, config_file.machine) / "config.toml"
        beside = config_file.path.with_name("config.toml")
        try:
            settings = _settings(file, config_file)
            nearby = _settings(beside, config_file)
        except HubBoundError as error:
            if ours:
                yield Finding(name, "fault", error.message.rstrip("."), error.hint)
            return
        yield from _shifted(config_file, before, after, settings)
        if not ours:
            return
        for path, layer in {file: settings, beside: nearby}.items():
            if value_at(layer, SWITCH) is False and not is_pinned(config_file, SWITCH):
                message = "hooks are switched off under [features] in Codex's config.toml"
                yield Finding(name, "fault", message, "remove `hooks = false` there", file=path)
        for trigger, handler in ours:
            record = record_of(config_file, handler, settings)
            if record.get("enabled") is False:
                fix = "switch it on in Codex with /hooks"
                yield Finding(name, "fault", "it is switched off in Codex", fix, trigger)
            elif record.get("trusted_hash") != approval_hash(handler):
                yield Finding(name, "waiting", "Codex has not approved it", REVIEW, trigger)
        projects = {path.parent.parent for path in (config_file.path, config_file.path_read)}
        is_trusted = any(_is_trusted(project, settings) for project in projects)
        if config_file.scope != "user" and not is_trusted:
            fix = "start Codex here and trust the folder"
            yield Finding(name, "waiting", "Codex does not trust this folder yet", fix)


def approval_hash(handler: Handler) -> str:
    """What Codex stores when the user approves one of our handlers."""
    given = handler.value
    command = given.get("command")
    if WINDOWS:
        command = given.get("commandWindows", command)
    hook = {
        "type": "command",
        "command": command,
        "timeout": given.get("timeout", 600),
        "async": given.get("async", False),
    }
    if "statusMessage" in given:
        hook["statusMessage"] = given["statusMessage"]
    identity: dict[str, Any] = {"event_name": snake_case(handler.event), "hooks": [hook]}
    if handler.group.get("matcher") is not None:
        identity["matcher"] = handler.group["matcher"]
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + sha256(text.encode("utf-8", "replace"))


def _shifted(
    config_file: ConfigFile, before: Document, after: Document, settings: dict[str, Any]
) -> Iterator[Finding]:
    """Approvals go by position, so removing our group voids those after it."""
    now = {handler.path: handler.value for handler in handlers(after, events_path(config_file))}
    ours = {handler.path for _, handler in our_handlers(config_file, before)}
    for handler in handlers(before, events_path(config_file)):
        if handler.path not in ours and now.get(handler.path) != handler.value:
            loss = "which voids any approval of it"
            if "trusted_hash" in record_of(config_file, handler, settings):
                loss = "so its approval is lost"
            command = handler.value.get("command")
            message = (
                f"the {handler.event} hook `{command}` shifts up in {config_file.name}, {loss}"
            )
            yield Finding(config_file.adapter.name, "note", message, f"{REVIEW} again")


def record_of(
    config_file: ConfigFile, handler: Handler, settings: dict[str, Any]
) -> dict[str, Any]:
    """What the user's settings say of a handler: its approval, and whether it is on."""
    position = f"{snake_case(handler.event)}:{handler.group_path[-1]}:{handler.path[-1]}"
    read = config_file.path_read
    for path in (read, Path(os.path.realpath(read.parent), read.name), os.path.realpath(read)):
        record = value_at(settings, ("hooks", "state", f"{path}:{position}"))
        if isinstance(record, dict):
            return record
    return {}


def _is_trusted(project: Path, settings: dict[str, Any]) -> bool:
    """Codex asks about the folder itself or about its repository's top."""
    upwards = (project, *project.parents)
    top = next((folder for folder in upwards if os.path.exists(folder / ".git")), project)
    projects = table_at(settings, "projects")
    # As paths, since on Windows Codex writes these keys in lower case.
    keys = [key for key in projects if Path(key) in (project, top)]
    return any(value_at(projects, (key, "trust_level")) == "trusted" for key in keys)


def _settings(path: Path, config_file: ConfigFile) -> dict[str, Any]:
    return parse_toml(read_bytes(path) or b"", config_file.machine.show(path))

"""Codex runs a hook only once the user has approved it. HubBound reads approvals, never writes."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import parse_toml, read_bytes, sha256
from hubbound.provider.catalog import user_folder
from hubbound.provider.quirk import Quirk
from hubbound.provider.site import Finding, Handler, Site, handlers, our_handlers

REVIEW = "approve it in Codex with /hooks"


class Codex(Quirk):
    """See the module's description."""

    def findings(self, site: Site, before: Document, after: Document) -> Iterator[Finding]:
        name, ours = site.adapter.name, our_handlers(site, after)
        file = user_folder(site.adapter, site.machine) / "config.toml"
        try:
            settings = _settings(file, site)
            nearby = _settings(site.path.with_name("config.toml"), site)
        except HubBoundError as error:
            if ours:
                yield Finding(name, "fault", error.message.rstrip("."), error.hint)
            return
        yield from _shifted(site, before, after, settings)
        if not ours:
            return
        if any(_get(layer, "features", "hooks") is False for layer in (settings, nearby)):
            message = "hooks are switched off under [features] in Codex's config.toml"
            yield Finding(name, "fault", message, "remove `hooks = false` there")
        for trigger, handler in ours:
            record = _record(site, handler, settings)
            if record.get("enabled") is False:
                fix = "switch it on in Codex with /hooks"
                yield Finding(name, "fault", "it is switched off in Codex", fix, trigger)
            elif record.get("trusted_hash") != approval_hash(handler):
                yield Finding(name, "waiting", "Codex has not approved it", REVIEW, trigger)
        if site.scope != "user" and not _is_trusted(site.path.parent.parent, settings):
            fix = "start Codex here and trust the folder"
            yield Finding(name, "waiting", "Codex does not trust this folder yet", fix)


def approval_hash(handler: Handler) -> str:
    """What Codex stores when the user approves one of our handlers."""
    given = handler.value
    hook = {
        "type": "command",
        "command": given.get("command"),
        "timeout": given.get("timeout", 600),
        "async": given.get("async", False),
    }
    if "statusMessage" in given:
        hook["statusMessage"] = given["statusMessage"]
    identity: dict[str, Any] = {"event_name": _snake(handler.event), "hooks": [hook]}
    if handler.group.get("matcher") is not None:
        identity["matcher"] = handler.group["matcher"]
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + sha256(text.encode("utf-8", "replace"))


def _shifted(
    site: Site, before: Document, after: Document, settings: dict[str, Any]
) -> Iterator[Finding]:
    """Approvals go by position, so removing our group voids those after it."""
    now = {handler.path: handler.value for handler in handlers(after, site.base)}
    ours = {handler.path for _, handler in our_handlers(site, before)}
    for handler in handlers(before, site.base):
        if handler.path not in ours and now.get(handler.path) != handler.value:
            approved = "trusted_hash" in _record(site, handler, settings)
            loss = "so its approval is lost" if approved else "which voids any approval of it"
            command = handler.value.get("command")
            message = f"the {handler.event} hook `{command}` shifts up in {site.name}, {loss}"
            yield Finding(site.adapter.name, "note", message, f"{REVIEW} again")


def _record(site: Site, handler: Handler, settings: dict[str, Any]) -> dict[str, Any]:
    position = f"{_snake(handler.event)}:{handler.group_path[-1]}:{handler.path[-1]}"
    for path in (site.path, site.path.parent.resolve() / site.path.name, site.path.resolve()):
        record = _get(settings, "hooks", "state", f"{path}:{position}")
        if isinstance(record, dict):
            return record
    return {}


def _is_trusted(project: Path, settings: dict[str, Any]) -> bool:
    """Codex asks about the folder itself or about its repository's top."""
    top = next((folder for folder in project.parents if os.path.exists(folder / ".git")), project)
    folders = [project] if os.path.exists(project / ".git") else [project, top]
    return any(_get(settings, "projects", str(f), "trust_level") == "trusted" for f in folders)


def _settings(path: Path, site: Site) -> dict[str, Any]:
    return parse_toml(read_bytes(path) or b"", site.machine.show(path))


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _snake(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()

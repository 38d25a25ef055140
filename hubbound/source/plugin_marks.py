"""Tell an agent's plugin from other folders, without loading what reads one."""

import os
import re
from pathlib import Path
from typing import Literal

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes

#: Each manifest, with the agent that reads it.
MANIFESTS = {
    ".claude-plugin/plugin.json": "claude",
    ".codex-plugin/plugin.json": "codex",
    ".github/plugin/plugin.json": "copilot",
    ".plugin/plugin.json": "copilot",
    ".cursor-plugin/plugin.json": "cursor",
    "gemini-extension.json": "gemini",
    "qwen-extension.json": "qwen",
    "plugin.json": "copilot",
}
USUAL_HOOKS = "hooks/hooks.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
EXPORTED_STORE = "hubbound"
EXPORT_RECORD = f"{EXPORTED_STORE}/export.json"


class ExportRecord(msgspec.Struct, frozen=True):
    """What `export` put into a folder."""

    format: Literal[1]
    artifacts: list[str]
    #: The SHA-256 of each file.
    files: dict[str, str]


def export_record(folder: Path) -> ExportRecord | None:
    """None if the folder is no export, or its record cannot be read."""
    try:
        data = read_bytes(folder / EXPORT_RECORD) or b""
        return msgspec.json.decode(data.decode("utf-8-sig"), type=ExportRecord)
    except (HubBoundError, OSError, ValueError, RecursionError):
        return None


def is_plugin(folder: Path) -> bool:
    """Claude Code takes a plugin without a manifest too."""
    if folder.name.startswith(".") and folder.name.endswith("plugin"):
        return False
    if folder.parts[-2:] == (".github", "plugin"):
        return False
    marks = list(MANIFESTS)
    if not folder.name.startswith("."):  # in an agent's own folder, that file is a config
        marks.append(USUAL_HOOKS)
    return any(os.path.isfile(folder / name) for name in marks)


def artifact_name(label: str) -> str:
    """The nearest name that an artifact may have."""
    return "-".join(re.findall(r"[a-z0-9]+", label.lower()))[:56].strip("-") or "hook"

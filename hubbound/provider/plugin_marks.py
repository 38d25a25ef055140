"""Tell an agent's plugin from other folders, without loading what reads one."""

import os
import re
from pathlib import Path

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
# This leaves room for the number that tells two namesakes apart.
_LONGEST_NAME = 56


def is_plugin(folder: Path) -> bool:
    """Whether a folder is a plugin. Claude Code takes one without a manifest too."""
    if _is_a_manifests_folder(folder):
        return False
    marks = list(MANIFESTS)
    if not folder.name.startswith("."):  # in an agent's own folder, that file is a config
        marks.append(USUAL_HOOKS)
    return any(os.path.isfile(folder / name) for name in marks)


def _is_a_manifests_folder(folder: Path) -> bool:
    """Whether a folder is like `.claude-plugin`, which lies inside a plugin."""
    if folder.name.startswith("."):
        return folder.name.endswith("plugin")
    return folder.name == "plugin" and folder.parent.name == ".github"


def artifact_name(label: str) -> str:
    """The nearest name that an artifact may have."""
    name = "-".join(re.findall(r"[a-z0-9]+", label.lower()))
    return name[:_LONGEST_NAME].strip("-") or "hook"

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

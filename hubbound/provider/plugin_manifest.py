"""Read what an agent's plugin says about itself."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.paths import is_inside
from hubbound.files.text import decode, read_bytes
from hubbound.files.values import as_list
from hubbound.provider.plugin_marks import MANIFESTS, USUAL_HOOKS

_MORE_HOOKS = {"copilot": ("hooks.json", "com.github.copilot/hooks/hooks.json")}
# Each part's key in a manifest, and its usual places.
_PARTS = {
    "commands": ("commands", "commands"),
    "agents": ("agents", "agents"),
    "skills": ("skills", "skills", "SKILL.md"),
    "rules": ("rules", "rules"),
    "MCP servers": ("mcpServers", ".mcp.json", "mcp.json"),
    "LSP servers": ("lspServers", ".lsp.json"),
    "output styles": ("outputStyles", "output-styles"),
    "workflows": ("workflows", "workflows"),
    "monitors": ("monitors", "monitors"),
    "themes": ("themes", "themes"),
    "settings": ("settings", "settings.json"),
    "programs for the agent's PATH": ("bin", "bin"),
}
_NUMBER = r"0|[1-9]\d{0,8}"
_VERSION = rf"v?({_NUMBER})(?:\.({_NUMBER}))?(?:\.({_NUMBER}))?\b"


class Plugin(NamedTuple):
    """A plugin's folder, the agent whose manifest was read, and that manifest's values."""

    root: Path
    provider: str
    values: dict[str, Any]
    #: What it is called if its manifest does not say.
    label: str

    @property
    def name(self) -> str:
        """Its own name, which an artifact's rules may not allow."""
        return self._text("name") or self.label

    @property
    def description(self) -> str:
        """Its description, or nothing."""
        return self._text("description")

    @property
    def version(self) -> str:
        """The three numbers that its version starts with."""
        numbers = re.match(_VERSION, self._text("version"))
        return ".".join(numbers.groups(default="0")) if numbers else "0.1.0"

    def _text(self, key: str) -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) else ""

    def hook_sources(self) -> list[Path | dict[str, Any]]:
        """The files that hold its hooks, and the hooks that are in the manifest itself."""
        named = self.values.get("hooks") or []
        sources: list[Path | dict[str, Any]] = []
        if self.provider == "claude" or not named:
            usual = [*_MORE_HOOKS.get(self.provider, ()), USUAL_HOOKS]
            present = [self._inside(name) for name in usual if (self.root / name).is_file()]
            if present:
                sources.append(present[0])
        for item in as_list(named):
            if isinstance(item, str):
                item = self._inside(item)
            if isinstance(item, Path | dict) and item not in sources:
                sources.append(item)
        return sources

    def _inside(self, name: str) -> Path:
        path = Path(os.path.normpath(self.root / name))
        hint = "correct its manifest, or tell its author."
        if "\0" in name or not os.path.isfile(path):
            raise HubBoundError(f"the plugin {self.name} names {name}, which is missing.", hint)
        if not is_inside(path, [self.root]):
            raise HubBoundError(f"the plugin {self.name} names {name}, which is outside it.", hint)
        return path

    def paths_of(self, key: str) -> list[Path]:
        """The files and folders inside it that a key of its manifest names."""
        names = as_list(self.values.get(key))
        paths = [self.root / name for name in names if isinstance(name, str)]
        present = [Path(os.path.normpath(path)) for path in paths if os.path.exists(path)]
        return [path for path in present if is_inside(path, [self.root])]

    def other_parts(self) -> list[str]:
        """What it has besides hooks, in words."""
        parts = [
            title
            for title, (key, *places) in _PARTS.items()
            if self.values.get(key) or any(os.path.exists(self.root / place) for place in places)
        ]
        # Claude Code loads no rules from a plugin.
        return [title for title in parts if (title, self.provider) != ("rules", "claude")]


def read_plugin(root: Path, provider: str = "", label: str = "") -> Plugin:
    """A plugin, read by the manifest of `provider` if it has one, or else by its first."""
    label = label or root.name
    present = [name for name in MANIFESTS if (root / name).is_file()]
    if not present:
        return Plugin(root, "claude", {}, label)
    preferred = [name for name in present if MANIFESTS[name] == provider]
    name, *_ = preferred or present
    shown = f"{label}/{name}"
    if not is_inside(root / name, [root]):
        raise HubBoundError(f"{shown} links out of the plugin.", "replace it with the file itself.")
    values = Document(decode(read_bytes(root / name) or b"", shown), shown).value
    if not isinstance(values, dict):
        raise HubBoundError(f"{shown} must hold one object.", "correct it, or tell its author.")
    return Plugin(root, MANIFESTS[name], values, label)

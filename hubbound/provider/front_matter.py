"""Find the hooks in the front matter of skills, commands and subagents."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hubbound.files.text import read_bytes
from hubbound.provider.plugin_manifest import Plugin

SKILL = "SKILL.md"
# The files of each kind, below the folder of that name.
_GLOBS = {
    "skills": (SKILL, f"*/{SKILL}", f"*/*/{SKILL}"),
    "commands": ("**/*.md",),
    "agents": ("**/*.md",),
}
_FRONT_MATTER = r"(?ms)\A\s*+---[ \t]*+\n(.*?)^---"
_HOOKS = r"""(?m)^["']?hooks["']?[ \t]*+:.*(?:\n(?:[ \t#}-].*|$)|(?!))*+"""


def parts_in(folder: Path) -> Iterator[Path]:
    """The skills, commands and subagents in an agent's folder or a plugin's."""
    for kind in _GLOBS:
        yield from _files_at(folder / kind, kind)


def parts_of(plugin: Plugin) -> Iterator[Path]:
    """A plugin's skills, commands and subagents, in the usual places and where it says."""
    yield from _files_at(plugin.root / SKILL, "skills")
    yield from parts_in(plugin.root)
    for kind in _GLOBS:
        for path in plugin.paths_of(kind):
            yield from _files_at(path, kind)


def _files_at(path: Path, kind: str) -> list[Path]:
    found = [file for pattern in _GLOBS[kind] for file in sorted(path.glob(pattern))]
    return list(filter(os.path.isfile, [path, *found]))


def hooks_block(path: Path) -> str:
    """The YAML of the key `hooks` in a file's front matter, on the lines that it has there."""
    text = (read_bytes(path) or b"").decode("utf-8-sig", "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    front_matter = re.match(_FRONT_MATTER, text)
    # Agents take descriptions that are no valid YAML, so only this key is parsed.
    block = re.search(_HOOKS, front_matter[1]) if front_matter else None
    if front_matter is None or block is None:
        return ""
    return "\n" * text.count("\n", 0, front_matter.start(1) + block.start()) + block.group()


def events_in(path: Path) -> list[str]:
    """The events that have hooks in a file's front matter, or `hooks` if they cannot be told."""
    block = hooks_block(path)
    if not block:
        return []
    import yaml

    try:
        events = dict(yaml.load(block, yaml.BaseLoader))["hooks"]
    except (yaml.YAMLError, ValueError, RecursionError):
        return ["hooks"]
    if isinstance(events, dict):
        return [event for event, groups in events.items() if groups]
    return ["hooks"] if events and events not in ("null", "~") else []


def kind_of(path: Path) -> str:
    """Whether a file is a skill, a subagent or a command."""
    if path.name == SKILL:
        return "skill"
    kinds = (folder.name for folder in path.parents if folder.name in _GLOBS)
    return "subagent" if next(kinds, "") == "agents" else "command"


def reason_for(path: Path, name: str, plugin: Plugin | None) -> str:
    """Why the hooks of a file, which messages call `name`, are not imported."""
    kind = kind_of(path)
    place = f"it is in the front matter of the {kind} {name}"
    if plugin and plugin.provider == "claude" and kind == "subagent":
        return f"{place}, and Claude Code ignores the hooks of a plugin's subagents"
    return f"{place}, and HubBound cannot keep a hook to one {kind}"

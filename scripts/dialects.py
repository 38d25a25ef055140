"""Write the adapters' names for their events and tools into the part for imported hooks."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from hubbound.artifact.vocabulary import Protocol
from hubbound.provider.adapter import Adapter
from hubbound.runtime.imported.claude import EVENTS, TOOLS
from scripts import REPO

_PROTOCOLS = [name for name in get_args(Protocol) if name != "hubbound"]
_CLAUDES_TOOLS = (*TOOLS.values(), "Edit", "Glob", "WebSearch")
_MODULE = '''\
"""Each agent's names, where they are not Claude Code's. `make generate` writes this file."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

NAMES: Json = {}
'''


def names_module(adapters: Mapping[str, Adapter]) -> dict[Path, str]:
    """The module's content, in the form that the formatter leaves as it is."""
    text = json.dumps({name: _names_of(adapters[name]) for name in _PROTOCOLS}, indent=4)
    lines = [line if line.endswith(("{", ",")) else f"{line}," for line in text.splitlines()]
    table = "\n".join(lines).removesuffix(",")
    return {REPO / "hubbound/runtime/imported/names.py": _MODULE.format(table)}


def _names_of(adapter: Adapter) -> dict[str, object]:
    events = {trigger: event.name for trigger, event in adapter.events.items()}
    tools: dict[str, str] = {}
    for name, tool in adapter.tools.items():
        claudes = tool.like or TOOLS.get(tool.kind, "")
        if claudes in _CLAUDES_TOOLS:
            tools.setdefault(claudes, name)
    server = "{server}" + adapter.mcp.separator if adapter.mcp.separator else ""
    return {
        "title": adapter.title,
        "events": {key: name for key, name in events.items() if name != EVENTS.get(key)},
        "tools": {claudes: name for claudes, name in tools.items() if name != claudes},
        "mcp": adapter.mcp.prefix + server + "{tool}",
    }

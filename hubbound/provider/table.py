"""The part of an adapter that the dispatcher reads, with every default filled in."""

from typing import Any

import msgspec

from hubbound.provider.adapter import Adapter

#: Seconds that the dispatcher keeps for itself inside the agent's time limit.
MARGIN = 3


def max_seconds(adapter: Adapter) -> int:
    """The longest that a hook may take in this provider, or 0 if there is no limit."""
    fixed = adapter.config.fixed_timeout
    return max(fixed - MARGIN, 1) if fixed else 0


def runtime_table(adapter: Adapter) -> dict[str, Any]:
    """The content of a store's `providers/NAME.json`."""
    events = {
        trigger: {"name": event.name, "can": event.can, "ignore": _whole(event.ignore)}
        for trigger, event in adapter.events.items()
    }
    return {
        "format": 1,
        "name": adapter.name,
        "title": adapter.title,
        "reply": adapter.reply,
        "max_seconds": max_seconds(adapter),
        "max_reply": adapter.max_reply,
        "echoes_stop": any(event.echoes_stop for event in adapter.events.values()),
        "borrowed": _whole(adapter.borrowed),
        "mcp": _whole(adapter.mcp),
        "payload": _whole(adapter.payload),
        "events": events,
        "tools": {name: _whole(tool) for name, tool in adapter.tools.items()},
    }


def _whole(value: Any) -> Any:
    return list(map(_whole, value)) if isinstance(value, list) else msgspec.structs.asdict(value)

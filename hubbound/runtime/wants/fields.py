"""Work out each field once for all the hooks of an event."""

from __future__ import annotations

from ..contract import STOP_TRIGGERS, TOOL_TRIGGERS
from ..parts import add

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

_known: Json = {}


def wanted_fields(hook: Json, event: Json, state: str, store: str) -> Json | None:
    """The fields that a hook wants, or None if the shell parser is missing or altered."""
    fields = {}
    if _known.get("event") is not event:  # `hubbound replay` gives one process many events
        _known.clear()
        _known["event"] = event
    if "commands" in hook["wants"] and event["trigger"] in TOOL_TRIGGERS:
        if not add(store, "shell"):
            return None
        from .commands import commands_of

        if "commands" not in _known:
            _known["commands"] = commands_of(event)
        fields["commands"] = _known["commands"]
    if "changed_paths" in hook["wants"] and event["trigger"] in STOP_TRIGGERS:
        from .changes import changed_paths

        if "changed_paths" not in _known:
            _known["changed_paths"] = changed_paths(event, state)
        fields["changed_paths"] = _known["changed_paths"]
    return fields

"""The registrations that a set of hooks needs in one provider."""

import math
import re
from collections.abc import Iterable

import msgspec

from hubbound.artifact.manifest import Hook
from hubbound.provider.adapter import Adapter
from hubbound.provider.command import Launcher
from hubbound.provider.table import MARGIN
from hubbound.runtime.event import TOOL_TRIGGERS

USUAL_TIMEOUT = 60


class Registration(msgspec.Struct, frozen=True):
    """HubBound's entry for one native event. `timeout` is in the provider's unit."""

    trigger: str
    event: str
    command: str
    matcher: str | None
    timeout: int


def wanted_registrations(
    adapter: Adapter, launcher: Launcher, hooks: Iterable[Hook]
) -> list[Registration]:
    """One registration for each native event that some hook needs."""
    by_trigger: dict[str, list[Hook]] = {}
    for hook in hooks:
        by_trigger.setdefault(hook.trigger, []).append(hook)
    return [
        Registration(
            trigger=trigger,
            event=event.name,
            command=launcher.command(trigger),
            matcher=_matcher(adapter, by_trigger[trigger]) if trigger in TOOL_TRIGGERS else None,
            timeout=_timeout(adapter, by_trigger[trigger]),
        )
        for trigger, event in adapter.events.items()
        if trigger in by_trigger
    ]


def _matcher(adapter: Adapter, hooks: list[Hook]) -> str | None:
    """The union of the hooks' tools, so that the dispatcher seldom starts for nothing."""
    if adapter.config.fixed_timeout or not all(hook.tools for hook in hooks):
        return None
    kinds = {tool.partition(":")[0] for hook in hooks for tool in hook.tools}
    names = [_escape(name) for name, tool in adapter.tools.items() if tool.kind in kinds]
    if "mcp" in kinds:
        prefix, separator = _escape(adapter.mcp.prefix), _escape(adapter.mcp.separator)
        names.append(f"{prefix}.*" if prefix else f".*{separator}.*")
    return f"^({'|'.join(names)})$" if names else None


def _escape(name: str) -> str:
    """Only what JavaScript, Go and Rust all take as an escape."""
    return re.sub(r"[\\.*+?()|\[\]{}^$]", r"\\\g<0>", name)


def _timeout(adapter: Adapter, hooks: list[Hook]) -> int:
    needed = [math.ceil(hook.timeout) + MARGIN for hook in hooks if not hook.background]
    seconds = adapter.config.fixed_timeout or max([USUAL_TIMEOUT, *needed])
    threshold = adapter.config.milliseconds_from
    return seconds * 1000 if threshold is not None and seconds >= threshold else seconds

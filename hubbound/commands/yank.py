"""`hubbound yank`: hide a published version."""

import msgspec

from hubbound.machine import Machine
from hubbound.registry.publishing import set_yanked
from hubbound.settings.file import team_settings
from hubbound.source.lookup import Lookup
from hubbound.source.yanking import name_and_version, registry_holding


class Yanked(msgspec.Struct, frozen=True):
    """A version that was hidden, or shown again."""

    name: str
    version: str
    registry: str
    yanked: bool
    reason: str = ""


def yank(
    name: str,
    version: str = "",
    *,
    registry: str = "",
    undo: bool = False,
    reason: str = "",
    machine: Machine | None = None,
) -> Yanked:
    """Hide a version from resolution; exact pins keep working. `name` may be `NAME==VERSION`."""
    name, version = name_and_version(name, version)
    edit = set_yanked(version, not undo, reason)
    machine = machine or Machine.current()
    lookup = Lookup(machine, None, team_settings(machine))
    known = registry_holding(lookup, name, registry)
    known.backend.change(name, edit)
    return Yanked(name, version, known.label, yanked=not undo, reason=reason)

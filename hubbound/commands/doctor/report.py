"""What the doctor reports."""

from typing import Literal

import msgspec

from hubbound.provider.adapter import Scope

Level = Literal["fault", "warning"]


class Diagnosis(msgspec.Struct, frozen=True):
    """One finding. A fault keeps a hook from running as installed; a warning may."""

    level: Level
    scope: str
    provider: str
    message: str
    fix: str
    #: It is about a trust or an approval that HubBound has no way to look up.
    unconfirmed: bool = False


class Probed(msgspec.Struct, frozen=True):
    """A registered command that was run end to end."""

    scope: Scope
    provider: str
    event: str
    ok: bool


class Fired(msgspec.Struct, frozen=True):
    """When an artifact's hooks last ran in each provider, in seconds since 1970."""

    scope: Scope
    name: str
    enabled: bool
    last_fired: dict[str, float | None]


class Report(msgspec.Struct):
    """What the doctor found. `ok` means no fault."""

    ok: bool = True
    findings: list[Diagnosis] = []
    probes: list[Probed] = []
    hooks: list[Fired] = []


def fault(message: str, fix: str, provider: str = "") -> Diagnosis:
    """A fault whose scope is yet to be filled in."""
    return Diagnosis("fault", "", provider, message, fix)


def warning(message: str, fix: str, provider: str = "") -> Diagnosis:
    """A warning whose scope is yet to be filled in."""
    return Diagnosis("warning", "", provider, message, fix)

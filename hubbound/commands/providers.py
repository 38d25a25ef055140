"""`hubbound providers`: what each agent can do."""

from collections.abc import Sequence

import msgspec

from hubbound.artifact.manifest import TRIGGERS, Hook
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Evidence, Scope
from hubbound.provider.catalog import choose, is_in_use, load_adapters
from hubbound.provider.events import Event
from hubbound.provider.status import why_skipped
from hubbound.store.store import Store


class ProviderInfo(msgspec.Struct, frozen=True):
    """What one provider can do, and how that is known."""

    name: str
    title: str
    detected: bool
    evidence: Evidence
    #: The config of each scope that it has.
    scopes: dict[Scope, str]
    events: dict[str, Event]
    #: Why each other trigger is skipped.
    skipped: dict[str, str]


def providers(names: Sequence[str] = (), *, machine: Machine | None = None) -> list[ProviderInfo]:
    """The named providers, or all."""
    machine = machine or Machine.current()
    return [_info(a, machine) for a in choose(load_adapters(machine), names or ["all"])]


def _info(adapter: Adapter, machine: Machine) -> ProviderInfo:
    configs = {scope: file.file for scope, file in adapter.scopes.items()}
    if "user" in configs:
        configs["user"] = machine.show(Store(machine, "user").config_file(adapter).path)
    if "system" in configs and adapter.system:
        configs["system"] = f"{adapter.system.folders.here}/{configs['system']}"
    some_scope: Scope = next(iter(configs), "project")
    reasons = {t: why_skipped(adapter, some_scope, Hook(t, "command", "")) for t in TRIGGERS}
    return ProviderInfo(
        name=adapter.name,
        title=adapter.title,
        detected=is_in_use(adapter, machine),
        evidence=adapter.evidence,
        scopes=configs,
        events={
            trigger: adapter.events[trigger] for trigger in TRIGGERS if trigger in adapter.events
        },
        skipped={trigger: reason for trigger, reason in reasons.items() if reason},
    )

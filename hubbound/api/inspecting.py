"""Look at what is installed, at an artifact, and at the providers. Switch hooks off and on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from hubbound.api.uninstalling import not_installed
from hubbound.artifact.manifest import TRIGGERS, Hook, Manifest
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.install.receipt import artifact_of
from hubbound.install.state import State
from hubbound.install.store import Store
from hubbound.install.switches import disabled_in, set_enabled
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Event, Evidence, Scope
from hubbound.provider.catalog import choose, is_in_use, load_adapters
from hubbound.provider.status import Status, status_of, why_skipped
from hubbound.registry.origin import Origin
from hubbound.registry.sources import Sources


class Listed(msgspec.Struct, frozen=True):
    """An installed artifact. If its receipt is damaged, `problem` says how."""

    name: str
    scope: Scope
    path: str
    enabled: bool
    version: str = ""
    description: str = ""
    triggers: list[str] = []
    providers: list[str] = []
    source: Origin | None = None
    constraint: str = ""
    problem: str = ""


class Shown(msgspec.Struct, frozen=True):
    """An artifact, and what it would do in each provider."""

    manifest: Manifest
    digest: str
    source: Origin
    signer: str
    #: Each file's SHA-256.
    files: dict[str, str]
    statuses: list[Status]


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


def list_installed(*, scope: Scope | None = None, machine: Machine | None = None) -> list[Listed]:
    """The artifacts in one scope, or in all that apply here."""
    rows = []
    for store in Store.every(machine or Machine.current(), scope):
        state, disabled = State(store), disabled_in(store)
        for name in sorted({*state.receipts, *state.damaged}):
            path = store.machine.show(store.path / "hooks" / name)
            row = Listed(
                name, store.scope, path, name not in disabled, problem=state.damaged.get(name, "")
            )
            if receipt := state.receipts.get(name):
                row = msgspec.structs.replace(
                    row,
                    version=receipt.version,
                    description=receipt.description,
                    triggers=list(dict.fromkeys(hook.trigger for hook in receipt.content)),
                    providers=receipt.providers,
                    source=receipt.source,
                    constraint=receipt.constraint,
                )
            rows.append(row)
    return rows


def show(
    source: str | Path,
    *,
    providers: Sequence[str] = (),
    scope: Scope = "project",
    registry: str = "",
    machine: Machine | None = None,
) -> Shown:
    """Describe a source, or an installed artifact that no source has, without installing."""
    machine = machine or Machine.current()
    adapters = choose(load_adapters(machine), providers or ["all"])
    try:
        found = Sources(machine, None).fetch(str(source), registry)
    except HubBoundError:
        holders = [s for s in map(State, Store.every(machine)) if str(source) in s.receipts]
        receipt = holders[0].receipts[str(source)] if holders and not registry else None
        if receipt is None or receipt.source.registry:
            raise
        manifest = artifact_of(receipt, {}).manifest
        shown = Shown(manifest, receipt.digest, receipt.source, receipt.signer, receipt.files, [])
    else:
        files = {path: sha256(data) for path, data in found.artifact.files.items()}
        shown = Shown(found.artifact.manifest, found.digest, found.origin, found.signer, files, [])
    statuses = [status_of(a, scope, hook) for a in adapters for hook in shown.manifest.hooks]
    return msgspec.structs.replace(shown, statuses=statuses)


def providers(names: Sequence[str] = (), *, machine: Machine | None = None) -> list[ProviderInfo]:
    """The named providers, or all."""
    machine = machine or Machine.current()
    return [_info(a, machine) for a in choose(load_adapters(machine), names or ["all"])]


def _info(adapter: Adapter, machine: Machine) -> ProviderInfo:
    some_scope: Scope = next(iter(adapter.scopes)) if adapter.scopes else "project"
    reasons = {t: why_skipped(adapter, some_scope, Hook(t, "command", "")) for t in TRIGGERS}
    return ProviderInfo(
        name=adapter.name,
        title=adapter.title,
        detected=is_in_use(adapter, machine),
        evidence=adapter.evidence,
        scopes={
            scope: machine.show(Store.of(machine, scope).site(adapter).path)
            if scope == "user"
            else file.file
            for scope, file in adapter.scopes.items()
        },
        events={
            trigger: adapter.events[trigger] for trigger in TRIGGERS if trigger in adapter.events
        },
        skipped={trigger: reason for trigger, reason in reasons.items() if reason},
    )


def disable(
    name: str, *, scope: Scope | None = None, machine: Machine | None = None
) -> list[Listed]:
    """Stop an artifact's hooks for this user. No committed file changes; upgrades keep it off."""
    return _switch(name, False, scope, machine or Machine.current())


def enable(
    name: str, *, scope: Scope | None = None, machine: Machine | None = None
) -> list[Listed]:
    """Undo `disable`."""
    return _switch(name, True, scope, machine or Machine.current())


def _switch(name: str, enabled: bool, scope: Scope | None, machine: Machine) -> list[Listed]:
    installed = list_installed(scope=scope, machine=machine)
    rows = [row for row in installed if row.name == name]
    if not rows:
        raise not_installed(name, Store.every(machine, scope), [row.name for row in installed])
    for row in rows:
        set_enabled(Store.of(machine, row.scope), name, enabled)
    return [msgspec.structs.replace(row, enabled=enabled) for row in rows]

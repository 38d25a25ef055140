"""Look at what is installed, at an artifact, and at the providers. Switch hooks off and on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.manifest import TRIGGERS, Hook, Manifest, Mode, Value
from hubbound.artifact.options import in_force
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.install.switching import switch
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Event, Evidence, Scope
from hubbound.provider.catalog import choose, is_in_use, load_adapters
from hubbound.provider.status import Status, status_of, why_skipped
from hubbound.registry.directory import Directory
from hubbound.registry.origin import Origin
from hubbound.settings.file import team_settings
from hubbound.source.fetch import Sources
from hubbound.store.disabled import disabled_in, disabled_until
from hubbound.store.receipt import manifest_of
from hubbound.store.snapshot import State, first_holder
from hubbound.store.store import Store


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
    mode: Mode = "enforce"
    #: The value in force of each option.
    options: dict[str, Value] = {}
    digest: str = ""
    #: When a `disable` ends by itself, in seconds since 1970.
    disabled_until: float = 0


class Shown(msgspec.Struct, frozen=True):
    """An artifact, and what it would do in each provider."""

    manifest: Manifest
    digest: str
    source: Origin
    signer: str
    #: Each file's SHA-256.
    files: dict[str, str]
    statuses: list[Status]
    #: For each of its environments, the packages that it asks for.
    packages: list[str] = []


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
        state = State(store)
        disabled = disabled_in(store)
        for name in sorted({*state.receipts, *state.damaged}):
            path = store.machine.show(store.path / "hooks" / name)
            problem = state.damaged.get(name, "")
            row = Listed(name, store.scope, path, name not in disabled, problem=problem)
            if name in disabled:
                row = msgspec.structs.replace(row, disabled_until=disabled_until(store, name))
            if receipt := state.receipts.get(name):
                row = msgspec.structs.replace(
                    row,
                    version=receipt.version,
                    description=receipt.description,
                    triggers=list(dict.fromkeys(hook.trigger for hook in receipt.content)),
                    providers=receipt.providers,
                    source=receipt.source,
                    constraint=receipt.constraint,
                    mode=receipt.mode,
                    options=in_force(receipt.options, receipt.values),
                    digest=receipt.digest,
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
    team = team_settings(machine) if registry else None
    try:
        found = Sources(machine, None, team).fetch(str(source), registry)
    except HubBoundError:
        holder = first_holder(str(source), machine)
        receipt = holder.receipts[str(source)] if holder else None
        if registry or receipt is None or Directory(machine).named(receipt.source.registry):
            raise
        environments = receipt.environments
        hooks = [
            msgspec.structs.replace(hook, on_error=hook.on_error or "allow")
            for hook in receipt.content
        ]
        manifest = manifest_of(receipt).with_hooks(hooks)
        shown = Shown(manifest, receipt.digest, receipt.source, receipt.signer, receipt.files, [])
    else:
        environments = declared_by(found.artifact).environments
        files = {path: sha256(data) for path, data in found.artifact.files.items()}
        shown = Shown(found.artifact.manifest, found.digest, found.origin, found.signer, files, [])
    statuses = [status_of(a, scope, hook) for a in adapters for hook in shown.manifest.hooks]
    hooks = [
        msgspec.structs.replace(hook, on_error=hook.on_error or hook.default_on_error)
        for hook in shown.manifest.hooks
    ]
    return msgspec.structs.replace(
        shown,
        manifest=shown.manifest.with_hooks(hooks),
        statuses=statuses,
        packages=list(map(str, environments)),
    )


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


def disable(
    name: str,
    *,
    scope: Scope | None = None,
    seconds: float | None = None,
    machine: Machine | None = None,
) -> list[Listed]:
    """Stop an artifact's hooks for this user, for good or for some `seconds`.

    No committed file changes, and upgrades keep it off.
    """
    stores = Store.every(machine or Machine.current(), scope)
    return _rows(switch(stores, name, False, seconds), name)


def enable(
    name: str, *, scope: Scope | None = None, machine: Machine | None = None
) -> list[Listed]:
    """Undo `disable`."""
    stores = Store.every(machine or Machine.current(), scope)
    return _rows(switch(stores, name, True, None), name)


def _rows(stores: list[Store], name: str) -> list[Listed]:
    listed = [list_installed(scope=store.scope, machine=store.machine) for store in stores]
    return [row for rows in listed for row in rows if row.name == name]

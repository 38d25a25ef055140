"""`hubbound show`: describe an artifact without installing it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.manifest import Manifest
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, load_adapters
from hubbound.provider.status import Status, status_of
from hubbound.registry.directory import Directory
from hubbound.registry.origin import Origin
from hubbound.settings.file import team_settings
from hubbound.source.fetch import Sources
from hubbound.store.receipt import manifest_of
from hubbound.store.snapshot import first_holder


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

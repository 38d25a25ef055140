"""`hubbound show`: describe an artifact without installing it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.manifest import Manifest
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, load_adapters
from hubbound.provider.status import Status, statuses_in
from hubbound.registry.directory import Directory
from hubbound.registry.origin import Origin
from hubbound.settings.file import team_settings
from hubbound.source.fetch import Sources
from hubbound.source.origin import Fetched
from hubbound.store.receipt import Receipt, manifest_of
from hubbound.store.rules import find_rule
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
    #: False if it has only rules, and none of them has a command.
    runs_anything: bool = True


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
    shown = _describe(str(source), registry, machine)
    hooks = shown.manifest.hooks
    statuses = [status for adapter in adapters for status in statuses_in(adapter, scope, hooks)]
    spelt_out = [replace(hook, on_error=hook.on_error or hook.default_on_error) for hook in hooks]
    return replace(
        shown,
        manifest=shown.manifest.with_hooks(spelt_out),
        statuses=statuses,
        runs_anything=any(not hook.rule or hook.rule.lines for hook in hooks),
    )


def _describe(source: str, registry: str, machine: Machine) -> Shown:
    """All about an artifact but its statuses."""
    if not registry and (rule := find_rule(source, machine)):
        return _of_fetched(rule)
    team = team_settings(machine) if registry else None
    try:
        found = Sources(machine, None, team).fetch(source, registry)
    except HubBoundError:
        holder = first_holder(source, machine)
        if registry or holder is None:
            raise
        receipt = holder.receipts[source]
        if Directory(machine).named(receipt.source.registry):
            raise
        return _of_installed(receipt)
    return _of_fetched(found)


def _of_fetched(found: Fetched) -> Shown:
    return Shown(
        manifest=found.artifact.manifest,
        digest=found.digest,
        source=found.origin,
        signer=found.signer,
        files={path: sha256(data) for path, data in found.artifact.files.items()},
        statuses=[],
        packages=list(map(str, declared_by(found.artifact).environments)),
    )


def _of_installed(receipt: Receipt) -> Shown:
    hooks = [replace(hook, on_error=hook.on_error or "allow") for hook in receipt.content]
    return Shown(
        manifest=manifest_of(receipt).with_hooks(hooks),
        digest=receipt.digest,
        source=receipt.source,
        signer=receipt.signer,
        files=receipt.files,
        statuses=[],
        packages=list(map(str, receipt.environments)),
    )

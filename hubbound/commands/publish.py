"""`hubbound validate`, `pack` and `publish`: each does what the one before it does, and more."""

from pathlib import Path

import msgspec

from hubbound.artifact.packing import Packed, pack_artifact, save
from hubbound.errors import Problem
from hubbound.machine import Machine
from hubbound.registry.directory import Directory
from hubbound.registry.publishing import publish_to
from hubbound.settings.file import team_settings
from hubbound.settings.model import DEFAULT


class Checked(msgspec.Struct, frozen=True):
    """An artifact that has no fatal problem, and where it went if it was packed or published."""

    name: str
    version: str
    digest: str
    files: list[str]
    warnings: list[Problem]
    path: str = ""
    registry: str = ""
    signer: str = ""
    #: False if exactly this was there already.
    changed: bool = False


def validate(path: str | Path = ".", *, machine: Machine | None = None) -> Checked:
    """Check a folder or a zip. The error lists every problem; secrets are only warnings here."""
    return _checked(pack_artifact(path, machine or Machine.current(), refuse_secrets=False))


def pack(
    path: str | Path = ".", *, output: str | Path = ".", machine: Machine | None = None
) -> Checked:
    """Write NAME-VERSION.zip into the `output` folder."""
    machine = machine or Machine.current()
    packed = pack_artifact(path, machine)
    target, changed = save(packed, machine.path(output))
    return msgspec.structs.replace(_checked(packed), path=str(target), changed=changed)


def publish(
    path: str | Path = ".",
    *,
    registry: str = DEFAULT,
    sign: str | Path | None = None,
    machine: Machine | None = None,
) -> Checked:
    """Publish a folder or a zip, signed with the SSH key `sign` if one is given."""
    machine = machine or Machine.current()
    packed = pack_artifact(path, machine)
    known = Directory(machine, team_settings(machine)).choose(registry, may_create=True)
    published = publish_to(known, packed, machine.path(sign) if sign else None)
    return msgspec.structs.replace(
        _checked(packed),
        registry=known.label,
        signer=published.signer,
        changed=published.changed,
        warnings=packed.warnings + published.warnings,
    )


def _checked(packed: Packed) -> Checked:
    manifest = packed.manifest
    return Checked(manifest.name, manifest.version, packed.digest, manifest.files, packed.warnings)

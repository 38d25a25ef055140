"""Check, pack, publish and yank artifacts."""

from pathlib import Path

import msgspec

from hubbound.artifact.archive import MAX_ARCHIVE, read_archive, write_archive
from hubbound.artifact.folder import read_folder
from hubbound.artifact.helpers import helper_problems
from hubbound.artifact.manifest import MANIFEST_NAMES
from hubbound.artifact.model import Artifact
from hubbound.artifact.secrets import secret_problems
from hubbound.errors import HubBoundError, Problem
from hubbound.files.shape import invalid
from hubbound.files.text import read_bytes, sha256
from hubbound.files.transaction import write_file
from hubbound.machine import Machine
from hubbound.registry import settings, signing
from hubbound.registry.directory import Directory
from hubbound.registry.publishing import add_release, set_yanked
from hubbound.registry.sources import Sources, parse_requirement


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


class Yanked(msgspec.Struct, frozen=True):
    """A version that was hidden, or shown again."""

    name: str
    version: str
    registry: str
    yanked: bool


def validate(path: str | Path = ".", *, machine: Machine | None = None) -> Checked:
    """Check a folder or a zip. The error lists every problem; secrets are only warnings here."""
    return _check(path, machine or Machine.current(), refuse_secrets=False)[0]


def pack(
    path: str | Path = ".", *, output: str | Path = ".", machine: Machine | None = None
) -> Checked:
    """Write NAME-VERSION.zip into the `output` folder."""
    machine = machine or Machine.current()
    checked, _, archive = _check(path, machine)
    target = machine.path(output) / f"{checked.name}-{checked.version}.zip"
    changed = read_bytes(target, MAX_ARCHIVE) != archive
    if changed:
        write_file(target, archive)
    return msgspec.structs.replace(checked, path=str(target), changed=changed)


def publish(
    path: str | Path = ".",
    *,
    registry: str = settings.DEFAULT,
    sign: str | Path | None = None,
    machine: Machine | None = None,
) -> Checked:
    """Publish a folder or a zip, signed with the SSH key `sign` if one is given."""
    machine = machine or Machine.current()
    checked, artifact, archive = _check(path, machine)
    known = Directory(machine).choose(registry, may_create=True)
    signatures = [signing.sign(archive, machine.path(sign))] if sign else []
    signer = "".join(signing.signers_of(archive, signatures, []) if signatures else [])
    edit = add_release(artifact.manifest, checked.digest, signatures)
    changed = known.backend.change(checked.name, edit, archive)
    warnings = list(checked.warnings)
    index = known.backend.index(checked.name) if known.signers else None
    release = index.release(checked.version) if index else None
    if release and not signing.signers_of(archive, release.signatures, known.signers):
        message = "it is not signed by one of this registry's signers, so it will not install"
        warnings.append(Problem(known.label, "", message, "publish again with --sign KEY.", False))
    return msgspec.structs.replace(
        checked, registry=known.label, signer=signer, changed=changed, warnings=warnings
    )


def _check(
    path: str | Path, machine: Machine, refuse_secrets: bool = True
) -> tuple[Checked, Artifact, bytes]:
    place = machine.path(path)
    if place.name in MANIFEST_NAMES:
        place, path = place.parent, Path(path).parent
    if place.is_file():
        artifact, folder = read_archive(read_bytes(place, MAX_ARCHIVE) or b"", str(path)), None
    else:
        artifact, folder = read_folder(place, str(path)), place
    secrets = [msgspec.structs.replace(p, fatal=refuse_secrets) for p in secret_problems(artifact)]
    problems = [*artifact.warnings, *helper_problems(artifact, folder), *secrets]
    manifest, archive = artifact.manifest, write_archive(artifact)
    if any(problem.fatal for problem in problems):
        raise invalid(manifest.name, problems)
    checked = Checked(manifest.name, manifest.version, sha256(archive), manifest.files, problems)
    return checked, artifact, archive


def yank(
    name: str,
    version: str = "",
    *,
    registry: str = "",
    undo: bool = False,
    machine: Machine | None = None,
) -> Yanked:
    """Hide a version from resolution; exact pins keep working. `name` may be `NAME==VERSION`."""
    names = Sources(machine or Machine.current(), None).names
    name, constraint = parse_requirement(name) or ("", "")
    version = version or constraint.removeprefix("==")
    if not name or not version[:1].isdigit():
        raise HubBoundError(
            "yank needs a name and one version.", "write `hubbound yank NAME 1.2.0`."
        )
    holders = [] if registry else names.holders(name)
    known = holders[0][0] if holders else names.directory.choose(registry or settings.DEFAULT)
    names.require_index(known, name)
    known.backend.change(name, set_yanked(version, not undo))
    return Yanked(name, version, known.label, not undo)

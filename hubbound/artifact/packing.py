"""Check an author's folder or zip, and make the archive that would be shared."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hubbound.artifact.archive import MAX_ARCHIVE, read_archive, write_archive
from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.folder import read_folder
from hubbound.artifact.helpers import helper_problems
from hubbound.artifact.manifest import MANIFEST_NAMES, Manifest
from hubbound.artifact.secrets import secret_problems
from hubbound.artifact.syntax import SyntaxCheck
from hubbound.errors import Problem
from hubbound.files.shape import invalid
from hubbound.files.text import read_bytes, sha256
from hubbound.files.transaction import write_file
from hubbound.machine import Machine


class Packed(NamedTuple):
    """An artifact that has no fatal problem, as an archive."""

    manifest: Manifest
    archive: bytes
    digest: str
    warnings: list[Problem]


def pack_artifact(path: str | Path, machine: Machine, refuse_secrets: bool = True) -> Packed:
    """Pack a folder, a zip, or the folder of a manifest. The error lists every problem."""
    place = machine.path(path)
    if place.name in MANIFEST_NAMES:
        place = place.parent
        path = Path(path).parent
    if place.is_file():
        artifact = read_archive(read_bytes(place, MAX_ARCHIVE) or b"", str(path))
        lacking = helper_problems(artifact, None)
    else:
        artifact = read_folder(place, str(path))
        lacking = helper_problems(artifact, place)
    secrets = [
        replace(problem, fatal=refuse_secrets)
        for problem in secret_problems(artifact, is_published=True)
    ]
    declared = declared_by(artifact)
    problems = [*artifact.warnings, *lacking, *declared.problems, *secrets]
    problems += SyntaxCheck(machine).problems(artifact, declared.environments)
    if any(problem.fatal for problem in problems):
        raise invalid(artifact.manifest.name, problems)
    archive = write_archive(artifact)
    return Packed(artifact.manifest, archive, sha256(archive), problems)


def save(packed: Packed, folder: Path) -> tuple[Path, bool]:
    """Write NAME-VERSION.zip into a folder. Return its path, and whether that changed it."""
    target = folder / f"{packed.manifest.name}-{packed.manifest.version}.zip"
    changed = read_bytes(target, MAX_ARCHIVE) != packed.archive
    if changed:
        write_file(target, packed.archive)
    return target, changed

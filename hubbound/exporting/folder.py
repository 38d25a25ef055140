"""Write a plugin's folder, over nothing but an earlier export."""

from collections.abc import Mapping
from pathlib import Path

from hubbound.artifact.model import is_program
from hubbound.artifact.own_output import EXPORT_RECORD, ExportRecord, export_record
from hubbound.errors import HubBoundError
from hubbound.files import transaction
from hubbound.files.paths import is_link, why_unsafe
from hubbound.files.text import indented_json, read_bytes, sha256
from hubbound.files.transaction import Step
from hubbound.machine import Machine

README = "README.md"


def steps_to(
    output: Path, files: Mapping[str, bytes], names: list[str], force: bool, machine: Machine
) -> list[Step]:
    """The steps that make a folder hold a plugin's files, and the record of its artifacts' names.

    Other files in the folder stay, and so does a README that its author wrote or edited.
    """
    earlier = export_record(output)
    steps = []
    for path, new in _wanted(files, names, earlier).items():
        target = output / path
        _refuse_links(output, target, machine)
        old = read_bytes(target)
        is_ours = old is None or _was_exported(path, old, earlier)
        if old == new or (path == README and not is_ours):
            continue
        if not is_ours and not force:
            message = f"{machine.show(target)} is not as an export left it."
            raise HubBoundError(message, "choose another --output, or add --force to replace it.")
        steps.append(Step(target, old, new, is_program(new or b"")))
    return steps


def _wanted(
    files: Mapping[str, bytes], names: list[str], earlier: ExportRecord | None
) -> dict[str, bytes | None]:
    """The content of each file, and None for those that only an earlier export had."""
    wanted: dict[str, bytes | None] = {}
    if earlier:
        wanted = {path: None for path in earlier.files if not why_unsafe(path)}
    wanted.update(files)
    hashes = {path: sha256(files[path]) for path in sorted(files)}
    wanted[EXPORT_RECORD] = indented_json(ExportRecord(1, names, hashes))
    return wanted


def _refuse_links(output: Path, target: Path, machine: Machine) -> None:
    way = [path for path in (target, *target.parents) if output in path.parents]
    if any(map(is_link, way)):
        raise HubBoundError(f"{machine.show(target)} is behind a link.", "remove the link.")


def _was_exported(path: str, data: bytes, earlier: ExportRecord | None) -> bool:
    if earlier is None:
        return False
    return path == EXPORT_RECORD or sha256(data) == earlier.files.get(path)


def write(output: Path, steps: list[Step]) -> None:
    """Take the steps, and remove the folders that the files of an earlier export leave empty."""
    transaction.apply([steps])
    for step in steps:
        if step.new is None:
            inner = [folder for folder in step.path.parents if output in folder.parents]
            transaction.remove_empty(inner)

"""Put a plugin together, and write it over nothing but an earlier export."""

from collections.abc import Mapping
from pathlib import Path

from hubbound.artifact.model import is_program
from hubbound.artifact.own_output import EXPORT_RECORD, ExportRecord, export_record
from hubbound.errors import HubBoundError
from hubbound.files.paths import is_link, why_unsafe
from hubbound.files.text import indented_json, read_bytes, sha256
from hubbound.files.transaction import Step, remove_empty
from hubbound.machine import Machine

_README = "README.md"


def _steps(
    output: Path, files: Mapping[str, bytes], names: list[str], force: bool, machine: Machine
) -> list[Step]:
    """Other files in the folder stay, and so does a README that its author wrote or edited."""
    old = export_record(output)
    written = old.files if old else {}
    record = ExportRecord(1, names, {path: sha256(files[path]) for path in sorted(files)})
    wanted: dict[str, bytes | None] = {path: None for path in written if not why_unsafe(path)}
    wanted |= {**files, EXPORT_RECORD: indented_json(record)}
    steps = []
    for path, new in wanted.items():
        target = output / path
        if any(is_link(output / part) for part in [Path(path), *Path(path).parents[:-1]]):
            raise HubBoundError(f"{machine.show(target)} is behind a link.", "remove the link.")
        actual = read_bytes(target)
        is_ours = actual is None or sha256(actual) == written.get(path)
        if path == EXPORT_RECORD and old:
            is_ours = True
        if actual == new or (path == _README and not is_ours):
            continue
        if not is_ours and not force:
            message = f"{machine.show(target)} is not as an export left it."
            raise HubBoundError(message, "choose another --output, or add --force to replace it.")
        steps.append(Step(target, actual, new, is_program(new or b"")))
    return steps


def _prune(output: Path, steps: list[Step]) -> None:
    """Remove the folders that the files of an earlier export have left empty."""
    for step in steps:
        if step.new is None:
            remove_empty(folder for folder in step.path.parents if output in folder.parents)

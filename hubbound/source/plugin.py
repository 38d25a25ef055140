"""An agent's plugin as a source: its hooks are imported each time that it is read."""

from pathlib import Path

from hubbound.artifact.archive import write_archive
from hubbound.artifact.model import build
from hubbound.artifact.own_output import export_record
from hubbound.artifact.reading import read_manifest
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.importing.configs import Finder
from hubbound.importing.importer import Importer
from hubbound.machine import Machine
from hubbound.provider.catalog import load_adapters
from hubbound.provider.plugin_manifest import read_plugin
from hubbound.provider.plugin_marks import artifact_name
from hubbound.registry.origin import Origin
from hubbound.source.origin import Fetched


def fetch_plugin(folder: Path, label: str, origin: Origin, machine: Machine) -> Fetched:
    """The artifact that `import` would make of a plugin. Messages call the folder `label`."""
    name = label if origin.kind == "git" else folder.resolve().name
    finder = Finder(load_adapters(machine), "", machine, within=folder, label=name)
    importer = Importer(finder.of_plugin(folder), finder.show)
    skipped = [f"skipped its handler on {each.event}: {each.reason}" for each in importer.skipped]
    if not importer.drafts:
        raise _nothing_to_install(folder, label, skipped)
    (draft,) = importer.drafts
    files = draft.files()
    values = read_manifest(files.pop("hubbound.json"), label)
    artifact = build(values, files, label)
    warnings = skipped + draft.caveats_without_skips
    digest = sha256(write_archive(artifact))
    return Fetched(artifact, digest, origin, warnings=warnings, is_partial=bool(skipped))


def about_plugin(folder: Path, label: str) -> tuple[str, str, str] | None:
    """The name, version and description of a plugin's artifact. None if it has no hooks."""
    plugin = read_plugin(folder, label=label)
    if not plugin.hook_sources():
        return None
    return artifact_name(plugin.name), plugin.version, plugin.description


def _nothing_to_install(folder: Path, label: str, skipped: list[str]) -> HubBoundError:
    if record := export_record(folder):
        message = f"{label} was exported from {', '.join(record.artifacts)}."
        return HubBoundError(message, "install those, or use your agent's own plugin command.")
    if skipped:
        message = f"no hook of the plugin {label} can be installed: {'; '.join(skipped)}."
        return HubBoundError(message, "install it with its agent's own plugin command.")
    hint = "install it with its agent's own plugin command."
    return HubBoundError(f"the plugin {label} has no hooks that HubBound can install.", hint)

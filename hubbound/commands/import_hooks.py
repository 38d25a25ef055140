"""`hubbound import`: make artifacts from an agent's config or plugin."""

import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.commands.new_folders import Created, create_folders
from hubbound.errors import HubBoundError
from hubbound.importing.configs import Finder
from hubbound.importing.importer import Importer, SkippedHandler
from hubbound.machine import Machine
from hubbound.provider.catalog import choose, load_adapters
from hubbound.registry.locations import as_path, is_git
from hubbound.registry.urls import without_credentials


class Imported(msgspec.Struct, frozen=True):
    """The artifacts made from some configs, and their handlers that could not become hooks."""

    #: The agent that they were written for. Several are joined by commas.
    provider: str
    artifacts: list[Created]
    skipped: list[SkippedHandler]


def import_hooks(
    file: str | Path,
    *,
    output: str | Path = ".",
    provider: str = "",
    machine: Machine | None = None,
) -> Imported:
    """Make artifacts in `output` from a config, a plugin, a folder of them, or a git URL."""
    machine = machine or Machine.current()
    adapters = load_adapters(machine)
    if provider:
        provider = choose(adapters, [provider])[0].name
    source = str(file)
    path = machine.path(as_path(source))
    finder = Finder(adapters, provider, machine)
    if is_git(source) and not os.path.isfile(path) and not os.path.isdir(path / ".git"):
        from hubbound.registry.checkout import parse_git
        from hubbound.source.remote import checked_out, repository_name

        # Its files stay only for as long as this variable holds it.
        checkout = checked_out(parse_git(source, machine), machine)
        path = checkout.folder
        label = repository_name(checkout.shown)
        finder = Finder(adapters, provider, machine, within=checkout.root, label=label)
    return _import(finder, path, source, machine.path(output), machine)


def _import(finder: Finder, path: Path, source: str, output: Path, machine: Machine) -> Imported:
    """Make one folder in `output` for each artifact at the path where a source is."""
    configs = finder.configs_at(path)
    importer = Importer(configs, finder.show)
    if not importer.drafts and not importer.skipped:
        message = f"{without_credentials(source)} has no hooks to import."
        raise HubBoundError(message, "name a config that has some.")
    folders = {output / draft.name: draft.files() for draft in importer.drafts}
    artifacts = []
    for created, draft in zip(create_folders(folders, machine), importer.drafts, strict=True):
        is_whole = not draft.remarks.losses
        artifacts.append(
            replace(created, caveats=draft.caveats, whole=is_whole, sources=draft.sources)
        )
    agents = dict.fromkeys(config.adapter.name for config in configs if config.has_handlers)
    return Imported(",".join(agents), artifacts, importer.skipped)

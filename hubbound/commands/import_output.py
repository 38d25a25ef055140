"""Write the artifacts that an import has drafted."""

import os
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.commands.new_folders import Created, create_folders
from hubbound.errors import HubBoundError
from hubbound.importing.configs import Finder
from hubbound.importing.importer import Importer, Left
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.registry.locations import as_path, is_git
from hubbound.registry.urls import without_credentials


class Imported(msgspec.Struct, frozen=True):
    """The artifacts made from some configs, and their handlers that could not become hooks."""

    #: The agent that they were written for. Several are joined by commas.
    provider: str
    artifacts: list[Created]
    skipped: list[Left]


def import_into(
    source: str, output: Path, adapters: Mapping[str, Adapter], provider: str, machine: Machine
) -> Imported:
    """Make one folder in `output` for each artifact in a file, a folder or a git repository."""
    path = machine.path(as_path(source))
    finder = Finder(adapters, provider, machine)
    if is_git(source) and not os.path.isfile(path) and not os.path.isdir(path / ".git"):
        from hubbound.registry.checkout import parse_git
        from hubbound.source.remote import checked_out, repository_name

        checkout = checked_out(parse_git(source, machine), machine)
        path = checkout.folder
        finder = Finder(adapters, provider, machine, checkout.root, repository_name(checkout.shown))
    configs = finder.configs_at(path)
    importer = Importer(configs, finder.show)
    if not importer.drafts and not importer.left:
        message = f"{without_credentials(source)} has no hooks to import."
        raise HubBoundError(message, "name a config that has some.")
    folders = {output / draft.name: draft.files() for draft in importer.drafts}
    created = [
        replace(
            made, caveats=draft.caveats, whole=not draft.remarks.losses, sources=list(draft.sources)
        )
        for made, draft in zip(create_folders(folders, machine), importer.drafts, strict=True)
    ]
    agents = dict.fromkeys(config.adapter.name for config in configs if any(config.handlers()))
    return Imported(",".join(agents), created, importer.left)

"""Sources on this machine: a folder or a zip."""

import os
from pathlib import Path
from zipfile import is_zipfile

from hubbound.artifact.archive import MAX_ARCHIVE, read_archive
from hubbound.artifact.folder import manifest_in, read_folder
from hubbound.artifact.manifest import MANIFEST_NAMES
from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes
from hubbound.machine import Machine
from hubbound.provider.plugin_marks import MARKETPLACE, is_plugin
from hubbound.registry.locations import way_to
from hubbound.registry.origin import Origin
from hubbound.source.origin import Fetched, fetched, portable


def fetch_local(path: Path, label: str, base: Path | None, machine: Machine) -> Fetched:
    """The artifact at a path. Messages call it `label`."""
    if path.name in MANIFEST_NAMES:
        path = path.parent
        label = os.path.dirname(label) or "."
    elif path.parts[-2:] == (".claude-plugin", "plugin.json"):
        path = path.parent.parent
        label = os.path.dirname(os.path.dirname(label)) or "."
    location = portable(str(path), base)
    if os.path.isdir(path):
        if manifest_in(path) is None:
            _refuse_collection(path, label, machine)
        return fetch_folder(path, label, Origin("folder", location), machine)
    data = read_bytes(path, MAX_ARCHIVE)
    if data is None:
        hint = "name a folder, a zip, a URL or an artifact."
        raise HubBoundError(f"{label} does not exist.", hint)
    if not data.startswith(b"PK") and path.suffix != ".zip" and not is_zipfile(path):
        hint = (
            "make one of an agent's config with `hubbound import`, or start with `hubbound init`."
        )
        raise HubBoundError(f"{label} is no artifact.", hint)
    return fetched(read_archive(data, label), Origin("zip", location))


def _refuse_collection(folder: Path, label: str, machine: Machine) -> None:
    from hubbound.source.contents import offers_hooks, refuse_collection

    def address_of(inner: Path) -> str:
        way = way_to(str(inner), machine.cwd.resolve())
        return way if way.startswith(("/", "../")) else f"./{way}"

    if not offers_hooks(folder):
        subject = "this folder" if label == "." else label
        refuse_collection(f"{subject} is no artifact, but", folder, folder.name, address_of)


def is_source(folder: Path) -> bool:
    """Whether a folder holds an artifact or a plugin."""
    return manifest_in(folder) is not None or is_plugin(folder)


def fetch_folder(folder: Path, label: str, origin: Origin, machine: Machine) -> Fetched:
    """The artifact in a folder, or else the hooks of the plugin in it."""
    if manifest_in(folder) is None and (is_plugin(folder) or (folder / MARKETPLACE).is_file()):
        from hubbound.source.plugin import fetch_plugin

        return fetch_plugin(folder, label, origin, machine)
    return fetched(read_folder(folder, label), origin, folder)

"""Find the files that an agent takes hooks from."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import replace

from hubbound.commands.scan.entry import Source
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Loaded
from hubbound.provider.catalog import is_in_use, system_folder, user_folder
from hubbound.provider.front_matter import parts_in, parts_of
from hubbound.provider.plugin_manifest import Plugin, read_plugin
from hubbound.provider.plugin_marks import MANIFESTS
from hubbound.provider.plugins import enabled_plugins
from hubbound.store.scopes import project_place

_SCOPES = ("project", "local", "user", "system")
_VARIABLE = r"\$\{(?P<name>\w+)(?::-(?P<default>[^}]*))?\}"


def places_of(
    adapter: Adapter, adapters: Mapping[str, Adapter], machine: Machine, is_named: bool
) -> Iterator[Source]:
    """Where an agent looks. It borrows another's files only if it is in use, or was asked for."""
    for loaded in sorted(_all_loaded(adapter), key=lambda each: _SCOPES.index(each.scope)):
        owner = adapters[loaded.of] if loaded.of else adapter
        if loaded.of and not (is_named or is_in_use(adapter, machine)):
            continue
        glob = _filled(loaded.glob, machine)
        for folder, project in _folders(adapter, loaded, glob, machine):
            inside = glob.removeprefix("~/").removeprefix(Path(glob).anchor)
            fixed, pattern = _split(folder, inside)
            yield Source(adapter, replace(loaded, glob=pattern), fixed, machine, project, owner)
    with suppress(OSError):  # a record may name a plugin that no folder can be called after
        yield from _enabled(adapter, machine)


def _enabled(adapter: Adapter, machine: Machine) -> Iterator[Source]:
    for enabled in enabled_plugins(adapter, machine):
        if root := next(filter(os.path.isdir, enabled.folders), None):
            loaded = Loaded("user", "", holds="plugin")
            plugin = Plugin(root, adapter.name, {}, enabled.name)
            yield Source(adapter, loaded, root, machine, machine.project, adapter, plugin)


def _all_loaded(adapter: Adapter) -> Iterator[Loaded]:
    """The files that HubBound writes, unless a glob has them, and all the others."""
    for scope, facts in adapter.scopes.items():
        globs = [each.glob for each in adapter.loads.files if each.scope == scope]
        globs = [re.sub(_VARIABLE, r"\g<default>", glob).replace("**/", "") for glob in globs]
        if not any(fnmatchcase(facts.file, glob) for glob in globs):
            yield Loaded(scope, facts.file)
    yield from adapter.loads.files


def _filled(glob: str, machine: Machine) -> str:
    """A glob with its variable's value. It is empty if that has none."""
    found = re.match(_VARIABLE, glob)
    if found is None:
        return glob
    given = machine.env.get(found["name"])
    start = machine.path(given).as_posix() if given else found["default"]
    return start + glob[found.end() :] if start else ""


def _folders(
    adapter: Adapter, loaded: Loaded, glob: str, machine: Machine
) -> list[tuple[Path, Path | None]]:
    """Each folder in which a glob starts, with the project that its hooks get."""
    folder: Path | None
    if not glob:
        return []
    if loaded.scope in ("project", "local"):
        return list(_in_project(adapter, loaded, machine))
    if glob.startswith("~/"):
        folder = machine.home
    elif anchor := Path(glob).anchor:
        is_fixed = anchor + glob.removeprefix(anchor).partition("/")[0] in loaded.glob
        folder = machine.system_path(anchor) if is_fixed else Path(anchor)
    elif loaded.scope == "user":
        folder = user_folder(adapter, machine)
    else:
        folder = system_folder(adapter, machine)
    return [(folder, machine.project)] if folder else []


def _in_project(adapter: Adapter, loaded: Loaded, machine: Machine) -> Iterator[tuple[Path, Path]]:
    """The project, and its subfolders down to the working one, in which an agent may start."""
    project = machine.project
    if project is None:
        return
    place = project_place(machine, project)
    facts = adapter.scopes.get(loaded.scope) or adapter.scopes.get("project")
    if facts and facts.git_top_only:
        top = place.git_top or project
        yield top, top
        return
    in_worktree = facts.in_worktree if facts and place.main else "own"
    if in_worktree != "main":
        yield project, project
    if place.main and in_worktree != "own":
        yield place.main, project
    cwd = Path(os.path.realpath(machine.cwd))
    for folder in reversed([cwd, *cwd.parents]):
        if project in folder.parents:
            yield folder, folder


def _split(folder: Path, glob: str) -> tuple[Path, str]:
    """The path before a glob's first wildcard, and the rest."""
    parts = glob.split("/")
    count = next((index for index, part in enumerate(parts) if "*" in part), len(parts))
    return folder.joinpath(*parts[:count]), "/".join(parts[count:])


def matches_of(place: Source) -> list[Source]:
    """Each file or folder that is at a place. Raises OSError if that cannot be seen."""
    try:
        os.stat(place.path)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return []
    if not place.loaded.glob:
        return [place]
    with suppress(NotADirectoryError):
        os.listdir(place.path)  # a glob would take a folder that it cannot read for an empty one
    paths = sorted(place.path.glob(place.loaded.glob))
    return [replace(place, path=path) for path in paths if not path.name.startswith(".")]


def files_of(source: Source) -> Iterator[Source]:
    """The files with hooks in a plugin or in a folder of skills, or else the source itself."""
    if source.loaded.holds == "plugin":
        yield from _in_plugin(source)
    elif source.loaded.holds == "skills":
        yield from (replace(source, path=path) for path in parts_in(source.path))
    else:
        yield source


def _in_plugin(source: Source) -> Iterator[Source]:
    root, adapter = source.path, source.adapter
    plugin = source.plugin or Plugin(root, adapter.name, {}, root.name)
    inner = replace(source, loaded=replace(source.loaded, holds="config"), plugin=plugin)
    if adapter.loads.plugin_files:
        paths = [root / name for name in adapter.loads.plugin_files]
        yield from [replace(inner, path=path) for path in paths if os.path.lexists(path)][:1]
        return
    plugin = read_plugin(root, adapter.name, plugin.label)
    inner = replace(inner, plugin=plugin)
    for hooks in plugin._replace(provider=adapter.name).hook_sources():
        if isinstance(hooks, Path):
            yield replace(inner, path=hooks)
        else:
            names = [name for name, agent in MANIFESTS.items() if agent == plugin.provider]
            manifest = next(filter(os.path.isfile, (root / name for name in names)))
            yield replace(inner, path=manifest, inline=hooks)
    if any(each.holds == "skills" for each in adapter.loads.files):
        skill = replace(inner, loaded=replace(source.loaded, holds="skills"))
        yield from (replace(skill, path=path) for path in dict.fromkeys(parts_of(plugin)))

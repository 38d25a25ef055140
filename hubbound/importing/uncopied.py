"""The files that a script may need and that were not copied with it."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from hubbound.files.paths import LITTER
from hubbound.importing.computed_names import (
    computes_names,
    folders_named,
    globs_in,
    loads_by_name,
    loads_modules,
    without_paths_into,
)
from hubbound.importing.script_text import OWN_PATH, lies_elsewhere, loaded_by, mentions
from hubbound.importing.scripts import files_of_plugin, script_paths

_NEVER_READ = re.compile(r"\.git.*|.*\.log|logs?|hubbound\.(?:json|toml)")
_NEVER_LOADED = re.compile(r"README.*|tests?|__tests__|node_modules|venv|\..*")
_PYTHON_MODULES = ("*.py", "*/__init__.py")
_NODE_MODULES = ("*.*[jt]s", "*.json", "*/index.js")
_APPENDS = r""">>|["']a[b+]?["']|append(?:File|_text)"""
_KNOWS_ITS_PLUGIN = rf"PLUGIN_ROOT|{OWN_PATH}"
_SHOWN = 3


def uncopied_beside_scripts(
    scripts: Mapping[Path, str], copied: Mapping[Path, bytes], project: Path | None
) -> Iterator[str]:
    """What some scripts, each given with its code, may miss in their new place, as remarks."""
    kept = {*copied, *(folder for path in copied for folder in path.parents)}
    for path, code in scripts.items():
        missing = []
        if re.search(OWN_PATH, code) or path.is_symlink():
            uncopied = [name for name in _names_beside(path) if path.parent / name not in kept]
            missing = [name for name in uncopied if _may_be_read(name, code)]
        named = [name for name in missing if mentions(code, name)]
        if named := [name for name in named if not lies_elsewhere(code, path.parent / name)]:
            yield f"{path.name} names what is not copied: {_listed(named)}"
        elif names := _computed(path, scripts, missing, kept):
            yield f"{path.name} computes names of files, and may need {_listed(names)}"
        if packages := _uncopied_packages(path, copied, project):
            yield f"{path.name} loads packages that are not copied: {_listed(packages)}"


def _computed(
    script: Path, scripts: Mapping[Path, str], missing: list[str], kept: set[Path]
) -> list[str]:
    """What is not copied, of the files that a script may find when it runs.

    `missing` are the names beside it, and `scripts` are all that its hook runs.
    """
    code = scripts[script]
    folders = tuple(name for name in folders_named(script, code) if script.parent / name in kept)
    rest = without_paths_into(code, folders)
    if missing and (re.search(OWN_PATH, rest) or script.is_symlink()) and computes_names(rest):
        return missing
    globs = {"*"} if computes_names(code) or loads_by_name(code) else globs_in(code)
    places = [(script.parent / name, glob) for name in folders for glob in globs]
    if loads_by_name(code, folders):
        modules = _PYTHON_MODULES if loads_modules(code) else _NODE_MODULES
        places += [(other.parent, glob) for other in scripts for glob in modules]
    found = {
        path
        for folder, glob in set(places)
        for path in folder.glob(re.sub(r"\*+", "*", glob))
        if path not in kept and not _NEVER_LOADED.fullmatch(path.name)
    }
    names = (Path(os.path.relpath(path, script.parent)).as_posix() for path in found)
    return sorted(name for name in names if _may_be_read(os.path.basename(name), code))


def left_in_place(line: str, copied: Collection[Path], plugin: Path | None) -> Iterator[str]:
    """A note on each script that a wrapper's line names outside the artifact."""
    for word in script_paths(line):
        is_moved = "$HUBBOUND_HOOK_DIR/" in word or (plugin and files_of_plugin(word, plugin))
        if is_moved or "/" not in word:
            continue
        name = word.rpartition("/")[2]
        if any(path.name == name for path in copied):
            yield f"its command still names {word}, and not its copy of {name}"
        else:
            yield f"{word} is not copied, and is used from where it is"


def uncopied_in_plugin(
    omitted: list[Path], root: Path, scripts: Mapping[Path, str], commands: list[str]
) -> Iterator[str]:
    """A remark on those of a plugin's omitted files and links that its hooks name."""
    texts = [(root, line) for line in commands]
    texts += [(path.parent, code) for path, code in scripts.items()]
    # Code that does not know where the plugin is means the project's file of that name.
    texts = [(folder, code) for folder, code in texts if re.search(_KNOWS_ITS_PLUGIN, code)]
    lost = [
        path.relative_to(root).as_posix()
        for path in omitted
        if any(_leads_to(path, code, (root, folder)) for folder, code in texts)
    ]
    if lost:
        yield f"its scripts name what is not copied: {_listed(lost)}"


def _leads_to(path: Path, code: str, starts: tuple[Path, ...]) -> bool:
    """Whether code has every name on the way from one of some folders to a file."""
    ways = [path.relative_to(start).parts for start in starts if start in path.parents]
    is_named = any(all(mentions(code, name) for name in reversed(way)) for way in ways)
    return is_named and _may_be_read(path.name, code)


def _names_beside(script: Path) -> list[str]:
    """What lies beside a script, and beside the file that it links to."""
    real = script.resolve()
    names = {*os.listdir(script.parent), *os.listdir(real.parent)}
    return sorted(names - {real.name})


def _listed(names: list[str]) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


def _may_be_read(name: str, code: str) -> bool:
    is_a_log = name.endswith(".jsonl") and re.search(_APPENDS, code)
    return not (is_a_log or name in LITTER or _NEVER_READ.fullmatch(name))


def _uncopied_packages(path: Path, copied: Mapping[Path, bytes], project: Path | None) -> list[str]:
    """The packages that a script loads and that its copy will not find.

    Node still finds those of the project's root from the project's store.
    """
    left = set()
    for package in {use.package for use in loaded_by(path, copied[path]) if use.package}:
        places = (folder / "node_modules" / package for folder in path.parents)
        place = next(filter(os.path.isdir, places), None)
        if place is None or (project and place.is_relative_to(project / "node_modules")):
            continue
        if not any(file.is_relative_to(place) for file in copied):
            left.add(package)
    return sorted(left)

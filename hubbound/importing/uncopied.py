"""The files that a script may need and that were not copied with it."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from hubbound.artifact.uses import uses
from hubbound.files.paths import LITTER
from hubbound.importing.collector import is_script
from hubbound.importing.script_text import OWN_PATH, code_of, computes_names, mentions

_NEVER_READ = re.compile(r"\.git.*|.*\.log|logs?|hubbound\.(?:json|toml)")
_APPENDS = r""">>|["']a[b+]?["']|append(?:File|_text)"""
_SHOWN = 3


def uncopied_beside_scripts(copied: Mapping[Path, bytes], project: Path | None) -> Iterator[str]:
    """What the scripts among `copied` may miss in their new place, each as a remark."""
    kept = {*copied, *(folder for path in copied for folder in path.parents)}
    for path, data in copied.items():
        if not is_script(path, data):
            continue
        code = code_of(data)
        if re.search(OWN_PATH, code) or path.is_symlink():
            uncopied = [name for name in _names_beside(path) if path.parent / name not in kept]
            missing = [name for name in uncopied if _may_be_read(name, code)]
            if named := [name for name in missing if mentions(code, name)]:
                yield f"{path.name} names what is not copied: {_listed(named)}"
            elif missing and computes_names(code):
                yield f"{path.name} computes names of files, and may need {_listed(missing)}"
        if packages := _uncopied_packages(path, data, copied, project):
            yield f"{path.name} loads packages that are not copied: {_listed(packages)}"


def uncopied_in_plugin(omitted: list[Path], root: Path, code: str) -> Iterator[str]:
    """A remark on those of a plugin's omitted files and links that `code` names."""
    lost = [
        path.relative_to(root).as_posix()
        for path in omitted
        if _may_be_read(path.name, code) and mentions(code, path.name)
    ]
    if lost:
        yield f"its scripts name what is not copied: {_listed(lost)}"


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


def _uncopied_packages(
    path: Path, data: bytes, copied: Collection[Path], project: Path | None
) -> list[str]:
    """The packages that a script loads and that its copy will not find.

    Node still finds those of the project's root from the project's store.
    """
    left = set()
    for package in {use.package for use in uses(str(path), data) if use.package}:
        places = (folder / "node_modules" / package for folder in path.parents)
        place = next(filter(os.path.isdir, places), None)
        if place is None or (project and place.is_relative_to(project / "node_modules")):
            continue
        if not any(file.is_relative_to(place) for file in copied):
            left.add(package)
    return sorted(left)

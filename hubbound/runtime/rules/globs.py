"""A rule's lists of globs, in which `!` excludes."""

from __future__ import annotations

from ..hooks.when import escaped, fits_a_path, matches
from ..paths import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json


def split(globs: list[str]) -> tuple[list[str], list[str]]:
    """The globs that select, and those that exclude. A list that only excludes selects the rest."""
    selecting = [glob for glob in globs if not glob.startswith("!")]
    return selecting or ["*"], [glob[1:] for glob in globs if glob.startswith("!")]


def fitting_paths(globs: list[str], paths: list[str], event: Json) -> list[str]:
    """Those of some absolute paths that fit."""
    project = event["project_dir"]
    selected, excluded = (fits_a_path(meanings(each, project), event) for each in split(globs))
    return [path for path in paths if selected(path) and not excluded(path)]


def meanings(globs: list[str], project: str) -> list[str]:
    """A glob may name a folder, and may start at the home folder or, with `/`, at the project."""
    found = []
    for glob in globs:
        found.append(glob)
        if glob.startswith(("/", "~/")):
            start = project if glob[0] == "/" else absolute("~", "/")
            found.append(escaped(start.rstrip("/"), "*?[") + glob.lstrip("~"))
    return found + [f"{glob}/*" for glob in found if not {"*", "?"} & {*glob.rpartition("/")[2]}]


def fits_name(globs: list[str], name: str) -> bool:
    """Whether a branch's name fits."""
    selected, excluded = (any(matches(glob, name) for glob in each) for each in split(globs))
    return selected and not excluded

"""The files and the folder that a call is about, as they are spelt."""

from __future__ import annotations

from ..paths import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PATH_KEYS = ("file_path", "path", "notebook_path", "dir_path", "paths")
_FILTER_KEYS = ("glob", "include", "include_pattern", "glob_pattern")
FOLDER_KEYS = ("cwd", "workdir", "dir_path", "directory", "working_directory", "working_dir")


def texts_in(value: object) -> list[str]:
    """A text, or those in a list, without the empty ones."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str) and item]


def named_paths(arguments: dict[str, Any]) -> list[str]:
    """The paths in a call's neutral fields."""
    return [path for key in _PATH_KEYS for path in texts_in(arguments.get(key))]


def shell_folder(arguments: dict[str, Any], cwd: str) -> str:
    """The folder that a shell call runs in."""
    for key in FOLDER_KEYS:
        for folder in texts_in(arguments.get(key)):
            return absolute(folder, cwd)
    return cwd


def search_filters(arguments: dict[str, Any]) -> list[str]:
    """Each file filter of a search, below its folder. The arguments gain the neutral `glob`."""
    given = [text for key in _FILTER_KEYS for text in texts_in(arguments.get(key))]
    if not given:
        return []
    arguments.setdefault("glob", ",".join(given))
    from .filters import filtered_paths

    return filtered_paths(given, named_paths(arguments) or ["."])

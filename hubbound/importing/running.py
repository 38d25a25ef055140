"""Tell the scripts that a hook may run from those that only came along in a folder."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from hubbound.importing.collector import is_script
from hubbound.importing.computed_names import computes_names, loads_by_name
from hubbound.importing.script_text import code_of

# These run when their folder is loaded.
_OF_THEIR_FOLDER = ("__init__", "__main__", "index")
_LISTS_FILES = r"/\*\.\w|glob\(|iter_modules|(?:listdir|scandir|readdir\w*)\([^\n]{0,80}(?i:root)"


def code_that_runs(
    scripts: list[Path], named: list[Path], files: Mapping[Path, bytes]
) -> dict[Path, str]:
    """The code of a command's scripts and of what it names, and of what those lead to."""
    waiting = {
        path: code_of(path, data)
        for path, data in files.items()
        if is_script(path, data, is_run=path in scripts)
    }
    order = list(waiting)
    running = {path: waiting.pop(path) for path in [*scripts, *named] if path in waiting}
    words = set(re.findall(r"[\w-]+", " ".join(path.name for path in named)))
    above = {folder for path in running for folder in path.parents}
    places = {place for path in files for place in (path, *path.parents)} - above
    new = list(running.values())
    while True:
        code = "\n".join(new)
        words.update(re.findall(r"[\w-]+", code))
        computes = any(map(computes_names, new)) or any(map(loads_by_name, new))
        takes_any = computes or re.search(_LISTS_FILES, code)
        found = list(waiting) if takes_any else _led_to(list(waiting), words, places)
        if not found:
            return {path: running[path] for path in order if path in running}
        new = [waiting[path] for path in found]
        running |= {path: waiting.pop(path) for path in found}


def _led_to(paths: list[Path], words: set[str], places: set[Path]) -> list[Path]:
    """The scripts that some words name, or whose folder they name without picking from it."""

    def is_named(path: Path) -> bool:
        stem = os.path.splitext(path.name)[0]
        return words.issuperset(re.findall(r"[\w-]+", stem))

    named = set(filter(is_named, places))
    picked_from = {place.parent for place in named if place.stem not in _OF_THEIR_FOLDER}
    whole = named - picked_from
    return [
        path
        for path in paths
        if path in named
        or (path.stem in _OF_THEIR_FOLDER and path.parent in named)
        or not whole.isdisjoint(path.parents)
    ]

"""The files that protect-paths keeps agents from changing, as the adapters name them."""

import json
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from hubbound.provider.adapter import Adapter

# These hold much more than one agent's files.
_SHARED_FOLDERS = {".", ".config", ".github", "Documents", "AppData", "AppData/Roaming"}


def hook_files_json(adapters: Iterable[Adapter]) -> str:
    """Globs in lower case: those that may end any path, and those under a variable's folder."""
    anywhere: set[str] = set()
    moved: dict[str, set[str]] = {}
    for adapter in adapters:
        home = adapter.home
        for glob in _globs(adapter):
            anywhere.update(_with_folders(glob.replace("~", home.default, 1)))
            if adapter.windows and adapter.windows.app_data and glob.startswith("~"):
                roaming = f"AppData/Roaming/{adapter.windows.app_data}"
                anywhere.update(_with_folders(glob.replace("~", roaming, 1)))
            if home.variable and glob.startswith("~"):
                under = glob.replace("~", home.inside, 1).lstrip("/")
                moved.setdefault(home.variable, set()).update(_with_folders(under))
    table = {
        "format": 1,
        "anywhere": sorted(anywhere),
        "moved": {variable: sorted(globs) for variable, globs in sorted(moved.items())},
    }
    return json.dumps(table, indent=2) + "\n"


def _globs(adapter: Adapter) -> Iterator[str]:
    """From the project, or with ~/ from the agent's user folder."""
    yield from adapter.hook_files
    for switch in adapter.off_switches:
        if switch.file and switch.scope != "system":
            yield f"~/{switch.file}" if switch.scope == "user" else switch.file
    for scope, facts in adapter.scopes.items():
        if scope == "system":  # no agent can write there
            continue
        file = PurePosixPath("~" if scope == "user" else "", facts.file)
        yield str(file)
        if facts.format == "scripts":
            yield f"{file}/*"
        if facts.format == "plugin":
            yield str(file.with_suffix(".js"))


def _with_folders(glob: str) -> Iterator[str]:
    yield glob.lower()
    for folder in map(str, PurePosixPath(glob).parents):
        if folder not in _SHARED_FOLDERS and "*" not in folder:
            yield folder.lower()

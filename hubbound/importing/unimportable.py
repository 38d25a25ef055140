"""Recognise the configs of the agents whose hooks cannot be imported."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from glob import escape
from pathlib import Path

from hubbound.files.text import read_bytes
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder

# Where people keep hooks, besides the places that the adapter names.
_MORE_FILES = {"kiro": (".kiro/hooks/*.kiro.hook", ".kiro/agents/*.json", "~/agents/*.json")}
_DATA_ENDINGS = (".json", ".jsonc", ".toml", ".yaml")
_KEY_OF_HOOKS = r"""(?m)(?:^|[\[{,])[ \t"']{0,80}+(?:hooks|plugins?|extensions|packages)\b"""
_KEY_OF_A_HANDLER = r"""\b(?:command|prompt)["']?[ \t]*+[:=]"""


class Unimportable:
    """The places where the other agents keep their hooks."""

    def __init__(self, adapters: Mapping[str, Adapter], machine: Machine) -> None:
        #: Each glob is absolute, or starts in a project.
        self._globs = {
            glob: adapter
            for adapter in adapters.values()
            if not adapter.is_importable
            for glob in _globs_of(adapter, user_folder(adapter, machine))
        }
        self._home = machine.home

    def owner_of(self, path: Path) -> Adapter | None:
        """The agent that reads hooks from a path, if it is one of these."""
        for glob, adapter in self._globs.items():
            if path.match(glob) or (glob.endswith("/*") and path.match(f"{glob}/*")):
                return adapter
        return None

    def configs_in(
        self, folder: Path, may_read: Callable[[Path], bool]
    ) -> Iterator[tuple[Path, Adapter]]:
        """The user's own configs in a project, a home folder or an agent's folder."""
        for glob, adapter in self._globs.items():
            pattern = Path(glob)
            is_the_users = pattern.is_absolute()
            tops = [Path(pattern.anchor)] if is_the_users else [folder, *folder.parents[:3]]
            for top in tops:
                for path in sorted(top.glob(str(pattern.relative_to(pattern.anchor)))):
                    is_here = path.is_relative_to(folder) or (is_the_users and folder == self._home)
                    if is_here and may_read(path) and _may_hold_hooks(path):
                        yield path, adapter


def _globs_of(adapter: Adapter, own_folder: Path) -> Iterator[str]:
    globs = [*adapter.hook_files, *_MORE_FILES.get(adapter.name, ())]
    for name, scope in adapter.scopes.items():
        glob = f"{scope.file}/*" if scope.format == "scripts" else scope.file
        globs.append(f"~/{glob}" if name == "user" else glob)
    for glob in globs:
        yield escape(str(own_folder)) + glob[1:] if glob.startswith("~/") else glob


def _may_hold_hooks(path: Path) -> bool:
    """Whether a path is more than HubBound's own entries, or settings of another kind."""
    if path.stem == "hubbound" or path.name.startswith("."):
        return False
    if not os.path.isfile(path):
        return os.path.isdir(path)
    text = (read_bytes(path) or b"").decode("utf-8-sig", "replace")
    if path.suffix not in _DATA_ENDINGS:
        return path.parent.name.lower().startswith(("hook", "plugin", "ext")) and not _is_ours(text)
    _, *commands = re.split(_KEY_OF_A_HANDLER, text)
    if commands and all(map(_is_ours, commands)):
        return False
    is_for_hooks = path.stem == "hooks" and bool(commands)
    return is_for_hooks or re.search(_KEY_OF_HOOKS, text) is not None


def _is_ours(text: str) -> bool:
    """Whether a command or a script has the path of a store."""
    return re.search(r"hubbound[/\\]", text) is not None

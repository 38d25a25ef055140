"""Gather the files that an imported script needs."""

import fnmatch
import os
import re
from codecs import BOM_UTF8
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache
from glob import escape
from pathlib import Path

from hubbound.artifact.folder import too_large
from hubbound.artifact.model import MAX_BYTES, MAX_FILES
from hubbound.artifact.own_output import others_files
from hubbound.files.git import ignored_in
from hubbound.files.paths import LITTER, is_inside, why_unsafe
from hubbound.files.text import read_bytes
from hubbound.importing.computed_names import globs_beside, loads_modules
from hubbound.importing.script_text import (
    OWN_NAME,
    OWN_PATH,
    bare_words,
    code_of,
    enters_its_folder,
    lies_elsewhere,
    loaded_by,
    mentions,
)
from hubbound.importing.scripts import (
    SCRIPT_ENDINGS,
    TOOL_FOLDERS,
    Reference,
    Roots,
    files_of_plugin,
)

_UPWARD = r"(?<![\w.])(?:\.\./|(?!)){1,50}+(?:[\w-][\w.-]*+/){0,50}\w[\w.-]*"
_FROM_PLUGIN_ROOT = r"PLUGIN_ROOT\W{0,3}/([\w./-]++)"
_NOT_SHIPPED = re.compile(
    r"settings\.local\.json|hubbound\.(?:json|toml)|\.env.*|\.git.*|.*\.(?:log|jsonl)|logs?"
)
_ONLY_IF_NAMED = re.compile(r"settings\.json|hooks\.json|README.*")
_TESTS = ("test", "tests", "__tests__")
_NOT_ENTERED = (*LITTER, ".git", ".venv", "venv")
_MOST_SEARCHED_FOLDERS = 10
_QUOTED_OR_IN_A_PATH = r"""["'/`](\.?\w[\w.-]*+)(?=["'/`\s;)|&])"""
_UNQUOTED_FOLDER_OR_FILE = r"[\s<=](\w[\w.-]*+(?=/)|\w[\w-]*+\.[\w.-]+)"
_QUOTED_MODULE = r"""["'](\w++)[."']"""


def is_script(path: Path, data: bytes, is_run: bool) -> bool:
    """Whether a file is code: by its ending, by its first line, or as text that a command runs."""
    if is_run and b"\0" not in data:
        return True
    return path.suffix in SCRIPT_ENDINGS or data.removeprefix(BOM_UTF8).startswith(b"#!")


def files_in(folder: Path, code: str) -> Iterator[Path]:
    """The files and links under a folder. A folder of tests is entered if `code` has its path."""
    unnamed = [name for name in _TESTS if not re.search(rf"(?:ROOT|\.\.)\W{{0,2}}/{name}/", code)]
    names = list(others_files(folder, skip=(*_NOT_ENTERED, *unnamed)))
    # An artifact among them may be what an earlier import made of this very folder.
    manifests = [name for name in names if name.endswith("/hubbound.json")]
    imported = tuple(
        name.removesuffix("hubbound.json") for name in manifests if _is_imported(folder / name)
    )
    for name in names:
        if not why_unsafe(name) and not name.startswith(imported):
            yield folder / name


def _is_imported(manifest: Path) -> bool:
    return os.path.isfile(manifest) and b'"protocol"' in (read_bytes(manifest) or b"")


def shippable_files(folder: Path, code: str) -> Iterator[Path]:
    """A folder's files, less logs and secrets, and tests and configs that `code` does not name."""
    for path in files_in(folder, code):
        paths = [path]
        if os.path.isdir(path) and is_inside(path, [folder]) and not is_inside(folder, [path]):
            paths = list(files_in(path, code))
        yield from (each for each in paths if os.path.isfile(each) and _is_wanted(each, code))


def _is_wanted(path: Path, code: str) -> bool:
    if _ONLY_IF_NAMED.fullmatch(path.name):
        is_the_agents = path.parent.name.startswith(".")
        return not is_the_agents and mentions(code, path.name)
    return not _NOT_SHIPPED.fullmatch(path.name)


def _name_known_to_git(folder: Path, name: str) -> str:
    """The link or the repository that a file of a folder lies behind, or else the file."""
    parts = name.split("/")
    for length in range(1, len(parts)):
        inner = folder.joinpath(*parts[:length])
        if inner.is_symlink() or os.path.exists(inner / ".git"):
            return "/".join(parts[:length])
    return name


class Collector:
    """Finds the files that scripts need, as far as those are inside their config's folders."""

    def __init__(self, roots: Roots, env: Mapping[str, str]) -> None:
        self.root = roots.top
        self._env = env
        self._plugin = roots.plugin
        self._is_project = roots.plugin is None and roots.near is None
        self._allowed_folders = list(filter(None, (roots.top, roots.home)))
        self._entered: set[Path] = set()
        # Many scripts share a folder, and many name the same one.
        self._names_in = cache(lambda folder: set(os.listdir(folder)))
        self._needs: dict[Hashable, list[Path]] = {}
        self._matching = cache(lambda folder, glob: fnmatch.filter(self._names_in(folder), glob))

    def named_by(self, code: str, found: list[Reference]) -> list[Path]:
        """What else a command names: in a folder that it enters, or in its plugin."""
        entered = [script.path for script in found if script.entered_at]
        self._entered.update(path.parent for path in entered)
        named = [path for script in entered for path in self._beside(script, code + "\n", False)]
        if self._plugin:
            named += files_of_plugin(code, self._plugin)
        return list(filter(self._is_allowed, named))

    def behind_its_link(self, script: Path) -> Path:
        """The file that a script links to, if only that has all its helpers beside it."""
        real = Path(os.path.realpath(script))
        if not script.is_symlink() or not any(map(real.is_relative_to, self._allowed_folders)):
            return script
        if len(self.with_helpers([real])) > len(self.with_helpers([script])):
            return real
        return script

    def with_helpers(self, scripts: list[Path], more: Iterable[Path] = ()) -> dict[Path, bytes]:
        """Scripts, with what they load or name beside them."""
        files: dict[Path, bytes] = {}
        size = 0
        code = ""
        pending = list(dict.fromkeys([*more, *scripts]))
        seen = set(pending)
        script_folders = list(dict.fromkeys(script.parent for script in scripts))
        while pending:
            path = pending.pop()
            found: Iterable[Path] = ()
            if os.path.isdir(path):
                found = self.unignored(path, shippable_files(path, code))
            elif os.path.isfile(path):
                data = read_bytes(path) or b""
                files[path] = data
                size += len(data)
                if len(files) > MAX_FILES or size > MAX_BYTES:
                    raise too_large(str(scripts[0]))
                is_helper = path not in scripts
                if is_script(path, data, is_run=not is_helper):
                    code += code_of(path, data)
                    key = (path, is_helper, *script_folders, path.parent in self._entered)
                    if key not in self._needs:
                        needed = self._needed_by(path, data, script_folders, is_helper)
                        self._needs[key] = list(needed)
                    found = self._needs[key]
            new = {other for other in found if other not in seen and self._is_allowed(other)}
            seen |= new
            pending += sorted(new, reverse=True)
        return files

    def unignored(self, folder: Path, paths: Iterable[Path]) -> list[Path]:
        """Some files of a folder, without those that git ignores.

        Where git ignores the folder itself, that says nothing about which files belong in it.
        """
        names = {path.relative_to(folder).as_posix(): path for path in paths}
        # Git refuses to answer for a path behind a link, or in a submodule.
        asked = {name: _name_known_to_git(folder, name) for name in names}
        ignored = set(ignored_in(folder, self._env, set(asked.values())) or ())
        is_its_own_top = os.path.exists(folder / ".git")
        if ignored and not is_its_own_top and ignored_in(folder.parent, self._env, [folder.name]):
            ignored = set()
        return [path for name, path in names.items() if asked[name] not in ignored]

    def read_all(self, paths: list[Path]) -> dict[Path, bytes]:
        """Some files as they are, but for links that lead elsewhere."""
        inside = list(filter(self._is_allowed, paths))
        if len(inside) > MAX_FILES or sum(map(os.path.getsize, inside)) > MAX_BYTES:
            raise too_large(self.root.name)
        return {path: read_bytes(path, MAX_BYTES) or b"" for path in inside}

    def _is_allowed(self, path: Path) -> bool:
        return is_inside(path, self._allowed_folders)

    def _needed_by(
        self, path: Path, data: bytes, script_folders: list[Path], is_helper: bool
    ) -> Iterator[Path]:
        """The files that a script needs, and the folders that it needs whole."""
        code = code_of(path, data) + "\n"
        yield from self._above(path, code)
        if self._plugin:
            yield from files_of_plugin(" ".join(re.findall(_FROM_PLUGIN_ROOT, code)), self._plugin)
        named = self._beside(path, code, is_helper)
        folders = list(filter(os.path.isdir, named))
        # What lies beside a script in the project root or in the agent's folder is not its own.
        if path.parent != self.root or not self._is_project:
            yield from filter(os.path.isfile, named)
            if not path.parent.name.startswith("."):
                yield from folders
        searched = [*script_folders[:_MOST_SEARCHED_FOLDERS], *folders]
        if self._plugin:
            searched.append(self._plugin)
        uses = loaded_by(path, data, tuple(map(str, searched)))
        modules = {use.module for use in uses}
        if loads_modules(code):
            modules.update(re.findall(_QUOTED_MODULE, code))
        yield from self._modules(modules, [path.parent, *searched])
        for use in uses:
            candidates = (self.root / name for name in use.candidates)
            if found := next(filter(os.path.isfile, candidates), None):
                yield Path(os.path.normpath(found))
                if found.suffix == ".py" and found.parent != path.parent:
                    yield found.with_name("__init__.py")

    def _modules(self, names: set[str], folders: list[Path]) -> Iterator[Path]:
        """The Python modules of some names. A package may load any of its files, so it is whole."""
        for folder in filter(self._is_allowed, folders):
            present = self._names_in(folder)
            yield from (folder / name for name in {f"{name}.py" for name in names} & present)
            for name in names & present - TOOL_FOLDERS:
                if os.path.isdir(folder / name) and self._matching(folder / name, "*.py"):
                    yield folder / name

    def _above(self, path: Path, code: str) -> Iterator[Path]:
        """What a script reaches by `../`, short of the project's own files, which stay live."""
        for name in set(re.findall(_UPWARD, code)):
            found = Path(os.path.normpath(path.parent / name))
            start = Path(os.path.normpath(path.parent / ("../" * name.count("../"))))
            if self.root in start.parents and _is_wanted(found, code):
                yield found

    def _beside(self, script: Path, code: str, is_helper: bool) -> list[Path]:
        """The files and folders beside a script that its code names, and that may be copied."""
        folder = script.parent
        # A guard names the hidden files that it protects, and an agent's folder holds its keys.
        is_own_folder = folder not in self._allowed_folders and not folder.name.startswith(".")
        takes_hidden_files = is_own_folder and re.search(OWN_PATH, code)
        paths = []
        for name in sorted(self._names_used(script, code, is_helper) - TOOL_FOLDERS):
            path = folder / name
            if name.startswith(".") and not (takes_hidden_files and os.path.isfile(path)):
                continue
            if not why_unsafe(name) and _is_wanted(path, code):
                paths.append(path)
        return paths

    def _names_used(self, script: Path, code: str, is_helper: bool) -> set[str]:
        """The names in a script's folder that its code spells, computes, or matches by a glob."""
        folder = script.parent
        present: set[str] = self._names_in(folder)
        words = set(re.findall(_QUOTED_OR_IN_A_PATH, code))
        words.update(re.findall(_UNQUOTED_FOLDER_OR_FILE, code))
        names = words & present
        names.update(name for name in present if mentions(code, name))
        if folder in self._entered or enters_its_folder(code):
            names |= bare_words(code) & present
        names = {name for name in names if not lies_elsewhere(code, folder / name)}
        if re.search(OWN_PATH, code) and re.search(OWN_NAME, code):
            namesakes = self._matching(folder, f"{escape(script.stem)}.*")
            names.update(name for name in namesakes if not name.endswith(SCRIPT_ENDINGS))
        for glob in globs_beside(script, code, is_helper, folder in self._entered):
            names.update(self._matching(folder, glob))
        return names

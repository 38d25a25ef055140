"""For an import: find the scripts that a command runs, and the files that those need."""

import os
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from hubbound.artifact.folder import too_large
from hubbound.artifact.helpers import uses
from hubbound.artifact.model import MAX_FILES
from hubbound.files.paths import LITTER, walk, why_unsafe
from hubbound.files.text import read_bytes

_WORD = re.compile(
    r"""(?:"(?:\$\([^)]*\)|[^"\\]|\\.)*"|'[^']*'|\$\([^)]*\)|\\.|[^\s;&|<>()'"])+|[;&|<>()\n]+"""
)
_ROOT = (
    r"\$\{?\w+_(?:PROJECT_DIR|PLUGIN_ROOT)(?::-[^}]*)?\}?|\$\(git rev-parse --show-toplevel[^)]*\)"
)
_RUNNER = (
    r"(?:ba|da|z)?sh|python[\d.]*|node|ruby|perl|deno|bun|pwsh|uvx?|npx|tsx"
    r"|run|env|exec|source|\.|then|do|else|-.*|\w+=.*"
)
_SCRIPT_ENDINGS = (".sh", ".bash", ".py", ".js", ".cjs", ".mjs", ".ts", ".rb", ".pl", ".ps1")
_TOOL_FOLDERS = {"node_modules", ".venv", "venv", "vendor"}
_NOT_SHIPPED = re.compile(
    r"settings(?:\.local)?\.json|hooks\.json|hubbound\.(?:json|toml)|README.*|\.env.*|\.git.*"
    r"|.*\.(?:log|jsonl)|logs?"
)


class Reference(NamedTuple):
    """A word of a command that names a script."""

    start: int
    end: int
    path: Path
    is_run_directly: bool
    #: Where the command names the script's own folder to `cd` into, if it does.
    entered_at: tuple[int, int] | None


def references(command: str, root: Path, home: Path) -> Iterator[Reference]:
    """The scripts that a command runs. They need not exist."""
    runs, first, follows_cd = True, True, False
    folder, named_at = root, (0, 0)
    for word in _WORD.finditer(command):
        if word[0][0] in ";&|<>()\n":
            runs = first = not set(word[0]) & set("<>")
            continue
        path = _path_in(word[0], folder, root, home)
        if path and follows_cd:
            folder, named_at = path, word.span()
        follows_cd = first and word[0] == "cd"
        is_ours = (
            path
            and any(map(path.is_relative_to, (root, home)))
            and not _TOOL_FOLDERS & {*path.parts}
        )
        if path and is_ours and (runs or "PLUGIN_ROOT" in word[0]):
            has_folder = "/" in word[0]
            if (path.is_file() and (has_folder or not first)) or (
                runs and path.suffix in _SCRIPT_ENDINGS and (has_folder or not first)
            ):
                is_entered = path.parent == folder != root
                yield Reference(*word.span(), path, first, named_at if is_entered else None)
        runs = runs and re.fullmatch(_RUNNER, word[0].rpartition("/")[2]) is not None
        first = first and "=" in word[0]


def _path_in(word: str, folder: Path, root: Path, home: Path) -> Path | None:
    marked = re.sub(r"^~|\$\{?HOME\b\}?", "\1", re.sub(_ROOT, "\2", word))
    try:
        (text,) = shlex.split(marked)
    except ValueError:
        return None
    if "$" in text or "\n" in text or "\0" in text or len(text) > 250:
        return None
    return Path(os.path.normpath(folder / text.replace("\1", str(home)).replace("\2", str(root))))


def with_helpers(scripts: list[Path], root: Path, home: Path) -> dict[Path, bytes]:
    """Scripts, with what they load or name beside them, as far as that is inside `root` or home."""
    files: dict[Path, bytes] = {}
    pending, limits = list(scripts), (root.resolve(), home.resolve())
    while pending:
        path = pending.pop()
        is_inside = any(map(path.resolve().is_relative_to, limits))
        if path not in files and path.is_file() and (is_inside or path in scripts):
            files[path] = read_bytes(path) or b""
            if len(files) > MAX_FILES:
                raise too_large(str(scripts[0]))
            pending += _needed_by(path, files[path], [script.parent for script in scripts], root)
    return files


def shippable(folder: Path) -> Iterator[Path]:
    """The files under a folder, but for tests, logs, secrets and the agent's own configs."""
    skipped = (*LITTER, ".git", ".venv", "venv", "test", "tests", "__tests__")
    for name, entry in walk(folder, skip=skipped):
        if entry.is_file() and not why_unsafe(name) and not _NOT_SHIPPED.fullmatch(entry.name):
            yield folder / name


def _above(path: Path, text: str, top: Path) -> Iterator[Path]:
    """What a script reaches by `../`, short of the project's own files, which must stay live."""
    for name in re.findall(r"(?<![\w.])(?:\.\./)+(?:[\w-][\w.-]*/)*\w[\w.-]*", text):
        found = Path(os.path.normpath(path.parent / name))
        start = Path(os.path.normpath(path.parent / ("../" * name.count("../"))))
        if top in start.parents and not _NOT_SHIPPED.fullmatch(found.name):
            yield from shippable(found) if found.is_dir() else [found]


def _needed_by(path: Path, data: bytes, roots: list[Path], top: Path) -> Iterator[Path]:
    if path.suffix not in _SCRIPT_ENDINGS and not data.startswith(b"#!"):
        return
    text = data.decode(errors="replace") + "\n"
    # A file, a folder or a glob beside the script: named in quotes, in a path, or with a dot.
    names = set(re.findall(r"""["'/]((?:\*\.|\w)[\w.*-]*)(?=["'/\s;)])""", text))
    names.update(re.findall(r"[\s<=](\w[\w.-]*(?=/)|[\w*][\w-]*\.[\w.*-]+)", text))
    yield from _above(path, text, top)
    globs = [name for name in names if "*" in name]
    named = [
        sibling
        for sibling in path.parent.iterdir()
        if sibling.name in names or any(fnmatchcase(sibling.name, glob) for glob in globs)
        if not why_unsafe(sibling.name) and sibling.name not in _TOOL_FOLDERS
        if not _NOT_SHIPPED.fullmatch(sibling.name)
    ]
    folders = [sibling for sibling in named if sibling.is_dir()]
    # What lies beside a script in the project root or in the agent's folder is not its own.
    if path.parent != top:
        yield from named
        for folder in [] if path.parent.name.startswith(".") else folders:
            yield from shippable(folder)
    for use in uses(str(path), data, tuple(map(str, [*roots, *folders]))):
        for found in [top / name for name in use.candidates if (top / name).is_file()][:1]:
            yield Path(os.path.normpath(found))
            if found.suffix == ".py" and found.parent != path.parent:
                yield found.with_name("__init__.py")

"""Find the scripts that a command runs."""

import os
import posixpath
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hubbound.files.paths import is_inside

_SUBSTITUTION = r"\$\([^)]{0,1000}+\)"
_WORD = re.compile(
    r"#[^\n]*+|"
    rf"""(?:"(?:{_SUBSTITUTION}|[^"\\]|\\.|(?!))*+"|'[^']*+'|{_SUBSTITUTION}|\\.|[^\s;&|<>()'"]|(?!))++"""
    r"|[;&|<>()\n]+"
)
_OPERATORS = tuple(";&|<>()\n")
_CODE_OPTION = r"-[a-z]{0,3}c|--eval"
LONGEST_PATH = 1000
_LONGEST_SCRIPT_PATH = 250
_VARIABLE = r"\$(?:\{{{0}(?::?-(?:[^{{}}]|\{{\w+\}}|(?!))*+)?\}}|{0}\b)"
# While a word is unquoted, one of these characters stands for the folder that it starts with.
_HOME = "\1"
_PLUGIN = "\2"
_PROJECT = "\3"
_STARTS = {
    _HOME: rf"^~|{_VARIABLE.format('HOME')}",
    _PLUGIN: _VARIABLE.format(r"\w*PLUGIN_ROOT"),
    _PROJECT: _VARIABLE.format(r"\w+_PROJECT_DIR") + r"|\$\(git rev-parse --show-toplevel[^)]*\)",
}
_COMPUTED_FOLDER = r"^\$\{?(?!HOME\b|PWD\b|\w*PROJECT_DIR\b)\w+[^/]*/"
_RUNNER = (
    r"(?:ba|da|z)?sh|python[\d.]*|node|ruby|perl|deno|bun|pwsh|uvx?|npx|tsx"
    r"|run|env|exec|source|\.|then|do|else|-.*|\w+=.*"
)
SCRIPT_ENDINGS = (".sh", ".bash", ".py", ".js", ".cjs", ".mjs", ".ts", ".mts", ".rb", ".pl", ".ps1")
TOOL_FOLDERS = {"node_modules", ".venv", "venv", "vendor"}
_NOT_A_PLUGINS = {"node_modules", ".venv", "venv", ".git"}


class Reference(NamedTuple):
    """A word of a command that names a script."""

    start: int
    end: int
    path: Path
    is_run_directly: bool
    #: Where the command names the script's own folder to `cd` into, if it does.
    entered_at: tuple[int, int] | None


class Roots(NamedTuple):
    """What the paths in a config's commands start from. None is known only when a hook runs."""

    #: The folder that holds all that the config brings along.
    top: Path
    start: Path | None = None
    project: Path | None = None
    home: Path | None = None
    plugin: Path | None = None
    #: For a config that is not where its agent reads it: its scripts may lie beside it instead.
    near: Path | None = None


def references(command: str, roots: Roots) -> Iterator[Reference]:
    """The scripts that a command runs. They need not exist."""
    # What the words so far say of the next one.
    is_program = True  # it is the first of its command, but for assignments
    may_be_run = True  # only programs that start another stand before it
    is_code = False  # it follows an option like -c
    follows_cd = False
    folder = roots.start
    folder_span = None
    for found in _WORD.finditer(command):
        word = found.group()
        if word.startswith("#"):
            continue
        if word.startswith(_OPERATORS):
            is_redirection = "<" in word or ">" in word
            is_program = may_be_run = not is_redirection
            continue
        path = None if is_code else _path_in(word, folder, roots)
        if follows_cd:
            folder = path
            folder_span = found.span()
        if path and (script := _script_at(path, word, is_program, may_be_run, roots)):
            is_in_entered_folder = script.parent == folder and folder != roots.top
            yield Reference(
                start=found.start(),
                end=found.end(),
                path=script,
                is_run_directly=is_program,
                entered_at=folder_span if is_in_entered_folder else None,
            )
        name = posixpath.basename(word)
        is_code = may_be_run and not is_program and bool(re.fullmatch(_CODE_OPTION, word))
        follows_cd = is_program and word == "cd"
        may_be_run = may_be_run and bool(re.fullmatch(_RUNNER, name))
        is_program = is_program and "=" in word


def _script_at(
    path: Path, word: str, is_program: bool, may_be_run: bool, roots: Roots
) -> Path | None:
    """The config's own script that a word names, if it names one."""
    is_looked_up_on_path = is_program and "/" not in word
    if is_looked_up_on_path or "=" in word or not _is_own(path, roots):
        return None
    if may_be_run and roots.near and not os.path.isfile(path):
        path = _nearby(path, roots.near) or path
    exists = os.path.isfile(path)
    is_plugins_file = exists and "PLUGIN_ROOT" in word
    is_run = may_be_run and (is_program or exists or path.suffix in SCRIPT_ENDINGS)
    return path if is_plugins_file or is_run else None


def script_paths(code: str) -> list[str]:
    """The words of a command that are paths of scripts, wherever they stand and without quotes."""
    words = re.findall(r"[^\s;&|<>(),=\[\]`\\]+", re.sub("[\"']", "", code))
    paths = [word for word in words if word.endswith(SCRIPT_ENDINGS)]
    return [path for path in paths if "://" not in path and "*" not in path]


def files_of_plugin(code: str, root: Path) -> list[Path]:
    """The plugin's scripts that a command names from its root, however it comes by that root."""
    names = [re.sub(_COMPUTED_FOLDER, "", word) for word in script_paths(code)]
    paths = [Path(os.path.normpath(root / name)) for name in names if len(name) < LONGEST_PATH]
    inside = [path for path in paths if os.path.isfile(path) and root in path.parents]
    own = [path for path in inside if _NOT_A_PLUGINS.isdisjoint(path.relative_to(root).parts)]
    return [path for path in own if is_inside(path, [root])]


def lacks_its_mode(script: Reference) -> bool:
    """Whether a shell refuses to start a script as its command names it."""
    return script.is_run_directly and not os.access(script.path, os.X_OK)


def _is_own(path: Path, roots: Roots) -> bool:
    """Whether a path is a hook's, and not an installed program's or a link to elsewhere."""
    is_program = path.parent.name in ("bin", "shims") and path.suffix not in SCRIPT_ENDINGS
    if is_program and roots.plugin is None:
        return False
    for top in filter(None, (roots.top, roots.home)):
        if path.is_relative_to(top):
            is_own = TOOL_FOLDERS.isdisjoint(path.relative_to(top).parts)
            return is_own and (roots.home is not None or is_inside(path, [top]))
    return False


def _nearby(path: Path, folder: Path) -> Path | None:
    """The file in a folder that has the longest ending in common with a path."""
    for start in range(1, len(path.parts)):
        candidate = folder.joinpath(*path.parts[start:])
        if os.path.isfile(candidate) and is_inside(candidate, [folder]):
            return candidate
    return None


def _path_in(word: str, folder: Path | None, roots: Roots) -> Path | None:
    """The path that a word of a command names from a folder, if that can be known now."""
    if len(word) > LONGEST_PATH or len(str(folder)) > LONGEST_PATH:
        return None
    for mark, pattern in _STARTS.items():
        word = re.sub(pattern, mark, word)
    try:
        (text,) = shlex.split(word)
    except ValueError:
        return None
    if "$" in text or "\n" in text or "\0" in text or len(text) > _LONGEST_SCRIPT_PATH:
        return None
    folders = {_HOME: roots.home, _PLUGIN: roots.plugin or roots.near, _PROJECT: roots.project}
    start, rest = text[:1], text[1:]
    if start in folders:
        folder = folders[start]
        text = f".{rest}"
    elif os.path.isabs(text):
        folder = roots.top
    if folder is None or not _STARTS.keys().isdisjoint(text):
        return None
    return Path(os.path.normpath(folder / text))

"""Find the scripts that a command runs."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_SUBSTITUTION = r"\$\([^)]{0,1000}+\)"
_WORD = re.compile(
    rf"""(?:"(?:{_SUBSTITUTION}|[^"\\]|\\.|(?!))*+"|'[^']*+'|{_SUBSTITUTION}|\\.|[^\s;&|<>()'"]|(?!))++"""
    r"|[;&|<>()\n]+"
)
LONGEST_PATH = 1000
_VARIABLE = r"\$(?:\{{{0}(?::?-(?:[^{{}}]|\{{\w+\}}|(?!))*+)?\}}|{0}\b)"
# What a path may start with, each with the character that stands for it meanwhile.
_STARTS = {
    "\1": rf"^~|{_VARIABLE.format('HOME')}",
    "\2": _VARIABLE.format(r"\w*PLUGIN_ROOT"),
    "\3": _VARIABLE.format(r"\w+_PROJECT_DIR") + r"|\$\(git rev-parse --show-toplevel[^)]*\)",
}
_RUNNER = (
    r"(?:ba|da|z)?sh|python[\d.]*|node|ruby|perl|deno|bun|pwsh|uvx?|npx|tsx"
    r"|run|env|exec|source|\.|then|do|else|-.*|\w+=.*"
)
SCRIPT_ENDINGS = (".sh", ".bash", ".py", ".js", ".cjs", ".mjs", ".ts", ".mts", ".rb", ".pl", ".ps1")
TOOL_FOLDERS = {"node_modules", ".venv", "venv", "vendor"}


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
    runs = first = True
    follows_cd = is_code = False
    folder = roots.start
    named_at = None
    for word in _WORD.finditer(command):
        if word[0][0] in ";&|<>()\n":
            runs = first = not set(word[0]) & set("<>")
            continue
        path = None if is_code else _path_in(word[0], folder, roots)
        is_code = runs and not first and re.fullmatch(r"-[a-z]{0,3}c|--eval", word[0]) is not None
        if follows_cd:
            folder = path
            named_at = word.span()
        follows_cd = first and word[0] == "cd"
        # A bare first word is looked for on PATH.
        may_be_file = "/" in word[0] or not first
        if path and may_be_file and "=" not in word[0] and _is_own(path, roots):
            if runs and roots.near and not os.path.isfile(path):
                path = _nearby(path, roots.near) or path
            is_named = os.path.isfile(path) and "PLUGIN_ROOT" in word[0]
            is_run = runs and (first or os.path.isfile(path) or path.suffix in SCRIPT_ENDINGS)
            if is_named or is_run:
                is_entered = path.parent == folder != roots.top
                yield Reference(*word.span(), path, first, named_at if is_entered else None)
        runs = runs and re.fullmatch(_RUNNER, word[0].rpartition("/")[2]) is not None
        first = first and "=" in word[0]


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


def is_inside(path: Path, folders: Iterable[Path]) -> bool:
    """Whether a path lies in one of some folders, once links are followed."""
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)


def _nearby(path: Path, folder: Path) -> Path | None:
    """The file in a folder that has the longest ending in common with a path."""
    endings = (folder.joinpath(*path.parts[start:]) for start in range(1, len(path.parts)))
    return next(
        (each for each in endings if os.path.isfile(each) and is_inside(each, [folder])), None
    )


def _path_in(word: str, folder: Path | None, roots: Roots) -> Path | None:
    if len(word) > LONGEST_PATH or len(str(folder)) > LONGEST_PATH:
        return None
    for mark, pattern in _STARTS.items():
        word = re.sub(pattern, mark, word)
    try:
        (text,) = shlex.split(word)
    except ValueError:
        return None
    if "$" in text or "\n" in text or "\0" in text or len(text) > 250:
        return None
    if text[:1] in _STARTS:
        plugin = roots.plugin or roots.near
        folder = {"\1": roots.home, "\2": plugin, "\3": roots.project}[text[0]]
        text = "." + text[1:]
    elif os.path.isabs(text):
        folder = roots.top
    if folder is None or not _STARTS.keys().isdisjoint(text):
        return None
    return Path(os.path.normpath(folder / text))

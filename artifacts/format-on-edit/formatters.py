"""Find the formatter that a file's own package has chosen."""

from __future__ import annotations

import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

PYTHON = ".py .pyi"
SCRIPTS = ".js .jsx .mjs .cjs .ts .tsx .mts .cts"
WEB = f"{SCRIPTS} .json .jsonc .css .scss .less .html .vue .md .yml .yaml"
BIOMES = f"{SCRIPTS} .json .jsonc .css .vue .graphql"

PRE_COMMIT = ".pre-commit-config.yaml"
PYTHON_LISTS = "pyproject.toml requirements*.txt setup.cfg tox.ini Pipfile"
TOOL_FOLDERS = (".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts", "node_modules/.bin")

RUFF = "ruff format --quiet --no-cache --force-exclude"
BLACK = "black --quiet"
PRETTIER = "prettier --write"
BIOME = "biome format --write --no-errors-on-unmatched"
# A requirement on a line of its own, or in a list. Isort's profile and a keyword are none.
_DEPENDS_ON = r"""(?m)^(?:\s*["']?|(?!keywords)[\w-]+\s*=\s*\[.*["'])%s\s*(?:$|["'<>=~\[])"""
_FORMATS_WITH_BIOME = r'(?s)\A(?!.*?"formatter"\s*:\s*\{[^{}]*"enabled"\s*:\s*false)'


class Sign(NamedTuple):
    """A folder has chosen a command for some endings if one of some files there has a pattern."""

    endings: str
    command: str
    files: str
    pattern: str = ""


# Within a folder the first sign counts, so those that are only about formatting come first.
SIGNS = (
    Sign(PYTHON, RUFF, "pyproject.toml ruff.toml .ruff.toml", r"(?m)^\[(tool\.ruff\.)?format\]"),
    Sign(PYTHON, BLACK, "pyproject.toml", r"(?m)^\[tool\.black\]"),
    Sign(PYTHON, "yapf --in-place", "pyproject.toml setup.cfg", r"(?m)^\[(tool\.)?yapf\]"),
    Sign(PYTHON, "yapf --in-place", ".style.yapf"),
    Sign(PYTHON, "autopep8 --in-place", "pyproject.toml", r"(?m)^\[tool\.autopep8\]"),
    Sign(PYTHON, RUFF, PRE_COMMIT, r"id:\s*ruff-format\b"),
    Sign(PYTHON, BLACK, PRE_COMMIT, r"id:\s*black\b"),
    Sign(PYTHON, BLACK, PYTHON_LISTS, _DEPENDS_ON % "black"),
    Sign(PYTHON, RUFF, "ruff.toml .ruff.toml"),
    Sign(PYTHON, RUFF, "pyproject.toml", r"(?m)^\[tool\.ruff"),
    Sign(PYTHON, RUFF, PYTHON_LISTS, _DEPENDS_ON % "ruff"),
    Sign(WEB, "dprint fmt --allow-no-files", "dprint.json* .dprint.json*"),
    Sign(BIOMES, BIOME, "biome.json biome.jsonc", _FORMATS_WITH_BIOME),
    Sign(WEB, "oxfmt", ".oxfmtrc.json*"),
    Sign(WEB, PRETTIER, ".prettierrc .prettierrc.* prettier.config.*"),
    Sign(WEB, PRETTIER, "package.json", r'"prettier"\s*:'),
    Sign(WEB, PRETTIER, PRE_COMMIT, r"id:\s*prettier\b"),
    Sign(WEB, "deno fmt --quiet", "deno.json deno.jsonc"),
    Sign(".sh", "shfmt -w", PRE_COMMIT, r"id:\s*shfmt"),
    Sign(".sh", "shfmt -w", ".editorconfig", r"shell_variant|switch_case_indent|binary_next_line"),
)
# A package with none of those has still chosen a formatter that is installed in it.
INSTALLED = ((PYTHON, BLACK), (PYTHON, RUFF), (BIOMES, BIOME), (WEB, PRETTIER))


class Choice(NamedTuple):
    """A formatter's words, and the folder to run it in."""

    words: list[str]
    folder: Path


def chosen_for(path: Path, folders: list[Path]) -> Choice | None:
    """The choice of the nearest folder that has made one. `folders` go up from the file's."""
    if path.suffix == ".go":
        return Choice(["gofmt", "-w"], folders[0])
    if path.suffix == ".rs":
        return Choice(["rustfmt", "--edition", _edition(folders)], folders[0])
    signs = [sign for sign in SIGNS if path.suffix in sign.endings.split()]
    for folder in folders:
        for sign in signs:
            if any(re.search(sign.pattern, text) for text in _texts(folder, sign.files)):
                return Choice(sign.command.split(), _start(sign.command, folder, folders))
    for folder in folders:
        for endings, command in INSTALLED:
            if path.suffix in endings.split() and _is_only_installed(command, folder, folders):
                return Choice(command.split(), _start(command, folder, folders))
    return None


def _is_only_installed(command: str, folder: Path, folders: list[Path]) -> bool:
    """Biome with a config has said there whether it formats."""
    if command == BIOME and any(_texts(each, "biome.json biome.jsonc") for each in folders):
        return False
    return bool(installed(command.split()[0], [folder], on_path=False))


def _texts(folder: Path, globs: str) -> list[str]:
    files = [file for glob in globs.split() for file in folder.glob(glob) if file.is_file()]
    return [file.read_text("utf-8-sig", "replace") for file in files]


def _start(command: str, folder: Path, folders: list[Path]) -> Path:
    """Prettier reads its ignore file only in the folder that it starts in."""
    ignoring = [each for each in folders if (each / ".prettierignore").is_file()]
    return ignoring[0] if command == PRETTIER and ignoring else folder


def _edition(folders: list[Path]) -> str:
    for text in (text for folder in folders for text in _texts(folder, "Cargo.toml")):
        if found := re.search(r"""(?m)^edition\s*=\s*["'](\d{4})""", text):
            return found[1]
    return "2021"


def installed(name: str, folders: list[Path], on_path: bool = True) -> str | None:
    """A program's path. The tools of the nearest package come first."""
    names = [name]
    if sys.platform == "win32":  # there npm puts a script for sh beside each one for cmd
        names = [f"{name}.exe", f"{name}.cmd", name]
    places: list[str | None] = [str(each / tools) for each in folders for tools in TOOL_FOLDERS]
    if on_path:
        places.append(None)
    found = (shutil.which(each, path=place) for place in places for each in names)
    return next(filter(None, found), None)

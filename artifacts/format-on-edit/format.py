#!/usr/bin/env python3
"""Format each written file inside the project. A formatter's complaint becomes context."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

# For some endings, the commands of which the first that is installed is used.
USUAL = (
    (".py .pyi", ["ruff format --quiet --no-cache --force-exclude", "black --quiet"]),
    (".js .jsx .mjs .cjs .ts .tsx .css .scss .html .vue", ["prettier --write"]),
    (".json .md .yml .yaml", ["prettier --write"]),
    (".go", ["gofmt -w"]),
    (".rs", ["rustfmt --edition 2021"]),
    (".sh", ["shfmt -w"]),
)
PROJECT_TOOLS = (".venv/bin", ".venv/Scripts", "node_modules/.bin")
MAX_LINES = 30


def fits(glob: str, inside: str) -> bool:
    """Whether a glob fits a file's path from the project root, or its name."""
    if glob.startswith("**/") and fnmatchcase(inside, glob[3:]):
        return True
    return fnmatchcase(inside, glob) or fnmatchcase(inside.rpartition("/")[2], glob)


def place_in_project(path: Path) -> str:
    """A plain file's path from the project root, or nothing if it is not one to format."""
    if path.is_symlink() or not path.is_file():
        return ""
    try:
        inside = path.resolve().relative_to(Path.cwd().resolve())
    except ValueError:
        return ""
    return "" if inside.parts[0] == ".hubbound" else inside.as_posix()


def formatter_for(inside: str, own: list[str]) -> list[str]:
    """The words of a file's formatter. Nothing in them is expanded."""
    for entry in own:
        glob, _, command = entry.partition("=")
        if fits(glob.strip(), inside) and command.split():
            return command.split()
    for endings, commands in USUAL:
        if inside.endswith(tuple(endings.split())):
            choices = [command.split() for command in commands]
            return next((words for words in choices if installed(words[0])), [])
    return []


def installed(name: str) -> str | None:
    """A program's path. On Windows, npm puts a script for sh beside each one for cmd."""
    if sys.platform == "win32":
        return shutil.which(f"{name}.exe") or shutil.which(f"{name}.cmd") or shutil.which(name)
    return shutil.which(name)


def complaint_of(words: list[str], path: Path) -> str | None:
    """What a formatter prints if it fails on a file."""
    program = installed(words[0])
    if not program:
        return f"{words[0]}: not found"
    command: list[str] | str = [program, *words[1:], str(path)]
    if program.lower().endswith((".cmd", ".bat")):
        # Cmd would take a & or a % in the file's name for its own, but not one in a variable.
        os.environ["HUBBOUND_FILE"] = str(path)
        command = f'"{program}" {subprocess.list2cmdline(words[1:])} "%HUBBOUND_FILE%"'
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return done.stdout.decode(errors="replace") if done.returncode else None


def main() -> None:
    """The project's own tools come before those on PATH."""
    event = json.load(sys.stdin)
    options = event["options"]
    folders = [os.path.abspath(folder) for folder in PROJECT_TOOLS]
    os.environ["PATH"] = os.pathsep.join([*folders, os.environ.get("PATH", os.defpath)])
    excluded = [*options["exclude"], *(f"{glob.rstrip('/')}/*" for glob in options["exclude"])]
    for path in map(Path, event["paths"]):
        inside = place_in_project(path)
        if not inside or any(fits(glob, inside) for glob in excluded):
            continue
        words = formatter_for(inside, options["formatters"])
        if words and (complaint := complaint_of(words, path)) is not None:
            lines = [f"The formatter failed on {path}:", *complaint.splitlines()]
            print(*lines[:MAX_LINES], sep="\n")


if __name__ == "__main__":
    main()

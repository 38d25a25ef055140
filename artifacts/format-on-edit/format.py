#!/usr/bin/env python3
# /// script
# dependencies = []
# ///
"""Format each written file inside the project. A formatter's complaint becomes context."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from formatters import TOOL_FOLDERS, Choice, chosen_for, installed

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


def formatter_for(inside: str, own: list[str], folders: list[Path]) -> Choice | None:
    """A file's formatter. Nothing in its words is expanded."""
    for entry in own:
        glob, _, command = entry.partition("=")
        if fits(glob.strip(), inside) and command.split():
            return Choice(command.split(), folders[-1])
    choice = chosen_for(Path(inside), folders)
    # No other formatter stands in for one that is not installed.
    return choice if choice and installed(choice.words[0], folders) else None


def complaint_of(choice: Choice, path: Path, folders: list[Path]) -> str | None:
    """What a formatter prints if it fails on a file."""
    words = choice.words
    program = installed(words[0], folders)
    if not program:
        return f"{words[0]}: not found"
    command: list[str] | str = [program, *words[1:], str(path)]
    if program.lower().endswith((".cmd", ".bat")):
        # Cmd would take a & or a % in the file's name for its own, but not one in a variable.
        os.environ["HUBBOUND_FILE"] = str(path)
        command = f'"{program}" {subprocess.list2cmdline(words[1:])} "%HUBBOUND_FILE%"'
    tools = [str(folder / each) for folder in folders for each in TOOL_FOLDERS]
    done = subprocess.run(
        command,
        cwd=choice.folder,
        env={**os.environ, "PATH": os.pathsep.join([*tools, os.environ.get("PATH", os.defpath)])},
        shell=isinstance(command, str),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return done.stdout.decode(errors="replace") if done.returncode else None


def main() -> None:
    """Format each file of the event."""
    event = json.load(sys.stdin)
    options = event["options"]
    excluded = [*options["exclude"], *(f"{glob.rstrip('/')}/*" for glob in options["exclude"])]
    for path in map(Path, event["paths"]):
        inside = place_in_project(path)
        if not inside or any(fits(glob, inside) for glob in excluded):
            continue
        folders = [Path.cwd() / folder for folder in Path(inside).parents]
        choice = formatter_for(inside, options["formatters"], folders)
        if choice and (complaint := complaint_of(choice, path, folders)) is not None:
            lines = [f"The formatter failed on {path}:", *complaint.splitlines()]
            print(*lines[:MAX_LINES], sep="\n")


if __name__ == "__main__":
    main()

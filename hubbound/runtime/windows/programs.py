"""Windows follows no `#!` line, so this finds the program for one and words its command."""

from __future__ import annotations

import os
import sys

from ..shebang import POWERSHELLS, first_line, interpreter, language

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_ENDINGS = (".exe", ".com", ".cmd", ".bat")
_GIT_SHELLS = ("sh", "bash", "dash")
_PYTHONS = ("py", "python", "python3")
# PowerShell reads and writes in the code page of its console, which only chcp can set beforehand.
_POWERSHELL = (
    '"{0}\\cmd.exe" /d /s /c ""{0}\\chcp.com" 65001 <nul >nul & "%HUBBOUND_PROGRAM%" -NoProfile '
    '-NonInteractive -ExecutionPolicy Bypass -File "%HUBBOUND_SCRIPT%""'
)


def find(name: str, env: Mapping[str, str]) -> str:
    """The program that a name from a `#!` line or a manifest stands for here, or nothing."""
    # Windows itself would look in the current folder first, which is the project's.
    folders = [folder.strip('"') for folder in env.get("PATH", "").split(";")]
    folders = [folder for folder in folders if os.path.splitdrive(folder)[0]]
    names: tuple[str, ...] = (name,)
    if name in _GIT_SHELLS:
        folders = _shell_folders(folders, env)
    elif name in POWERSHELLS:
        names = (name, *POWERSHELLS)
    elif name in ("python", "python3"):
        names = _PYTHONS
        folders = [folder for folder in folders if not _has_only_stubs(folder)]
    return next(filter(None, (_among(folders, each) for each in names)), "")


def _among(folders: list[str], name: str) -> str:
    endings = ("",) if name.lower().endswith(_ENDINGS) else _ENDINGS
    for folder in folders:
        for ending in endings:
            path = os.path.normpath(f"{folder}/{name}{ending}")
            if os.path.lexists(path):
                return path
    return ""


def _shell_folders(folders: list[str], env: Mapping[str, str]) -> list[str]:
    """Git for Windows puts only `cmd` on PATH. The bash.exe of Windows itself starts WSL."""
    homes = []
    if git := _among(folders, "git"):
        homes += [f"{git}/../..", f"{git}/../../.."]
    if programs := env.get("PROGRAMFILES"):
        homes.append(f"{programs}/Git")
    others = [folder for folder in folders if _name(folder) not in ("system32", "windowsapps")]
    return [*(f"{home}/bin" for home in homes), *others]


def _has_only_stubs(folder: str) -> bool:
    """Until Python is installed from the Store, the python.exe there only advertises it."""
    if _name(folder) != "windowsapps" or not os.path.isdir(folder):
        return False
    return not any(name.startswith("PythonSoftwareFoundation") for name in os.listdir(folder))


def _name(folder: str) -> str:
    return os.path.basename(os.path.normpath(folder)).lower()


def title_of(name: str) -> str:
    """What to install for a program that `find` does not find."""
    return "Git for Windows" if name in _GIT_SHELLS else name


def command_for(argv: list[str], env: dict[str, str]) -> str:
    """The line that starts the script or program `argv[0]`. LookupError says what is missing."""
    if argv[0].endswith("\\cmd.exe"):  # it knows no escapes, and takes the rest as it stands
        return f'"{argv[0]}" /d /v:off /s /c "{argv[1]}"'
    line = first_line(argv[0])
    name = language(line)
    if not name:
        return _line(argv)
    words = " ".join(interpreter(line)).split()
    position = [word.rpartition("/")[2] for word in words].index(name)
    for word in words[:position]:
        variable, equals, value = word.partition("=")
        if equals and variable.isidentifier():
            env[variable] = value
    program = sys.executable if name in ("python", "python3") else find(name, env)
    if not program:
        raise LookupError(title_of(name))
    if name in POWERSHELLS:
        env.update(HUBBOUND_PROGRAM=program, HUBBOUND_SCRIPT=os.path.normpath(argv[0]))
        return _POWERSHELL.format(env.get("SYSTEMROOT", "C:\\Windows") + "\\System32")
    return _line([program, *words[position + 1 :], *argv])


def without_colours(output: bytes | bytearray) -> bytes:
    """PowerShell colours its errors even in a pipe, and whatever NO_COLOR says."""
    if b"\x1b[" not in output:
        return bytes(output)
    import re

    return re.sub(rb"\x1b\[[0-9;]*m", b"", output)


def _line(words: list[str]) -> str:
    """Each word is in quotes, since Git's shells take a bare ' or [ for their own."""
    from subprocess import list2cmdline

    quoted = [list2cmdline([word]) for word in words]
    return " ".join(word if word.startswith('"') else f'"{word}"' for word in quoted)

"""Hand a rule's command line to a shell, with its files as arguments and never as text."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..process import Process

FILES = "{files}"
_OWN_TO_CMD = """
    call cd chdir copy del dir echo erase exit for if md mkdir move pushd rd ren rmdir set
    start type
"""


def unquoted(line: str) -> str:
    """A line without the quotes that people put around `{files}` out of caution."""
    return line.replace(f'"{FILES}"', FILES).replace(f"'{FILES}'", FILES)


def argv_for(line: str, files: list[str], env: dict[str, str], merges: bool) -> list[str]:
    """What starts a line in sh, or in cmd on a Windows without one. `env` may gain variables."""
    # Given a pipe, even an empty one, some programs read that in place of the project.
    streams = "exec </dev/null 2>&1; " if merges else "exec </dev/null; "
    strictness = "set -e; " if "\n" in line else ""  # the first of several lines may fail too
    script = streams + strictness + unquoted(line).replace(FILES, '"$@"')
    if sys.platform != "win32":
        return ["/bin/sh", "-c", script, "sh", *files]
    from ..windows.programs import find

    if sh := find("sh", env):
        env["HUBBOUND_LINE"] = script  # its start-up code would change the backslashes in a word
        return [sh, "-c", 'eval "$HUBBOUND_LINE"', "sh", *files]
    # Cmd reads nothing into a variable's value inside quotes, and no name can hold a quote.
    names = {f"HUBBOUND_FILE_{at}": file.replace("/", "\\") for at, file in enumerate(files)}
    env.update(names)
    quoted = " ".join(f'"%{name}%"' for name in names)
    cmd = env.get("SYSTEMROOT", "C:\\Windows") + "\\System32\\cmd.exe"
    chain = " && ".join(filter(str.strip, unquoted(line).split("\n")))
    return [cmd, chain.replace(FILES, quoted)]


def is_missing(line: str, process: Process) -> bool:
    """Whether a line failed because its program is not there, or cannot be executed."""
    if sys.platform == "win32" and process.argv[0].endswith("cmd.exe"):
        from shutil import which

        word = line.split()[0].lstrip("@(")  # cmd mostly reports it as a plain failure
        is_there = word.lower() in _OWN_TO_CMD.split() or word[:1] == '"' or which(word)
        return process.status == 9009 or not is_there
    return process.status in (126, 127)

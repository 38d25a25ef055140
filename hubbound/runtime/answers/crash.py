"""Tell a crash from an answer. Shells and Python exit with 2 for both, and bash may with 0.

A call's text can reach a hook's error output, so what that says proves nothing. A crash is proved
only if the whole output is the interpreter's own complaint, about a file of the hook's that
really is broken or gone.
"""

from __future__ import annotations

import os
import re

from .. import fastjson
from ..contract import RECEIPT, WINDOWS
from ..files import read_json
from ..host import host
from ..process import Process
from ..shebang import SHELLS, first_line, interpreter, language

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

# A complaint is a line or two, each with a few paths.
_MAX_COMPLAINT = 4000
_MAX_SCRIPT = 1024 * 1024


def looks_like_a_crash(hook: Json, stderr: str) -> bool:
    """Whether error output ends as an interpreter's does: a file of the hook's and a line."""
    folder = re.escape(hook["folder"])
    pattern = rf"(?m)^(?:{folder}/.*: (?:\w+ )?\d+: |\S*python[\d.]*: can't open file '{folder}/)"
    return re.search(pattern, stderr[-_MAX_COMPLAINT:]) is not None


def proved_crash(hook: Json, process: Process, stderr: str, event: Json) -> str:
    """What is wrong with a hook that certainly crashed, or nothing."""
    if len(stderr) > _MAX_COMPLAINT:
        return ""
    folder = hook["folder"]
    if process.status == 2 and _may_be_the_calls(stderr, event):
        return ""
    shipped = [f"{folder}/{path}" for path in _shipped(folder)]
    for path in shipped:
        if not os.path.lexists(path) and _complains_of_loss(process.argv[-1], path, stderr):
            return f"has lost {path[len(folder) + 1 :]}; run 'hubbound sync' to restore it"
    for path in dict.fromkeys([process.argv[-1], *shipped, *_sourced(process)]):
        if f"{path}:" in stderr and _complains_of_syntax(process, path, stderr):
            return "has a syntax error or a merge conflict; run 'hubbound doctor'"
    return ""


def _may_be_the_calls(stderr: str, event: Json) -> bool:
    return fastjson.dumps(stderr[-20:])[1:-1] in fastjson.dumps(event.get("tool_input"))


def _shipped(folder: str) -> list[str]:
    try:
        return list(read_json(f"{folder}/{RECEIPT}")["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return []


def _sourced(process: Process) -> list[str]:
    """The files that the entrypoint plainly sources, wherever they are."""
    try:
        with open(process.argv[-1], encoding="utf-8", errors="replace") as file:
            script = file.read(_MAX_SCRIPT)
    except OSError:
        return []
    words = re.findall(r'(?m)^(?:\.|source) +"?(\$\{?HOME\b[^"\n$]*|/[^"\n$]*)"?$', script)
    return [os.path.expandvars(word) for word in words]


def _complains_of_loss(script: str, lost: str, stderr: str) -> bool:
    script, lost = re.escape(script), re.escape(lost)
    shell = rf"{script}: (?:\.: line )?\d+: (?:\.: )?(?:cannot|can't) open '?{lost}'?"
    python = rf"\S*python[\d.]*: can't open file '{lost}'"
    pattern = rf"(?:{shell}|{python}): (?:\[Errno 2\] )?No such file(?: or directory)?"
    return re.fullmatch(pattern, stderr) is not None


def _complains_of_syntax(process: Process, path: str, stderr: str) -> bool:
    """The hook's own shell reads the file without running it, and must say just the same."""
    script = process.argv[-1]
    line = first_line(script)
    if language(line) not in SHELLS:
        return False
    argv = [*interpreter(line), "-n", path]
    if WINDOWS:
        from ..windows.programs import find

        argv = [find(language(line), process.env), "-n", path]
    check = Process(argv, process.env, [], 5, process.deadline)
    host.run_all([check])

    def gist(text: str) -> list[str]:
        return text.replace(f"{script}:", "").replace(f"{path}:", "").split()

    complaint = gist(check.stderr.decode("utf-8", "replace"))
    # With status 0 it is only a warning, unless it is about bash's [[ ]].
    is_fatal = bool(check.status) or "conditional" in complaint
    return is_fatal and complaint == gist(stderr)

"""Run a rule's commands, and make an answer of how they end."""

from __future__ import annotations

import os
from time import monotonic

from ..answers.answer import Answer, failed, unjudged
from ..contract import DEFAULT_TIMEOUT, WINDOWS
from ..host import host
from ..process import Process
from .lines import FILES, argv_for, is_missing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

_LAST_LINES = 40
_LAST_CHARACTERS = 4000
# More files than fit in this many characters go to further runs of the command.
_MAX_ARGUMENTS = 6000 if WINDOWS else 100_000
_MAX_SHOWN = 200


class _Check(Process):
    """Only the end of its output is kept, however much it prints."""

    def take(self, chunk: bytes, buffer: bytearray) -> None:
        self.stdout += chunk
        del self.stdout[: -16 * _LAST_CHARACTERS]


def answer_by_command(
    hook: Json, files: list[str], event: Json, env: dict[str, str], deadline: float
) -> Answer:
    """The commands run in turn, until one fails. They share the rule's timeout."""
    rule = hook["rule"]
    started = monotonic()
    answer = Answer(hook["name"])
    lines = rule["run"] if "run" in rule else [rule["say_output"]]
    allowed = min(hook.get("timeout", DEFAULT_TIMEOUT), deadline - started)
    said = []
    # An earlier command may have removed a file, so each line's are looked up when it is due.
    for line, batch in ((a, b) for a in lines for b in _batches(a, files, event["project_dir"])):
        own = dict(env)
        argv = argv_for(line, batch, own, merges="run" in rule)
        process = (_Check if "run" in rule else Process)(argv, own, [], allowed, started + allowed)
        host.run_all([process])
        if process.failure.startswith("timed out"):
            process.time_out(allowed)
        if process.status != 0:
            answer = _failure(hook, line, batch, process)
            break
        said.append(_text(process.stdout))
    else:
        answer.context = "" if "run" in rule else "\n".join(said).strip()
    answer.seconds = monotonic() - started
    return answer


def _batches(line: str, files: list[str], project: str) -> list[list[str]]:
    """The files of each run of a line. One that takes files has no run without any."""
    if FILES not in line:
        return [[]]
    # The real path of a link comes after it, and stands for both.
    by_target = {os.path.realpath(path): path for path in files if os.path.isfile(path)}
    batches: list[list[str]] = []
    room = 0
    for path in by_target.values():
        room -= len(path) + 3
        if room < 0:
            batches.append([])
            room = _MAX_ARGUMENTS - len(path)
        batches[-1].append(_argument(path, project))
    return batches


def _argument(path: str, project: str) -> str:
    """A path from the project root, which no program takes for an option or a list of options."""
    start = f"{project.rstrip('/')}/"
    if not path.startswith(start):
        return path
    inside = path[len(start) :]
    is_plain = (inside[0].isalnum() or inside[0] in "._") and "=" not in inside
    return inside if is_plain else f"./{inside}"


def _failure(hook: Json, line: str, files: list[str], process: Process) -> Answer:
    rule = hook["rule"]
    output = _text(process.stdout if "run" in rule else process.stderr)
    tail = "\n".join(output.splitlines()[-_LAST_LINES:])[-_LAST_CHARACTERS:]
    where = "" if rule["name"] == hook["name"] else f" in its rule {rule['name']}"
    if process.is_starved:
        return unjudged(hook, process.failure)
    if process.status is None:
        return failed(hook, f"{process.failure}{where}", tail)
    if is_missing(line, process):
        return failed(hook, f"has a command that cannot be started{where}", tail)
    error = f"has a command that exited with status {process.status}{where}"
    if "run" not in rule:
        return failed(hook, error, tail)
    shown = line.replace(FILES, _shortened(" ".join(files)))
    reason = f"Rule {rule['name']}: `{shown}` failed with status {process.status}.\n{tail}".strip()
    if hook["needs"]:
        return Answer(hook["name"], "block", reason)
    # Nothing can be blocked on this trigger, but the model or the user may still hear of it.
    answer = failed(hook, error, tail)
    answer.context = reason
    return answer


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}..."


def _text(output: bytearray) -> str:
    """Without colours."""
    text = output.decode("utf-8", "replace").lstrip("\ufeff").rstrip()
    if "\x1b[" not in text:
        return text
    import re

    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)

"""Run pip, uv and npm with the user's settings, and none of the project's."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from hubbound.files import programs
from hubbound.machine import Machine
from hubbound.registry.urls import scrub

_PATIENCE = 900
# These say where packages go or which project is meant, not where packages come from.
_DROPPED = (
    *("PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX"),
    *("UV_PROJECT", "UV_WORKING_DIR", "UV_WORKING_DIRECTORY", "UV_SYSTEM_PYTHON", "UV_PYTHON"),
    *("NPM_CONFIG_LOCAL_PREFIX", "NPM_CONFIG_WORKSPACE"),
)
_SETTINGS_FILES = (
    *("PIP_CONFIG_FILE", "UV_CONFIG_FILE"),
    *("NPM_CONFIG_USERCONFIG", "NPM_CONFIG_GLOBALCONFIG"),
)
_NOISE = r"(?i)^(npm (notice|warn)|warning: |\[notice\]|npm (error|err!)\s*$)|complete log"
# Only its verbose output tells where pip looked, and that an index refused it or did not answer.
_PIP_LOOKED = r"(?m)^Looking in (?:indexes|links): .*"
_PIP_UNANSWERED = r"(?m)^\s*(Could not fetch URL \S+ (?!404 ).*?)(?: - skipping)?$"
# How pip and uv say that no versions go together.
_NO_FIT = r"No matching distribution|ResolutionImpossible|requires a different Python|No solution"
#: How uv, and the Python that pip would build a package with, refuse one from a URL.
URL_DEPENDENCY = "was included as a URL dependency"
_NPM_HINTS = {
    "EINTEGRITY": "your registry has other bytes than the hook's lock file records. Ask its owner.",
    "E404": "name the registry in your own .npmrc. A project's is not read.",
    "E401|E403": "sign in to the registry with npm.",
    "EUSAGE|ETARGET": "if your registry has that version, the hook's lock file does not fit its "
    "package.json: tell its author.",
}


class BuildFailed(Exception):
    """Why an environment could not be built, and the next step."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint


class NoFit(BuildFailed):
    """The index answered, and has no versions that fit. Another Python may fit some."""


def by_a_url(name: str) -> BuildFailed:
    """The refusal of a dependency that no index serves."""
    hint = "tell the hook's author: only names and versions are accepted."
    return BuildFailed(f"a package depends on {name} by a URL", hint)


def variables_of(machine: Machine) -> dict[str, str]:
    """The user's variables, as a tool that runs in another folder needs them."""
    env = {key: value for key, value in machine.env.items() if key.upper() not in _DROPPED}
    for key, value in env.items():
        if key.upper() in _SETTINGS_FILES and os.path.isfile(machine.path(value)):
            env[key] = str(machine.path(value))
    return env | {"PYTHONIOENCODING": "utf-8", "NO_COLOR": "1"}


def run_tool(name: str, argv: list[str], cwd: Path, env: Mapping[str, str]) -> str:
    """Run a tool, and return its output. Raises BuildFailed with what it said."""
    result = programs.run(argv, cwd=cwd, env={**env, "PWD": str(cwd)}, timeout=_PATIENCE)
    output = result.stdout.decode(errors="replace")
    if result.returncode:
        complaint = result.stderr.decode(errors="replace") or output
        raise _failure(name, complaint.strip() or f"status {result.returncode}", output)
    return output


def _failure(name: str, complaint: str, output: str) -> BuildFailed:
    if URL_DEPENDENCY in " ".join(f"{complaint} {output}".split()):
        return by_a_url("another")
    hint = f"check the network, and the index and the login in your own {name} settings."
    if unanswered := re.search(_PIP_UNANSWERED, output):
        return BuildFailed(f"{name} says: {_gist(unanswered[1])}", hint)
    cause = f"{name} says: " + _gist("\n".join([*re.findall(_PIP_LOOKED, output), complaint]))
    if re.search(_NO_FIT, complaint):
        return NoFit(cause, "check that your index has these versions, or tell the hook's author.")
    for codes, advice in _NPM_HINTS.items():
        if re.search(rf"code (?:{codes})\b", complaint):
            return BuildFailed(cause, advice)
    return BuildFailed(cause, hint)


def _gist(text: str) -> str:
    text = text.partition("Clean install a project")[0]  # npm's usage
    lines = [line.strip() for line in text.splitlines() if not re.search(_NOISE, line)]
    said = scrub(" ".join(filter(None, lines))).rstrip(".")
    return said if len(said) <= 700 else f"{said[:350]} ... {said[-350:]}"

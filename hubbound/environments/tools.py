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
# Of pip's warnings only the last retry stays, since it tells that the network is the cause.
_NOISE = (
    r"(?i)^(npm (notice|warn)|warning: (?!retrying.*total=0)|\[notice\]|npm (error|err!)\s*$)"
    r"|complete log"
)
# How pip, uv and npm say that no versions go together.
_NO_FIT = (
    r"No matching distribution|ResolutionImpossible|requires a different Python"
    r"|No solution found|code ERESOLVE|code EUSAGE"
)


class BuildFailed(Exception):
    """Why an environment could not be built, and the next step."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint


class NoFit(BuildFailed):
    """The index answered, and has no versions that fit. Another way to build may find some."""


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
    if result.returncode == 0:
        return result.stdout.decode(errors="replace")
    text = (result.stderr or result.stdout).decode(errors="replace")
    cause = f"{name} says: {_gist(text) or f'status {result.returncode}'}"
    if re.search(_NO_FIT, text) and "Retrying" not in text:
        hint = f"check that {name} reaches an index that has them, or tell the hook's author."
        raise NoFit(cause, hint)
    raise BuildFailed(cause, f"check the network and your own {name} settings.")


def _gist(text: str) -> str:
    text = text.partition("Clean install a project")[0]  # npm's usage
    lines = [line.strip() for line in text.splitlines() if not re.search(_NOISE, line)]
    said = scrub(" ".join(filter(None, lines))).rstrip(".")
    return said if len(said) <= 700 else f"{said[:350]} ... {said[-350:]}"

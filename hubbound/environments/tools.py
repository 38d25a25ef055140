"""Run pip, uv and npm with the user's settings, and none of the project's."""

import re
from pathlib import Path

from hubbound.files import programs
from hubbound.machine import Machine
from hubbound.registry.urls import scrub

_PATIENCE = 900
# These say where packages go or which project is meant, not where packages come from.
_DROPPED = (
    *("PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX"),
    *("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_USER", "PIP_NO_DEPS", "PIP_REQUIREMENT"),
    *("UV_PROJECT", "UV_WORKING_DIR", "UV_WORKING_DIRECTORY", "UV_SYSTEM_PYTHON", "UV_PYTHON"),
    *("NPM_CONFIG_LOCAL_PREFIX", "NPM_CONFIG_GLOBAL"),
)
# Of pip's warnings only the last retry stays, since it tells that the network is the cause.
_NOISE = (
    r"(?i)^(npm (notice|warn)|warning: (?!retrying.*total=0)|\[notice\]|npm (error|err!)\s*$)"
    r"|complete log"
)


class BuildFailed(Exception):
    """Why an environment could not be built, and the next step."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint


def run_tool(name: str, argv: list[str], folder: Path, machine: Machine) -> None:
    """Run a tool in a build's folder. Raises BuildFailed with what it said."""
    env = {key: value for key, value in machine.env.items() if key.upper() not in _DROPPED}
    result = programs.run(argv, cwd=folder, env=env | {"PWD": str(folder)}, timeout=_PATIENCE)
    if result.returncode == 0:
        return
    text = (result.stderr or result.stdout).decode(errors="replace")
    text = text.partition("Clean install a project")[0]  # npm's usage
    lines = [line.strip() for line in text.splitlines() if not re.search(_NOISE, line)]
    said = scrub(" ".join(filter(None, lines)))
    if len(said) > 700:
        said = f"{said[:350]} ... {said[-350:]}"
    hint = (
        f"if {name} cannot reach or find a package, check the network and your own {name} "
        "settings. If no version fits, tell the hook's author."
    )
    raise BuildFailed(f"{name} says: {said.rstrip('.') or f'status {result.returncode}'}", hint)

"""Find a build of packages, and fit a hook to it. Nothing is built here."""

from __future__ import annotations

import os

from ..contract import WINDOWS
from ..fastjson import dumps
from ..shebang import first_line, interpreter, language

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

#: In a Node environment, the copy of the artifact that runs.
COPY = "artifact"
#: In a Python environment, its interpreter.
PYTHON = "Scripts/python.exe" if WINDOWS else "bin/python"


def identity_of(record: Json) -> str:
    """The name of the build that a receipt's record of an environment describes."""
    from hashlib import sha256

    parts = [record.get(key) for key in ("kind", "requirements", "python", "digest")]
    packages = sorted(record.get("packages", {}).items())
    packages += sorted(record.get("wheels", {}).items())
    return sha256(dumps([*parts, packages]).encode()).hexdigest()[:32]


def routed(records: list[Json] | dict[str, str]) -> dict[str, str]:
    """Each Python entrypoint's environment, and under no name the whole artifact's."""
    if isinstance(records, dict):  # a route's file has them like that
        return records
    return {record.get("entrypoint", ""): identity_of(record) for record in records}


def pointer_for(state: str, identity: str) -> str:
    """The file that says where a build is. The cache's place differs from system to system."""
    return f"{state}/environments/{identity}"


def built_at(state: str, identity: str) -> str:
    """The folder of a build, or nothing if there is none."""
    try:
        with open(pointer_for(state, identity), "rb") as file:
            version, _, folder = file.read().partition(b"\n")
    except OSError:
        return ""
    path = os.fsdecode(folder[:-1])
    return path if version == b"format=1" and os.path.isdir(path) else ""


def enter(hook: Json, state: str, env: dict[str, str]) -> list[str]:
    """Fit the hook's folder and `env` to its environments, and return what goes before its path.

    Raises LookupError if one of them is not built.
    """
    environments = routed(hook["environments"])
    if "" in environments:
        build = built_at(state, environments[""])
        if not build or not os.path.exists(f"{build}/{COPY}/{hook['entrypoint']}"):
            raise LookupError
        hook["folder"] = f"{build}/{COPY}"
        _put_first(f"{build}/node_modules/.bin", env)
    if hook["entrypoint"] not in environments:
        return []
    build = built_at(state, environments[hook["entrypoint"]])
    if not build or not os.path.exists(f"{build}/{PYTHON}"):
        raise LookupError
    _put_first(os.path.dirname(f"{build}/{PYTHON}"), env)
    for name in ("PYTHONHOME", "PYTHONPATH"):  # they would put other versions in front
        env.pop(name, None)
    line = first_line(f"{hook['folder']}/{hook['entrypoint']}")
    flags = " ".join(interpreter(line)).rpartition(language(line) or "\n")[2]
    return [f"{build}/{PYTHON}", *flags.split()]


def _put_first(folder: str, env: dict[str, str]) -> None:
    env["PATH"] = os.path.normpath(folder) + os.pathsep + env.get("PATH", os.defpath)

"""What pip and uv are told of the user's indexes. Neither reads the other's settings."""

import ast
import os
import re
import sys
from pathlib import Path
from typing import Any

import msgspec

from hubbound.environments.interpreters import Python
from hubbound.environments.tools import run_tool, variables_of
from hubbound.files.text import parse_toml, read_bytes
from hubbound.machine import Machine
from hubbound.runtime.contract import WINDOWS

#: With -P, a pip.py in the working folder is not what runs.
PIP = [sys.executable, "-P", "-m", "pip", "--no-input", "--disable-pip-version-check"]
_TRUE = ("1", "true", "yes", "on", "y", "t")
_NAMED = r"^[\w.-]+="


class Indexes(msgspec.Struct, frozen=True):
    """Where one tool looks for packages."""

    #: The index that takes the place of the public one.
    default: str = ""
    extra: list[str] = []
    #: Folders and pages of wheels.
    links: list[str] = []
    no_index: bool = False

    @property
    def are_own(self) -> bool:
        """Whether the tool is told of any."""
        return self != Indexes()

    @property
    def are_closed(self) -> bool:
        """Whether the tool leaves the public index out."""
        return bool(self.default) or self.no_index


def pip_settings(python: Python, folder: Path, machine: Machine) -> dict[str, str]:
    """What `pip install` goes by, as the variables that say the same."""
    env = variables_of(machine) | {"PIP_QUIET": "0"}
    listed = run_tool("pip", [*PIP, "config", "list"], folder, env)
    # An installation has a settings file of its own, which pip reads only on that Python.
    if os.path.exists(f"{python.prefix}/{'pip.ini' if WINDOWS else 'pip.conf'}"):
        argv = [*PIP, "--python", python.program, "config", "list"]
        listed += run_tool("pip", argv, folder, env)
    settings = {}
    for section in ("global", "install", ":env:"):
        for key, value in re.findall(rf"^{section}\.([\w-]+)=('.*'|\".*\")", listed, re.M):
            if text := ast.literal_eval(value):
                settings[f"PIP_{key.upper().replace('-', '_')}"] = text
    return settings


def pip_indexes(settings: dict[str, str]) -> Indexes:
    """The indexes in pip's settings."""
    return Indexes(
        default=settings.get("PIP_INDEX_URL") or settings.get("PIP_PYPI_URL", ""),
        extra=settings.get("PIP_EXTRA_INDEX_URL", "").split(),
        links=settings.get("PIP_FIND_LINKS", "").split(),
        no_index=settings.get("PIP_NO_INDEX", "").lower() in _TRUE,
    )


def uv_indexes(machine: Machine) -> Indexes:
    """The indexes in uv's variables, the user's uv.toml and the system's."""
    env = machine.env
    defaults = [env.get("UV_DEFAULT_INDEX"), env.get("UV_INDEX_URL")]
    extra = f"{env.get('UV_INDEX', '')} {env.get('UV_EXTRA_INDEX_URL', '')}".split()
    links = list(filter(None, env.get("UV_FIND_LINKS", "").split(",")))
    no_index = False
    for path in _uv_files(machine):
        top = parse_toml(read_bytes(path) or b"", machine.show(path))
        for table in [*_tables(top.get("pip")), top]:
            for index in _tables(table.get("index")):
                if index.get("default"):
                    defaults.append(index.get("url"))
                elif not index.get("explicit"):
                    extra += _texts(index.get("url"))
            defaults.append(table.get("index-url"))
            extra += _texts(table.get("extra-index-url"))
            links += _texts(table.get("find-links"))
            no_index = no_index or table.get("no-index") is True
    default = next(filter(None, _texts(defaults)), "")
    extra = [re.sub(_NAMED, "", url) for url in extra]
    return Indexes(re.sub(_NAMED, "", default), extra, links, no_index)


def _uv_files(machine: Machine) -> list[Path]:
    env = machine.env
    if named := env.get("UV_CONFIG_FILE"):
        return [machine.path(named)]
    if env.get("UV_NO_CONFIG", "").lower() in _TRUE:
        return []
    if WINDOWS:
        user = env.get("APPDATA") or machine.home / "AppData/Roaming"
        system = [f"{env.get('SYSTEMDRIVE', 'C:')}/ProgramData"]
    else:
        user = env.get("XDG_CONFIG_HOME") or machine.home / ".config"
        system = [*(env.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
    files = [Path(folder, "uv/uv.toml") for folder in system if os.path.isabs(folder)]
    return [Path(user, "uv/uv.toml"), *list(filter(os.path.isfile, files))[:1]]


def _tables(value: object) -> list[dict[str, Any]]:
    return [item for item in _items(value) if isinstance(item, dict)]


def _texts(value: object) -> list[str]:
    return [item for item in _items(value) if isinstance(item, str)]


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]

"""What pip and uv are told of the user's indexes. Neither reads the other's settings."""

import ast
import os
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from hubbound.environments.interpreters import Python
from hubbound.environments.tools import run_tool, variables_of
from hubbound.files.text import parse_toml, read_bytes
from hubbound.files.values import as_list
from hubbound.machine import Machine
from hubbound.runtime.contract import WINDOWS

#: With -P, a pip.py in the working folder is not what runs.
PIP = [sys.executable, "-P", "-m", "pip", "--no-input", "--disable-pip-version-check"]
_TRUE = ("1", "true", "yes", "on", "y", "t")


class Indexes(msgspec.Struct, frozen=True):
    """Where one tool looks for packages."""

    #: The index that takes the place of the public one.
    default: str = ""
    extra: list[str] = []
    #: Folders and pages of wheels.
    links: list[str] = []
    no_index: bool = False
    #: Those of the indexes that are one page of wheels, which only uv has.
    flat: list[str] = []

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
    defaults = _in_variables(("UV_DEFAULT_INDEX", "UV_INDEX_URL"), machine)
    extra = _in_variables(("UV_INDEX", "UV_EXTRA_INDEX_URL"), machine)
    links = list(filter(None, env.get("UV_FIND_LINKS", "").split(",")))
    no_index = False
    flat = []
    for path in _uv_files(machine):
        top = parse_toml(read_bytes(path) or b"", machine.show(path))
        for table in [*_tables(top.get("pip")), top]:
            for index in _tables(table.get("index")):
                name = str(index.get("name", ""))
                urls = [_with_login(url, name, machine) for url in _urls(index.get("url"), path)]
                if index.get("format") == "flat":
                    flat += urls
                if index.get("default"):
                    defaults += urls
                elif not index.get("explicit"):
                    extra += urls
            defaults += _urls(table.get("index-url"), path)
            extra += _urls(table.get("extra-index-url"), path)
            links += _urls(table.get("find-links"), path)
            no_index = no_index or table.get("no-index") is True
    return Indexes(defaults[0] if defaults else "", extra, links, no_index, flat)


def _in_variables(variables: tuple[str, ...], machine: Machine) -> list[str]:
    """The indexes in some variables, each as `URL` or `NAME=URL`."""
    text = " ".join(machine.env.get(variable, "") for variable in variables)
    found = re.findall(r"(?:([\w.-]+)=)?(\S+)", text)
    return [_with_login(url, name, machine) for name, url in found]


def _with_login(url: str, name: str, machine: Machine) -> str:
    """An index's address, with the login that uv takes from the variables of its name."""
    prefix = "UV_INDEX_" + re.sub(r"\W", "_", name).upper()
    user, password = (machine.env.get(f"{prefix}_{part}", "") for part in ("USERNAME", "PASSWORD"))
    if not name or not (user or password):
        return url
    login = f"{quote(user, safe='')}:{quote(password, safe='')}"
    return re.sub(r"^(https?://)(?:[^/]*@)?", rf"\g<1>{login}@", url)


def _urls(value: object, file: Path) -> list[str]:
    """The addresses in a setting. A path there leads from the settings' folder."""
    texts = [item for item in as_list(value) if isinstance(item, str) and item]
    return [text if "://" in text else (file.parent / text).as_uri() for text in texts]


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
    return [machine.path(user) / "uv/uv.toml", *list(filter(os.path.isfile, files))[:1]]


def _tables(value: object) -> list[dict[str, Any]]:
    return [item for item in as_list(value) if isinstance(item, dict)]

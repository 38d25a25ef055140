"""Choose between uv and pip, so that the choice never sends a name to the public index."""

import os
from pathlib import Path
from typing import NamedTuple

from hubbound.artifact.requires import fits, version_of
from hubbound.environments.indexes import Indexes, pip_indexes, pip_settings, uv_indexes
from hubbound.environments.interpreters import Python
from hubbound.environments.pip import Pip
from hubbound.environments.tools import variables_of
from hubbound.environments.uv import UV_VERSIONS, Uv
from hubbound.files.programs import find
from hubbound.machine import Machine

# With one of these settings, pip may reach an index that uv cannot. Beside each is uv's variable.
_WAYS_OUT = {
    "PIP_PROXY": "ALL_PROXY",
    "PIP_CERT": "SSL_CERT_FILE",
    "PIP_CLIENT_CERT": "SSL_CLIENT_CERT",
}


class Installers(NamedTuple):
    """The tool that installs the wheels, and any that can list those of other platforms."""

    installer: Pip | Uv
    lister: Uv | None


def installers_for(python: Python, folder: Path, machine: Machine) -> Installers:
    """The tool that is told of an index installs. If both are or neither is, uv comes first."""
    program = find("uv", machine.env)
    if not program or not fits(version_of(program, machine) or "0", UV_VERSIONS):
        settings = pip_settings(python, folder, machine)
        return Installers(Pip(settings | _from_uv(pip_indexes(settings), machine), machine), None)
    of_uv = uv_indexes(machine)
    settings = {} if of_uv.are_closed else pip_settings(python, folder, machine)
    of_pip = pip_indexes(settings)
    env = variables_of(machine) | _from_pip(of_pip, machine)
    ways_out = {_WAYS_OUT[key]: settings[key] for key in _WAYS_OUT.keys() & settings.keys()}
    if not of_uv.are_own and (of_pip.are_own or ways_out):
        return Installers(Pip(settings, machine), Uv(program, env | ways_out, of_pip.no_index))
    if of_pip.no_index and of_uv.extra:
        env["UV_INDEX_URL"] = of_uv.extra[-1]  # in place of the public one
    uv = Uv(program, env, no_index=of_pip.no_index and not of_uv.extra)
    return Installers(uv, uv)


def _from_uv(of_pip: Indexes, machine: Machine) -> dict[str, str]:
    """uv's first index, for a pip that would ask the public one.

    uv asks a later index only for what the first lacks, but pip would ask all of them.
    """
    if of_pip.are_closed:
        return {}
    of_uv = uv_indexes(machine)
    first = [*of_uv.extra, of_uv.default][0]
    links = [*of_pip.links, *of_uv.links]
    variables = {"PIP_INDEX_URL": first, "PIP_NO_INDEX": "1" if of_uv.no_index else ""}
    if first in of_uv.flat:
        links.append(first)
        variables = {"PIP_NO_INDEX": "1"}
    variables["PIP_FIND_LINKS"] = " ".join(links)
    return {name: value for name, value in variables.items() if value}


def _from_pip(of_pip: Indexes, machine: Machine) -> dict[str, str]:
    """pip's indexes, for uv. They come after its own, and before the public one or in its place."""
    extra = [*machine.env.get("UV_EXTRA_INDEX_URL", "").split(), *of_pip.extra]
    links = machine.env.get("UV_FIND_LINKS", "").split(",")
    for link in of_pip.links:
        if "://" in link:
            links.append(link)
        elif os.path.exists(machine.path(link)):  # uv stops at a missing folder, and pip does not
            links.append(str(machine.path(link)))
    variables = {
        "UV_INDEX_URL": of_pip.default,
        "UV_EXTRA_INDEX_URL": " ".join(extra),
        "UV_FIND_LINKS": ",".join(filter(None, links)),
    }
    return {name: value for name, value in variables.items() if value}

"""Choose between uv and pip, so that the choice never sends a name to the public index."""

from pathlib import Path

from hubbound.artifact.requires import fits, version_of
from hubbound.environments.indexes import Indexes, pip_indexes, pip_settings, uv_indexes
from hubbound.environments.interpreters import Python
from hubbound.environments.pip import Pip
from hubbound.environments.tools import variables_of
from hubbound.environments.uv import UV_VERSIONS, Uv
from hubbound.files.programs import find
from hubbound.machine import Machine

# With one of these, pip may reach an index that uv cannot.
_WAYS_OUT = {"PIP_PROXY", "PIP_CERT", "PIP_CLIENT_CERT"}


def installer_for(python: Python, folder: Path, machine: Machine) -> Pip | Uv:
    """The tool that is told of an index. If both are or neither is, uv comes first."""
    program = find("uv", machine.env)
    has_uv = program and fits(version_of(program, machine) or "0", UV_VERSIONS)
    if has_uv and uv_indexes(machine).are_closed:
        return Uv(program, variables_of(machine))
    settings = pip_settings(python, folder, machine)
    of_pip = pip_indexes(settings)
    if not has_uv and of_pip.are_closed:
        return Pip(settings, machine)
    of_uv = uv_indexes(machine)
    if not has_uv:
        return Pip(settings | _for_pip(of_uv, of_pip), machine)
    if of_uv.are_own:
        return Uv(program, variables_of(machine) | _for_uv(of_pip, machine))
    if of_pip.are_own or settings.keys() & _WAYS_OUT:
        return Pip(settings, machine)
    return Uv(program, variables_of(machine))


def _for_pip(of_uv: Indexes, of_pip: Indexes) -> dict[str, str]:
    """uv asks a later index only for what the first lacks, but pip would ask all of them."""
    variables = {"PIP_FIND_LINKS": " ".join([*of_pip.links, *of_uv.links])}
    if first := [*of_uv.extra, of_uv.default][0]:
        variables["PIP_INDEX_URL"] = first
    if of_uv.no_index:
        variables["PIP_NO_INDEX"] = "1"
    return variables


def _for_uv(of_pip: Indexes, machine: Machine) -> dict[str, str]:
    """pip's indexes come after uv's own, and before the public one or in its place."""
    extra = [*machine.env.get("UV_EXTRA_INDEX_URL", "").split(), *of_pip.extra]
    links = [link if "://" in link else str(machine.path(link)) for link in of_pip.links]
    variables = {
        "UV_INDEX_URL": of_pip.default,
        "UV_EXTRA_INDEX_URL": " ".join(extra),
        "UV_FIND_LINKS": ",".join(filter(None, [machine.env.get("UV_FIND_LINKS"), *links])),
    }
    return {name: value for name, value in variables.items() if value}

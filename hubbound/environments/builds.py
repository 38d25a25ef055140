"""Find an environment's build in the user's cache, or make it.

Each build has a folder of its own, and comes into use when one file is made to point at it. So
no event sees half a build, and commands that build side by side need no lock.
"""

import os
from pathlib import Path

from msgspec.structs import replace

from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.model import Artifact
from hubbound.environments import node, python
from hubbound.environments.tools import BuildFailed
from hubbound.errors import HubBoundError
from hubbound.files.temporary import TemporaryFolder
from hubbound.files.transaction import write_file
from hubbound.machine import Machine
from hubbound.runtime.packages.builds import built_at, pointer_for


def is_built(environment: Environment, artifact: Artifact, machine: Machine) -> bool:
    """Whether this machine has a whole build of an environment."""
    folder = built_at(str(machine.state), environment.identity)
    if not folder:
        return False
    build = Path(folder)
    if environment.kind == "node":
        return node.is_whole(artifact, build)
    return python.is_whole(build)


def ensure(
    environment: Environment, artifact: Artifact, machine: Machine, keeps: bool = True
) -> Environment:
    """Build an environment unless it is there, and return it with its exact versions."""
    if is_built(environment, artifact, machine):
        return environment
    name = artifact.manifest.name
    verb = "installing" if keeps else "trying"
    machine.listener.notify(f"{verb} the packages of {name}: {str(environment)[:200]}")
    builds = machine.cache / "environments"
    builds.mkdir(parents=True, exist_ok=True)
    folder = TemporaryFolder(f"{name}-", builds)
    try:
        with machine.listener.working(f"building the environment of {name}"):
            built = _build(environment, artifact, folder.path, machine)
        if keeps and not is_built(built, artifact, machine):
            _point(machine, built, str(folder.path))
            folder.keep()
    except BuildFailed as error:
        message = f"the packages of {name} could not be installed: {error.cause}."
        raise HubBoundError(message, error.hint) from None
    finally:
        folder.remove()
    return built


def lend(environment: Environment, owner: Machine, borrower: Machine) -> None:
    """Let a scratch machine use the real one's build."""
    _point(borrower, environment, built_at(str(owner.state), environment.identity))


def _build(wanted: Environment, artifact: Artifact, folder: Path, machine: Machine) -> Environment:
    if wanted.kind == "node":
        node.build_node(artifact, folder, machine)
        return wanted
    python.build_python(wanted, folder, machine)
    # Another system may need more or fewer packages than the one that made the record.
    return replace(wanted, packages=wanted.packages or python.packages_in(folder))


def _point(machine: Machine, environment: Environment, folder: str) -> None:
    machine.state.mkdir(0o700, parents=True, exist_ok=True)
    pointer = Path(pointer_for(str(machine.state), environment.identity))
    write_file(pointer, os.fsencode(f"format=1\n{folder}\n"))

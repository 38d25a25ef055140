"""Find an environment's build in the user's cache, or make it.

Each build has a folder of its own, and comes into use when one file is made to point at it. So
no event sees half a build, and commands that build side by side need no lock.
"""

import os
from pathlib import Path

from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.model import Artifact
from hubbound.environments import node, python
from hubbound.environments.tools import BuildFailed
from hubbound.errors import HubBoundError
from hubbound.files.paths import remove_tree
from hubbound.files.temporary import TemporaryFolder
from hubbound.files.transaction import write_file
from hubbound.machine import Machine
from hubbound.runtime.packages.builds import built_at, pointer_for


def fault_of(environment: Environment, artifact: Artifact, machine: Machine) -> str:
    """What is wrong with a build, in words that follow "its packages". A whole one has none."""
    folder = built_at(str(machine.state), environment.identity)
    if not folder:
        return "are not on this machine"
    if environment.kind == "node":
        return node.fault_of(artifact, Path(folder))
    try:
        return python.fault_of(environment, Path(folder), machine)
    except BuildFailed as error:
        return f"are not accepted, since {error.cause}"


def ensure(
    environment: Environment, artifact: Artifact, machine: Machine, keeps: bool, records: bool
) -> Environment:
    """Build an environment unless it is there.

    With `records`, the result gains the exact versions and the hashes that it lacks.
    """
    records = records and not environment.is_recorded
    if not records and not fault_of(environment, artifact, machine):
        return environment
    name = artifact.manifest.name
    verb = "installing" if keeps else "trying"
    machine.listener.notify(f"{verb} the packages of {name}: {str(environment)[:200]}")
    builds = machine.cache / "environments"
    builds.mkdir(parents=True, exist_ok=True)
    folder = TemporaryFolder(f"{name}-", builds)
    try:
        with machine.listener.working(f"building the environment of {name}"):
            if environment.kind == "node":
                node.build_node(artifact, folder.path, machine)
            else:
                environment = python.build_python(environment, folder.path, machine, records)
        if keeps:
            _put_in_use(environment, artifact, folder, machine)
    except BuildFailed as error:
        message = f"the packages of {name} could not be installed: {error.cause}."
        raise HubBoundError(message, error.hint) from None
    finally:
        folder.remove()
    return environment


def lend(environment: Environment, owner: Machine, borrower: Machine) -> None:
    """Let a scratch machine use the real one's build."""
    _point(borrower, environment, built_at(str(owner.state), environment.identity))


def _put_in_use(
    environment: Environment, artifact: Artifact, folder: TemporaryFolder, machine: Machine
) -> None:
    """Point at a new build, unless another command has made a whole one. Remove a broken one."""
    broken = built_at(str(machine.state), environment.identity)
    if not fault_of(environment, artifact, machine):
        return
    _point(machine, environment, str(folder.path))
    folder.keep()
    if Path(broken).parent == folder.path.parent:
        remove_tree(broken)


def _point(machine: Machine, environment: Environment, folder: str) -> None:
    machine.state.mkdir(0o700, parents=True, exist_ok=True)
    pointer = Path(pointer_for(str(machine.state), environment.identity))
    write_file(pointer, os.fsencode(f"format=1\n{folder}\n"))

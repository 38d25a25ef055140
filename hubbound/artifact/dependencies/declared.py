"""Find all that an artifact declares."""

from typing import TYPE_CHECKING

import msgspec

from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.model import Artifact
from hubbound.errors import Problem
from hubbound.files.shape import invalid

if TYPE_CHECKING:
    from hubbound.artifact.dependencies.npm_lock import NpmProject

_ONLY_NAMES = "HubBound accepts only names and versions, which come from each user's own index."


class Declared(msgspec.Struct):
    """An artifact's dependencies, and what is wrong with them."""

    environments: list[Environment] = []
    #: The manifest's `requires`, and the Python that a script without packages asks for.
    programs: dict[str, str] = {}
    #: The Python entrypoints that need nothing but the standard library and their own files.
    bare: list[str] = []
    npm: "NpmProject | None" = None
    problems: list[Problem] = []
    #: Why its hooks may fail: a script loads a package that nothing installs.
    lacking: list[str] = []


def declared_by(artifact: Artifact, digest: str = "") -> Declared:
    """Read the entrypoints' headers and any package.json. Most artifacts have neither."""
    declared = Declared(programs=dict(artifact.manifest.requires))
    for entrypoint in sorted({hook.entrypoint for hook in artifact.manifest.scripts}):
        if b"# /// script" in artifact.files[entrypoint]:
            _read_python(entrypoint, artifact.files[entrypoint], declared)
    if any(path.endswith("package.json") for path in artifact.files):
        _read_node(artifact, digest, declared)
    return declared


def accepted_from(artifact: Artifact, digest: str) -> Declared:
    """The same, for an artifact that is to run. The error lists what is not accepted."""
    declared = declared_by(artifact, digest)
    if any(problem.fatal for problem in declared.problems):
        raise invalid(artifact.manifest.name, declared.problems)
    return declared


def _read_python(entrypoint: str, script: bytes, declared: Declared) -> None:
    from hubbound.artifact.dependencies.pep723 import is_bare, read_header

    try:
        header = read_header(entrypoint, script)
    except ValueError as error:
        declared.problems.append(Problem(entrypoint, "", str(error), f"correct it. {_ONLY_NAMES}"))
        return
    if header and is_bare(script):
        declared.bare.append(entrypoint)
    if header and header.requirements:
        declared.environments.append(header)
    elif header and header.python:
        declared.programs.setdefault("python3", header.python)


def _read_node(artifact: Artifact, digest: str, declared: Declared) -> None:
    from hubbound.artifact.dependencies import npm_lock
    from hubbound.artifact.dependencies.npm_tree import loaded_packages

    for path in npm_lock.manifests_in(artifact.files):
        try:
            project = npm_lock.read_project(path, artifact.files)
        except (ValueError, RecursionError) as error:
            declared.problems.append(Problem(path, "", str(error), f"correct it. {_ONLY_NAMES}"))
            continue
        if project and declared.npm:
            message = "only one package.json with a lock file is installed"
            declared.problems.append(Problem(path, "", message, "merge the two."))
        elif project:
            declared.npm = project
            environment = Environment("node", digest=digest, packages=project.versions)
            declared.environments.append(environment)
        elif names := npm_lock.dependencies_in(artifact.files[path]):
            if loaded := names & loaded_packages(artifact.files):
                declared.lacking.append(f"it loads {min(loaded)}, and has no package-lock.json")
            message = "its packages are not installed, since the artifact has no lock file from npm"
            fix = "run `npm install --package-lock-only`, and add package-lock.json to files."
            declared.problems.append(Problem(path, "", message, fix, fatal=False))

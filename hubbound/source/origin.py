"""An artifact with what is known of its source, and locations as receipts hold them."""

import os
from pathlib import Path

import msgspec

from hubbound.artifact.archive import write_archive
from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.helpers import helper_problems
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.registry.locations import as_path, is_git, is_path, way_to
from hubbound.registry.origin import Origin
from hubbound.runtime.paths import is_absolute

_MAX_WARNINGS = 5


class Fetched(msgspec.Struct, frozen=True):
    """An artifact that has been read and checked, and what is known of its source."""

    artifact: Artifact
    #: The SHA-256 of the artifact as `pack` writes it.
    digest: str
    origin: Origin
    constraint: str = ""
    signers: list[str] = []
    #: The signers are ones that the user named for this registry.
    is_vouched: bool = False
    is_remote: bool = False
    warnings: list[str] = []
    #: Why its hooks would fail: helpers that they load and it lacks.
    lacking: list[str] = []
    signatures: list[str] = []
    #: Its packages, once an install has looked for them.
    environments: list[Environment] = []
    #: It is made from a plugin, and lacks some of that plugin's hooks.
    is_partial: bool = False
    #: For a rule, its place in the order of its settings file.
    order: int = 0
    #: Why its signatures could not be checked, if they could not.
    unchecked: HubBoundError | None = None

    @property
    def signer(self) -> str:
        """The first signer's fingerprint, or nothing."""
        return self.signers[0] if self.signers else ""


def fetched(artifact: Artifact, origin: Origin, folder: Path | None = None) -> Fetched:
    """An artifact with its digest, and warnings about helpers that it lacks."""
    problems = list(helper_problems(artifact, folder))
    return Fetched(
        artifact,
        sha256(write_archive(artifact)),
        origin,
        warnings=[str(problem) for problem in problems if not problem.fatal][:_MAX_WARNINGS],
        lacking=[str(problem) for problem in problems if problem.fatal],
    )


def portable(location: str, base: Path | None) -> str:
    """A location as a receipt holds it: a path is relative to `base`, if there is one."""
    path = as_path(location.removeprefix("git+"))
    if not is_absolute(path):
        return location
    if base:
        path = way_to(path, base)
        if ":" in path.partition("/")[0]:
            path = f"./{path}"  # or it would read as HOST:PATH
    if is_git(location) and not path.endswith(".git"):
        return f"git+{path}"
    return path


def restored(location: str, base: Path | None) -> str:
    """The inverse of `portable`."""
    bare = location.removeprefix("git+")
    if not is_path(bare):
        return location
    path = os.path.normpath(os.path.join(base or "/", as_path(bare))).replace(os.sep, "/")
    if location.startswith("git+"):
        return f"git+{path}"
    return path

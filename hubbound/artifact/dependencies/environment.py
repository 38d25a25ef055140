"""One set of packages, as an artifact declares it and as a receipt records it."""

from typing import Literal

import msgspec

from hubbound.artifact.vocabulary import Sha256
from hubbound.runtime.packages.builds import identity_of


class Environment(msgspec.Struct, frozen=True, omit_defaults=True):
    """The packages of one Python entrypoint, or those that npm installs for a whole artifact."""

    kind: Literal["python", "node"]
    #: For Python: the script, and its header's `dependencies` and `requires-python`.
    entrypoint: str = ""
    requirements: list[str] = []
    python: str = ""
    #: The header's `tool.uv.exclude-newer`.
    exclude_newer: str = ""
    #: For Node: the artifact's digest, since a copy of it runs beside the packages.
    digest: str = ""
    #: The exact versions. For Python there are none until it is first built.
    packages: dict[str, str] = {}
    #: For Python: the SHA-256 of each wheel, by its file name.
    wheels: dict[str, Sha256] = {}

    @property
    def is_recorded(self) -> bool:
        """Whether it has its exact versions and their hashes. A lock file holds those of Node."""
        return self.kind == "node" or bool(self.packages and self.wheels)

    @property
    def identity(self) -> str:
        """The same for all that can share one build."""
        return identity_of(msgspec.to_builtins(self))

    @property
    def as_declared(self) -> "Environment":
        """It without its exact versions and their hashes."""
        return msgspec.structs.replace(self, packages={}, wheels={})

    def __str__(self) -> str:
        exact = [f"{name} {version}" for name, version in self.packages.items()]
        return ", ".join(exact or self.requirements)


def has_own_python(environments: list[Environment], entrypoint: str) -> bool:
    """Whether a script runs on an environment's Python, and not on that of its `#!` line."""
    return any(environment.entrypoint == entrypoint for environment in environments)

"""Have the packages of artifacts built before anything is changed."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import Installed, State


def with_declared(state: State, found: Mapping[str, Fetched], afresh: bool) -> dict[str, Fetched]:
    """Artifacts with their environments. Requirements that are unchanged keep their versions."""
    declared = {}
    for name, item in found.items():
        recorded = item.environments
        if name in state.receipts and not afresh:
            recorded = recorded + state.receipts[name].environments
        accepted = accepted_from(item.artifact, item.digest)
        if accepted.environments and state.store.is_managed:
            raise HubBoundError(
                f"{name} has dependencies, which would be built in a folder of the user's.",
                "in system scope, install a version that ships all of its code.",
            )
        declared[name] = replace(
            item,
            environments=[pinned(each, recorded) for each in accepted.environments],
            warnings=item.warnings + list(map(str, accepted.problems)),
        )
    return declared


def pinned(environment: Environment, recorded: list[Environment]) -> Environment:
    """An environment with the exact versions that were recorded for the same requirements."""
    return next((each for each in recorded if each.as_declared == environment), environment)


def built(item: Fetched, machine: Machine, dry_run: bool = False) -> Fetched:
    """An artifact whose environments are on this machine, with their exact versions."""
    environments = [build(each, item.artifact, machine, dry_run) for each in item.environments]
    return replace(item, environments=environments)


def build(
    environment: Environment, artifact: Artifact, machine: Machine, dry_run: bool
) -> Environment:
    """Build an environment unless it is there. A dry run throws its build away."""
    from hubbound.environments.builds import ensure

    return ensure(environment, artifact, machine, keeps=not dry_run)


def unbuilt(state: State, item: Installed) -> Iterator[tuple[Environment, Artifact]]:
    """The recorded environments that this machine lacks, each with the artifact to build from."""
    receipt = item.receipt
    if not receipt.environments:
        return
    from hubbound.environments.builds import is_built

    on_disk = state.artifact_of(receipt)
    artifact = replace(on_disk, files=on_disk.files | item.files)
    # Builds are shared between projects, so an altered copy must never be taken for this one.
    is_intact = receipt.has_digest_of(artifact)
    for environment in receipt.environments:
        if environment.kind == "node" and not (is_intact and environment.digest == receipt.digest):
            continue  # that is drift
        if not is_built(environment, artifact, state.store.machine):
            yield environment, artifact

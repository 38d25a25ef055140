"""Build the packages of artifacts, before anything is changed."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.model import Artifact
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import Installed, State


def with_declared(state: State, fetched: Mapping[str, Fetched], afresh: bool) -> dict[str, Fetched]:
    """The artifacts, each with the environments that it declares.

    Requirements that are unchanged keep their recorded versions, unless `afresh` is set.
    """
    return {name: _with_declared(state, name, item, afresh) for name, item in fetched.items()}


def _with_declared(state: State, name: str, item: Fetched, afresh: bool) -> Fetched:
    recorded = list(item.environments)
    if name in state.receipts and not afresh:
        recorded += state.receipts[name].environments
    declared = accepted_from(item.artifact, item.digest)
    if declared.environments and state.store.is_managed:
        raise HubBoundError(
            f"{name} has dependencies, which would be built in a folder of the user's.",
            "in system scope, install a version that ships all of its code.",
        )
    environments = [pinned(environment, recorded) for environment in declared.environments]
    warnings = item.warnings + [str(problem) for problem in declared.problems]
    lacking = item.lacking + declared.lacking
    return replace(item, environments=environments, warnings=warnings, lacking=lacking)


def pinned(environment: Environment, recorded: list[Environment]) -> Environment:
    """An environment with the exact versions that were recorded for the same requirements.

    Other requirements are resolved anew, but a wheel that is known must keep its bytes.
    """
    if environment.is_recorded:
        return environment
    for candidate in recorded:
        if candidate.as_declared == environment:
            return candidate
    known = {file: digest for each in recorded for file, digest in each.wheels.items()}
    return replace(environment, wheels=known)


def built(item: Fetched, machine: Machine, dry_run: bool) -> Fetched:
    """Build an artifact's environments, and return it with their exact versions and hashes."""
    environments = [
        build(each, item.artifact, machine, dry_run, records=True) for each in item.environments
    ]
    return replace(item, environments=environments)


def build(
    environment: Environment, artifact: Artifact, machine: Machine, dry_run: bool, records: bool
) -> Environment:
    """Build an environment unless it is there. A dry run throws its build away."""
    from hubbound.environments.builds import ensure

    return ensure(environment, artifact, machine, keeps=not dry_run, records=records)


class Unbuilt(NamedTuple):
    """A recorded environment that this machine lacks, the artifact to build from, and the cause."""

    environment: Environment
    artifact: Artifact
    fault: str


def unbuilt(state: State, item: Installed) -> Iterator[Unbuilt]:
    """An artifact's environments that must be built."""
    receipt = item.receipt
    if not receipt.environments:
        return
    from hubbound.environments.builds import fault_of

    on_disk = state.artifact_of(receipt)
    artifact = replace(on_disk, files=on_disk.files | item.files)
    # Builds are shared between projects, so an altered copy must never be taken for this one.
    is_intact = receipt.has_digest_of(artifact)
    for environment in receipt.environments:
        is_drift = not is_intact or environment.digest != receipt.digest
        if environment.kind == "node" and is_drift:
            continue
        if fault := fault_of(environment, artifact, state.store.machine):
            yield Unbuilt(environment, artifact, fault)

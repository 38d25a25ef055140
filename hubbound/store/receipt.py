"""The ownership record of one installed artifact. Receipts are the lock file, and untrusted."""

from typing import Annotated, Literal

import msgspec

from hubbound.artifact.checks import matcher_problem, path_problem
from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.manifest import (
    Hook,
    Manifest,
    Mode,
    Name,
    Option,
    OptionName,
    Program,
    Sha256,
    Value,
    Version,
)
from hubbound.artifact.model import is_program
from hubbound.artifact.options import value_problems
from hubbound.files.paths import collisions
from hubbound.files.text import conflict_line, sha256
from hubbound.registry.origin import Origin
from hubbound.runtime.routes import merge_sides
from hubbound.source.origin import Fetched


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    """What HubBound installed, from where, and for which providers."""

    format: Literal[1]
    owner: Literal["hubbound"]
    name: Name
    version: Version
    description: str
    digest: Sha256
    source: Origin
    constraint: str
    signer: str
    providers: Annotated[list[Name], msgspec.Meta(min_length=1)]
    content: Annotated[list[Hook], msgspec.Meta(min_length=1)]
    files: dict[str, Sha256]
    executable: list[str]
    #: The options that the manifest declares, and the values that were set.
    options: dict[OptionName, Option] = {}
    values: dict[OptionName, Value] = {}
    mode: Mode = "enforce"
    requires: dict[Program, str] = {}
    environments: list[Environment] = []
    #: The entrypoints that run on the dispatcher's own Python, without site-packages.
    bare: list[str] = []
    #: The registry's signatures of the archive, so that a check needs no network.
    signatures: list[str] = []


def receipt_for(fetched: Fetched, providers: list[str]) -> Receipt:
    """The receipt of an artifact installed for some providers."""
    manifest = fetched.artifact.manifest
    files = fetched.artifact.files
    return Receipt(
        format=1,
        owner="hubbound",
        name=manifest.name,
        version=manifest.version,
        description=manifest.description,
        digest=fetched.digest,
        source=fetched.origin,
        constraint=fetched.constraint,
        signer=fetched.signer,
        providers=sorted(providers),
        content=manifest.hooks,
        files={path: sha256(data) for path, data in files.items()},
        executable=[path for path, data in files.items() if is_program(data)],
        options=manifest.options,
        requires=manifest.requires,
        environments=fetched.environments,
        bare=declared_by(fetched.artifact).bare,
        signatures=fetched.signatures,
    )


class Misplaced(ValueError):
    """A receipt in the folder of another name."""

    def __init__(self, name: str) -> None:
        super().__init__(f"it is for {name}")
        self.name = name


class _Versioned(msgspec.Struct):
    format: int = 1


_VERSION_DECODER = msgspec.json.Decoder(_Versioned)
_DECODER = msgspec.json.Decoder(Receipt)


def decode_receipt(data: bytes, name: str) -> Receipt:
    """The receipt of `name`. Raises ValueError with what is wrong with it."""
    text = data.decode("utf-8-sig")
    try:
        if _VERSION_DECODER.decode(text).format > 1:
            raise ValueError("a newer HubBound wrote it")
        receipt = _DECODER.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if line := conflict_line(text):
            raise ValueError(f"unresolved merge conflict at line {line}") from None
        raise ValueError(error) from None
    if receipt.name != name:
        raise Misplaced(receipt.name)
    for path in receipt.files:
        if why := path_problem(path):
            raise ValueError(f"{path} {why}")
    for one, other in collisions(receipt.files):
        raise ValueError(f"{one} and {other} are the same name on some file systems")
    for hook in receipt.content:
        if hook.entrypoint not in receipt.files:
            raise ValueError(f"its entrypoint {hook.entrypoint} is not among its files")
        if hook.exact and hook.protocol == "hubbound":
            raise ValueError("a hook has exact without an agent's protocol")
        if why := matcher_problem(hook.matcher):
            raise ValueError(f"its matcher is {why}")
    for problem in value_problems(receipt.options, receipt.values, ""):
        raise ValueError(f"its option {problem.key}: {problem.message}")
    return receipt


class Conflict(msgspec.Struct, frozen=True):
    """A receipt that a merge left in conflict."""

    #: Our side, for the providers of both, as the dispatcher reads it.
    receipt: Receipt
    #: The sides differ in nothing but providers, so that receipt is the resolution.
    is_settled: bool
    #: They differ in nothing but what a settings file says, so that can resolve it.
    is_of_settings: bool


def conflict_in(data: bytes, name: str) -> Conflict | None:
    """What can be read from a receipt in conflict. None if it is damaged in another way."""
    sides = []
    for side in merge_sides(data.decode(errors="replace")):
        try:
            sides.append(decode_receipt(side.encode(), name))
        except Misplaced:
            continue  # git took two new artifacts for one that both branches renamed
        except ValueError:
            return None
    if not sides:
        return None
    providers = sorted({provider for side in sides for provider in side.providers})
    joined = [msgspec.structs.replace(side, providers=providers) for side in sides]
    bare = [msgspec.structs.replace(side, values={}, mode="enforce") for side in joined]
    return Conflict(joined[0], joined[0] == joined[-1], bare[0] == bare[-1])


def manifest_of(receipt: Receipt) -> Manifest:
    """The inverse of `receipt_for`. Drift checks the digest of this, so no key may be lost."""
    content: Hook | list[Hook] = receipt.content
    if len(receipt.content) == 1:
        content = receipt.content[0]
    return Manifest(
        name=receipt.name,
        version=receipt.version,
        content=content,
        files=sorted(receipt.files),
        description=receipt.description,
        options=dict(sorted(receipt.options.items())),
        requires=dict(sorted(receipt.requires.items())),
    )

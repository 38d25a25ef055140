"""The ownership record of one installed artifact. Receipts are the lock file, and untrusted."""

from typing import Annotated, Literal

import msgspec

from hubbound.artifact.checks import path_problem
from hubbound.artifact.manifest import Hook, Manifest, Name, Sha256, Version
from hubbound.artifact.model import Artifact, is_program
from hubbound.files.paths import collisions
from hubbound.files.text import conflict_line, sha256
from hubbound.registry.origin import Fetched, Origin
from hubbound.runtime.routes import merge_sides


class Receipt(msgspec.Struct, frozen=True):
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


def receipt_for(fetched: Fetched, providers: list[str]) -> Receipt:
    """The receipt of an artifact installed for some providers."""
    manifest, files = fetched.artifact.manifest, fetched.artifact.files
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
    )


class Misplaced(ValueError):
    """A receipt in the folder of another name."""

    def __init__(self, name: str) -> None:
        super().__init__(f"it is for {name}")
        self.name = name


_DECODER = msgspec.json.Decoder(Receipt)


def decode_receipt(data: bytes, name: str) -> Receipt:
    """The receipt of `name`. Raises ValueError with what is wrong with it."""
    try:
        receipt = _DECODER.decode(data.removeprefix(b"\xef\xbb\xbf"))
    except (msgspec.DecodeError, RecursionError) as error:
        if line := conflict_line(data.decode(errors="replace")):
            raise ValueError(f"unresolved merge conflict at line {line}") from None
        raise ValueError(
            "a newer HubBound wrote it" if "$.format" in str(error) else error
        ) from None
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
    return receipt


class Conflict(msgspec.Struct, frozen=True):
    """A receipt that a merge left in conflict."""

    #: Our side, for the providers of both, as the dispatcher reads it.
    receipt: Receipt
    #: The sides differ in nothing but providers, so that receipt is the resolution.
    is_settled: bool


def conflict_in(data: bytes, name: str) -> Conflict | None:
    """What can be read from a receipt in conflict. None if it is damaged in another way."""
    try:
        ours, theirs = (decode_receipt(side.encode(), name) for side in merge_sides(data.decode()))
    except ValueError:
        return None
    providers = sorted({*ours.providers, *theirs.providers})
    ours, theirs = (msgspec.structs.replace(side, providers=providers) for side in (ours, theirs))
    return Conflict(ours, ours == theirs)


def artifact_of(receipt: Receipt, files: dict[str, bytes]) -> Artifact:
    """An installed artifact, put together again from its receipt and its files."""
    content = receipt.content if len(receipt.content) > 1 else receipt.content[0]
    manifest = Manifest(
        receipt.name, receipt.version, content, list(receipt.files), receipt.description
    )
    return Artifact(manifest, files)

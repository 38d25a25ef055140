"""The ownership record of one installed artifact. Receipts are the lock file, and untrusted."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from hubbound.artifact.archive import archive_without_allow, write_archive
from hubbound.artifact.checks import matcher_problem, path_problem
from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.manifest import Hook, Manifest, Option
from hubbound.artifact.model import Artifact, is_program
from hubbound.artifact.options import value_problems
from hubbound.artifact.vocabulary import (
    Mode,
    Name,
    OnError,
    OptionName,
    PartName,
    Program,
    Sha256,
    Value,
    Version,
)
from hubbound.files.paths import collisions
from hubbound.files.text import conflict_line, json_line, sha256
from hubbound.registry.origin import Origin
from hubbound.runtime.receipts import merge_sides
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
    #: The hooks, with the `on_error` that is in force. Without one, it is allow.
    content: Annotated[list[Hook], msgspec.Meta(min_length=1)]
    files: dict[str, Sha256]
    executable: list[str]
    #: The options that the manifest declares, and the values that were set.
    options: dict[OptionName, Option] = {}
    values: dict[OptionName, Value] = {}
    mode: Mode = "enforce"
    requires: dict[Program, str] = {}
    #: The parts of the dispatcher that it was released with.
    parts: list[PartName] = []
    environments: list[Environment] = []
    #: The entrypoints that run on the dispatcher's own Python, without site-packages.
    bare: list[str] = []
    #: The registry's signatures of the archive, so that a check needs no network.
    signatures: list[str] = []
    #: Each hook's `on_error` in the manifest, if any differs from that in `content`.
    stated_on_error: list[OnError | None] = []
    #: The `on_error` that the settings file puts in place of the author's.
    on_error: OnError | None = None
    #: Whether `hubbound allow` can lift its blocks, as the settings file says.
    exceptions: bool = True
    #: The artifact's files that would steer git in the store, and so are not written there.
    withheld: dict[str, bytes] = {}
    #: For a rule of the settings file that runs a command: those with a lower number run first.
    order: int = 0

    @property
    def is_rule(self) -> bool:
        """Whether it is of a rule in the settings file."""
        return self.source.kind == "rule"

    @property
    def entrypoints(self) -> list[str]:
        """The scripts of its hooks, each once."""
        return sorted({hook.entrypoint for hook in self.content if not hook.rule})

    @property
    def triggers(self) -> list[str]:
        """The triggers of its hooks, each once."""
        return list(dict.fromkeys(hook.trigger for hook in self.content))

    @property
    def stated_hooks(self) -> list[Hook]:
        """The hooks as the manifest has them."""
        if not self.stated_on_error:
            return self.content
        pairs = zip(self.content, self.stated_on_error, strict=True)
        return [replace(hook, on_error=stated) for hook, stated in pairs]

    @property
    def predates_failing_closed(self) -> bool:
        """Whether it records no `on_error` for a guard, as releases before 0.3.0 did."""
        return any(hook.is_guard and hook.on_error is None for hook in self.content)

    @property
    def fails_open_unasked(self) -> bool:
        """Whether it has a guard that lets a call through when it fails, for lack of that key."""
        return any(hook.blocks_by_default for hook in self.content)

    def runs_project_code(self, is_managed: bool) -> bool:
        """Whether any of its hooks needs trust. An administrator's rule must say so itself."""
        stated = [hook.rule if hook.rule and is_managed else hook for hook in self.content]
        return any(each.runs_project_code for each in stated)

    @property
    def pin(self) -> str:
        """The constraint that asks its source for this version. Only a registry has several."""
        return f"=={self.version}" if self.source.kind == "registry" else ""

    def runs_on(self, provider: str, trigger: str) -> bool:
        """Whether it is installed for a provider, and has a hook on a trigger."""
        return provider in self.providers and trigger in self.triggers

    def has_digest_of(self, artifact: Artifact) -> bool:
        """Whether a copy is byte for byte what was installed."""
        return sha256(write_archive(artifact)) == self.digest

    def is_of(self, fetched: Fetched) -> bool:
        """Whether a fetched artifact is the one that was installed."""
        if fetched.digest == self.digest:
            return True
        is_older = self.predates_failing_closed
        return is_older and sha256(archive_without_allow(fetched.artifact)) == self.digest


def with_on_error(receipt: Receipt, override: OnError | None) -> Receipt:
    """A receipt that records what is in force: the override, the author's choice or the default."""
    stated = receipt.stated_hooks
    content = []
    for hook in stated:
        if override and not hook.background:
            hook = replace(hook, on_error=override)
        elif hook.is_guard and hook.on_error is None:
            hook = replace(hook, on_error=hook.default_on_error)
        content.append(hook)
    differing = [] if content == stated else [hook.on_error for hook in stated]
    return replace(receipt, content=content, stated_on_error=differing, on_error=override)


def receipt_for(fetched: Fetched, providers: list[str]) -> Receipt:
    """The receipt of an artifact installed for some providers."""
    manifest = fetched.artifact.manifest
    files = dict(fetched.artifact.files)
    entrypoints = [hook.entrypoint for hook in manifest.hooks]
    steering = [path for path in files if steers_git(path) and path not in entrypoints]
    withheld = {path: files.pop(path) for path in steering}
    receipt = Receipt(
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
        parts=manifest.parts,
        environments=fetched.environments,
        bare=declared_by(fetched.artifact).bare,
        signatures=fetched.signatures,
        withheld=withheld,
        order=fetched.order,
    )
    return with_on_error(receipt, None)


def steers_git(path: str) -> bool:
    """Whether git takes orders from a file. They would outrank those at the store's top."""
    return path.rpartition("/")[2].lower() in (".gitattributes", ".gitignore")


def encode_receipt(receipt: Receipt) -> bytes:
    """A receipt as a reviewer reads it: a line for each key, and for each hook, file and option."""
    members = []
    for key, value in msgspec.to_builtins(receipt).items():
        text = json_line(value)
        if key == "content":
            text = _on_lines("[]", map(json_line, value), "  ")
        elif key == "environments":
            text = _on_lines("[]", map(_environment_on_lines, value), "  ")
        elif key in ("files", "options", "values"):
            text = _pairs_on_lines(value, "  ")
        members.append(f'"{key}": {text}')
    return f"{_on_lines('{}', members, '')}\n".encode()


def _environment_on_lines(environment: dict[str, Any]) -> str:
    wheels = environment.pop("wheels", None)
    line = json_line(environment)
    return f'{line[:-1]}, "wheels": {_pairs_on_lines(wheels, "    ")}}}' if wheels else line


def _pairs_on_lines(table: dict[str, Any], indent: str) -> str:
    pairs = (f"{json_line(name)}: {json_line(item)}" for name, item in table.items())
    return _on_lines("{}", pairs, indent)


def _on_lines(brackets: str, items: Iterable[str], indent: str) -> str:
    inside = ",".join(f"\n{indent}  {item}" for item in items)
    if not inside:
        return brackets
    return f"{brackets[0]}{inside}\n{indent}{brackets[1]}"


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
    if re.search(r"(?s)\0|file://.*%00", receipt.source.location + receipt.source.registry):
        raise ValueError("its source holds a NUL")
    if len(receipt.stated_on_error) not in (0, len(receipt.content)):
        raise ValueError("stated_on_error must have one item for each hook")
    for path in (*receipt.files, *receipt.withheld):
        if why := path_problem(path):
            raise ValueError(f"{path} {why}")
    for one, other in collisions(receipt.files):
        raise ValueError(f"{one} and {other} are the same name on some file systems")
    for hook in receipt.content:
        if hook.rule and (hook.entrypoint or len(hook.rule.actions) != 1):
            raise ValueError(f"its rule {hook.rule.name} must have one action, and no entrypoint")
        if not hook.rule and hook.entrypoint not in receipt.files:
            raise ValueError(f"its entrypoint {hook.entrypoint} is not among its files")
        if hook.exact and not hook.is_imported:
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
    is_of_providers: bool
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
    joined = [replace(side, providers=providers) for side in sides]
    ours = joined[0]
    theirs = joined[-1]
    return Conflict(
        receipt=ours,
        is_of_providers=ours == theirs,
        is_of_settings=_without_settings(ours) == _without_settings(theirs),
    )


def _without_settings(receipt: Receipt) -> Receipt:
    return with_on_error(replace(receipt, values={}, mode="enforce", exceptions=True), None)


def manifest_of(receipt: Receipt) -> Manifest:
    """The inverse of `receipt_for`. Drift checks the digest of this, so no key may be lost."""
    manifest = Manifest(
        name=receipt.name,
        version=receipt.version,
        content=[],
        files=sorted({*receipt.files, *receipt.withheld}),
        description=receipt.description,
        options=dict(sorted(receipt.options.items())),
        requires=dict(sorted(receipt.requires.items())),
        parts=receipt.parts,
    )
    return manifest.with_hooks(receipt.stated_hooks)

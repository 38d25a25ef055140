"""`hubbound export`: write artifacts as one plugin, for people who have no HubBound."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from hubbound.artifact.manifest import Hook, version_key
from hubbound.artifact.own_output import EXPORTED_STORE
from hubbound.artifact.syntax import SyntaxCheck
from hubbound.artifact.vocabulary import Mode
from hubbound.commands.install.new_code import refuse_syntax_errors
from hubbound.commands.install.request import by_name
from hubbound.errors import HubBoundError, nothing_changed
from hubbound.exporting import folder, wiring
from hubbound.exporting.store import store_files
from hubbound.exporting.wiring import About
from hubbound.machine import Machine
from hubbound.plan.options import Adjustment, Options, adjustment_for
from hubbound.plan.outcome import ArtifactOutcome
from hubbound.plan.providers import Adapters
from hubbound.provider.catalog import Catalog
from hubbound.provider.plugin_marks import artifact_name
from hubbound.provider.status import statuses_in
from hubbound.source.fetch import Sources
from hubbound.source.origin import Fetched
from hubbound.store.rules import find_rule

_VERSION = r"(?:(?:0|[1-9][0-9]*)\.){2}(?:0|[1-9][0-9]*)"


class Exported(msgspec.Struct, frozen=True):
    """A plugin that was written, and what its hooks do in each agent."""

    name: str
    version: str
    path: str
    artifacts: list[ArtifactOutcome]
    #: For each agent, the commands that install it.
    commands: dict[str, list[str]]
    notes: list[str]
    #: False if exactly this was there already.
    changed: bool


def export(
    sources: str | Path | Sequence[str | Path],
    *,
    output: str | Path,
    name: str = "",
    version: str = "",
    options: Options = (),
    mode: Mode | None = None,
    force: bool = False,
    machine: Machine | None = None,
) -> Exported:
    """Write one folder that Claude Code, Codex, Copilot, Gemini and Qwen install as a plugin.

    The sources are what `install` takes. `options` and `mode` are fixed in the plugin. The same
    arguments give the same bytes, wherever they are written.
    """
    machine = machine or Machine.current()
    if isinstance(sources, str | Path):
        sources = [sources]
    adjustment = adjustment_for(options, (), mode)
    output = machine.path(output)
    adapters = _host_adapters()
    with nothing_changed():
        fetched = _fetch(map(str, sources), force, machine)
        about = About(_name(fetched, name), _version(fetched, version), _description(fetched))
        artifacts = [_outcome(item, adapters, mode) for item in fetched.values()]
        files = _files(about, fetched, adapters, adjustment, machine)
        steps = folder.steps_to(output, files, list(fetched), force, machine)
    folder.write(output, steps)
    return Exported(
        name=about.name,
        version=about.version,
        path=_shown(output, machine),
        artifacts=artifacts,
        commands=wiring.install_commands(about.name, shlex.quote(output.as_posix())),
        notes=list(_notes(fetched)),
        changed=bool(steps),
    )


def _host_adapters() -> Adapters:
    built_in = Catalog({})  # those who install the plugin have none of this user's adapters
    return {name: built_in[name] for name in wiring.HOSTS}


def _fetch(sources: Iterable[str], force: bool, machine: Machine) -> dict[str, Fetched]:
    items = (find_rule(each, machine) or Sources(machine, None).fetch(each) for each in sources)
    fetched = dict(sorted(by_name(items, hint="leave one out.").items()))
    if not fetched:
        raise HubBoundError("there is nothing to export.", "name at least one source.")
    if not force:
        syntax = SyntaxCheck(machine)
        for item in fetched.values():
            refuse_syntax_errors(item, syntax)
    return fetched


def _name(fetched: Mapping[str, Fetched], given: str) -> str:
    name = given or artifact_name("-".join(fetched))
    if artifact_name(name) != name:
        hint = f"use lower-case letters and digits joined by -, as in {artifact_name(name)}."
        raise HubBoundError(f"not every agent takes a plugin called {name}.", hint)
    return name


def _version(fetched: Mapping[str, Fetched], given: str) -> str:
    version = given or _sum_of_versions(fetched.values())
    if not re.fullmatch(_VERSION, version):
        raise HubBoundError(f"{version} is not a version.", "use three numbers, as in 1.0.0.")
    return version


def _sum_of_versions(items: Iterable[Fetched]) -> str:
    """A version that rises with each artifact's. Agents update a plugin only for a higher one."""
    versions = [version_key(item.artifact.manifest.version) for item in items]
    return ".".join(str(sum(numbers)) for numbers in zip(*versions, strict=True))


def _description(fetched: Mapping[str, Fetched]) -> str:
    first, *others = fetched.values()
    if not others and first.artifact.manifest.description:
        return first.artifact.manifest.description
    return f"Hooks: {', '.join(fetched)}"


def _outcome(item: Fetched, adapters: Adapters, mode: Mode | None) -> ArtifactOutcome:
    """What an artifact's hooks do in each agent. One that no agent can run is refused."""
    manifest = item.artifact.manifest
    statuses = []
    for adapter in adapters.values():
        statuses += statuses_in(adapter, "user", manifest.hooks)
    providers = {status.provider for status in statuses if status.status != "skipped"}
    if not providers:
        message = f"no agent that takes plugins can run {manifest.name}: {statuses[0].reason}."
        raise HubBoundError(message, "leave it out.")
    return ArtifactOutcome(
        name=manifest.name,
        version=manifest.version,
        path=f"{EXPORTED_STORE}/hooks/{manifest.name}",
        providers=sorted(providers),
        statuses=statuses,
        mode=mode or "enforce",
    )


def _files(
    about: About,
    fetched: Mapping[str, Fetched],
    adapters: Adapters,
    adjustment: Adjustment,
    machine: Machine,
) -> dict[str, bytes]:
    hooks = _hooks(fetched)
    files = {}
    for path, data in store_files(fetched, adapters, adjustment).items():
        files[f"{EXPORTED_STORE}/{path}"] = data
    files |= wiring.wiring_files(about, adapters.values(), hooks, machine)
    files[folder.README] = wiring.readme(about, adapters.values(), hooks)
    return files


def _hooks(fetched: Mapping[str, Fetched]) -> list[Hook]:
    return [hook for item in fetched.values() for hook in item.artifact.manifest.hooks]


def _shown(output: Path, machine: Machine) -> str:
    if output == machine.cwd:
        return "./"
    if output.is_relative_to(machine.cwd):
        return f"./{output.relative_to(machine.cwd).as_posix()}"
    return output.as_posix()


def _notes(fetched: Mapping[str, Fetched]) -> Iterator[str]:
    for name, item in fetched.items():
        for warning in item.warnings:
            yield f"{name}: {warning}"
    for name, item in fetched.items():
        for program in item.artifact.manifest.requires:
            yield f"{name} needs {program}"
    if wiring.needs_trust(_hooks(fetched)):
        yield wiring.TRUST_LIMIT
    yield from wiring.LIMITS

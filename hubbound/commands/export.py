"""Write artifacts as a plugin."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from hubbound.artifact.manifest import Mode, version_key
from hubbound.artifact.own_output import EXPORTED_STORE
from hubbound.artifact.syntax import SyntaxCheck
from hubbound.commands.install.new_code import refuse_syntax_errors
from hubbound.errors import HubBoundError, nothing_changed
from hubbound.exporting.folder import _README, _prune, _steps
from hubbound.exporting.store import store_files
from hubbound.exporting.wiring import (
    HOSTS,
    LIMITS,
    install_commands,
    readme,
    trust_limits,
    wiring_files,
)
from hubbound.files.transaction import apply
from hubbound.importing.plugin_marks import artifact_name
from hubbound.machine import Machine
from hubbound.plan.options import Adjustment, Options, adjustment_for
from hubbound.plan.outcome import ArtifactOutcome
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import Catalog
from hubbound.provider.status import status_of
from hubbound.source.fetch import Sources
from hubbound.source.origin import Fetched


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


class Naming(msgspec.Struct, frozen=True):
    """What the user calls the plugin. What is empty follows from the artifacts."""

    name: str = ""
    version: str = ""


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

    The sources are what `install` takes. `options` and `mode` are fixed in the plugin.
    """
    machine = machine or Machine.current()
    if isinstance(sources, str | Path):
        sources = [sources]
    adjustment = adjustment_for(options, (), mode)
    given = list(map(str, sources))
    return export_plugin(
        given, machine.path(output), Naming(name, version), adjustment, force, machine
    )


def export_plugin(
    sources: Sequence[str],
    output: Path,
    naming: Naming,
    adjustment: Adjustment,
    force: bool,
    machine: Machine,
) -> Exported:
    """The same sources, naming and options give the same bytes, wherever they are written."""
    built_in = Catalog({})  # those who install it have none of this user's adapters
    adapters = {name: built_in[name] for name in HOSTS}
    with nothing_changed():
        found = _fetch_all(sources, machine)
        if not force:
            syntax = SyntaxCheck(machine)
            for item in found.values():
                refuse_syntax_errors(item, syntax)
        about = _about(found, naming)
        outcomes = [_outcome(item, adapters, adjustment) for item in found.values()]
        hooks = [hook for item in found.values() for hook in item.artifact.manifest.hooks]
        store = store_files(found, adapters, adjustment)
        files = {f"{EXPORTED_STORE}/{path}": data for path, data in store.items()}
        files |= wiring_files(about, adapters.values(), hooks)
        files[_README] = readme(about, adapters.values(), hooks)
        steps = _steps(output, files, list(found), force, machine)
    apply([steps])
    _prune(output, steps)
    path = output.as_posix()
    if output.is_relative_to(machine.cwd):
        path = f"./{output.relative_to(machine.cwd).as_posix()}".removesuffix(".")
    notes = [f"{name}: {text}" for name, item in found.items() for text in item.warnings]
    notes += [
        f"{name} needs {program}"
        for name in found
        for program in found[name].artifact.manifest.requires
    ]
    notes += trust_limits(hooks)
    commands = install_commands(about["name"], shlex.quote(output.as_posix()))
    return Exported(
        about["name"], about["version"], path, outcomes, commands, [*notes, *LIMITS], bool(steps)
    )


def _fetch_all(sources: Sequence[str], machine: Machine) -> dict[str, Fetched]:
    found: dict[str, Fetched] = {}
    for source in sources:
        item = Sources(machine, None).fetch(source)
        name = item.artifact.manifest.name
        if found.setdefault(name, item).digest != item.digest:
            raise HubBoundError(f"two of the sources are both called {name}.", "leave one out.")
    if not found:
        raise HubBoundError("there is nothing to export.", "name at least one source.")
    return dict(sorted(found.items()))


def _about(found: Mapping[str, Fetched], naming: Naming) -> dict[str, str]:
    manifests = [item.artifact.manifest for item in found.values()]
    name = naming.name or artifact_name("-".join(found))
    if artifact_name(name) != name:
        hint = f"use lower-case letters and digits joined by -, as in {artifact_name(name)}."
        raise HubBoundError(f"not every agent takes a plugin called {name}.", hint)
    # Agents update a plugin only for a higher version, and this rises with each artifact's.
    sums = map(sum, zip(*(version_key(manifest.version) for manifest in manifests), strict=True))
    version = naming.version or ".".join(map(str, sums))
    if not re.fullmatch(r"(?:(?:0|[1-9][0-9]*)\.){2}(?:0|[1-9][0-9]*)", version):
        raise HubBoundError(f"{version} is not a version.", "use three numbers, as in 1.0.0.")
    description = f"Hooks: {', '.join(found)}"
    if len(manifests) == 1:
        description = manifests[0].description or description
    return {"name": name, "version": version, "description": description}


def _outcome(
    item: Fetched, adapters: Mapping[str, Adapter], adjustment: Adjustment
) -> ArtifactOutcome:
    manifest = item.artifact.manifest
    statuses = [
        status_of(adapter, "user", hook) for adapter in adapters.values() for hook in manifest.hooks
    ]
    providers = sorted({status.provider for status in statuses if status.status != "skipped"})
    if not providers:
        message = f"no agent that takes plugins can run {manifest.name}: {statuses[0].reason}."
        raise HubBoundError(message, "leave it out.")
    path = f"{EXPORTED_STORE}/hooks/{manifest.name}"
    mode = adjustment.mode or "enforce"
    return ArtifactOutcome(manifest.name, manifest.version, path, providers, statuses, mode=mode)

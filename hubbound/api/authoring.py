"""Start, test and import artifacts."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hubbound.artifact.requires import unmet
from hubbound.authoring.cases import Case
from hubbound.authoring.folders import Created, create_folders
from hubbound.authoring.importing.output import Imported, import_into
from hubbound.authoring.scaffold import TYPESCRIPT_NODE, USUAL_LANGUAGE, Language, scaffold
from hubbound.authoring.testing import Tested, run_on_providers
from hubbound.install.wishes import Options, wish_for
from hubbound.machine import Machine
from hubbound.provider.catalog import choose, load_adapters

__all__ = ["Created", "Imported", "Tested", "import_hooks", "init", "run_cases"]


def init(
    name: str | Path,
    *,
    trigger: str = "pre_action",
    language: Language = USUAL_LANGUAGE,
    machine: Machine | None = None,
) -> Created:
    """Make a folder with a working artifact and its test cases."""
    machine = machine or Machine.current()
    folder = machine.path(name)
    files = scaffold(folder.name, trigger.lower().replace("-", "_"), language)
    created = create_folders({folder: files}, machine)[0]
    if language == "typescript":
        lacking = unmet({"node": TYPESCRIPT_NODE}, machine)
        return replace(created, caveats=[f"it {need}" for need in lacking])
    return created


def import_hooks(
    file: str | Path,
    *,
    output: str | Path = ".",
    provider: str = "",
    machine: Machine | None = None,
) -> Imported:
    """Make artifacts in `output` from a config, a plugin, a folder of them, or a git URL."""
    machine = machine or Machine.current()
    adapters = load_adapters(machine)
    if provider:
        provider = choose(adapters, [provider])[0].name
    return import_into(str(file), machine.path(output), adapters, provider, machine)


def run_cases(
    source: str | Path = ".",
    *,
    providers: Sequence[str] = (),
    case: Case | None = None,
    options: Options = (),
    machine: Machine | None = None,
) -> Tested:
    """Run an artifact's cases, or one given case, on every provider in a scratch home.

    `source` is a folder, an installed artifact, or anything else that `install` takes.
    `options` are for every case, and come before a case's own.
    """
    machine = machine or Machine.current()
    chosen = choose(load_adapters(machine), providers or ["all"])
    return run_on_providers(str(source), chosen, case, wish_for(options, (), None), machine)

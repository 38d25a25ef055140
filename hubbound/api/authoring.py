"""Start, test and import artifacts."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from hubbound.api.installer import Installer
from hubbound.artifact.manifest import TRIGGERS, Manifest
from hubbound.artifact.model import Artifact, build, is_program
from hubbound.artifact.reading import read_manifest
from hubbound.authoring.cases import CASES_FILE, Case, read_cases, trigger_of
from hubbound.authoring.importing import Importer, Left
from hubbound.authoring.scaffold import Language, scaffold
from hubbound.authoring.trial import NO_HOOK, Result, Trial
from hubbound.errors import HubBoundError, suggest
from hubbound.files.text import read_bytes
from hubbound.files.transaction import Step, apply
from hubbound.install.state import State
from hubbound.install.store import Store
from hubbound.machine import Machine
from hubbound.provider.catalog import choose, load_adapters
from hubbound.registry.origin import Origin
from hubbound.registry.sources import Sources, fetched


class Created(msgspec.Struct, frozen=True):
    """A new artifact folder. `caveats` say what an import could not carry over."""

    name: str
    path: str
    files: list[str]
    triggers: list[str]
    caveats: list[str] = []


class Imported(msgspec.Struct, frozen=True):
    """The artifacts made from a config, and its handlers that could not become hooks."""

    provider: str
    artifacts: list[Created]
    skipped: list[Left]


class Tested(msgspec.Struct, frozen=True):
    """An artifact's cases by providers. `ok` means that none failed."""

    name: str
    version: str
    ok: bool
    results: list[Result]
    warnings: list[str]


def init(
    name: str | Path,
    *,
    trigger: str = "pre_action",
    language: Language = "sh",
    machine: Machine | None = None,
) -> Created:
    """Make a folder with a working artifact and its test cases."""
    machine = machine or Machine.current()
    folder = machine.path(name)
    files = scaffold(folder.name, trigger.lower().replace("-", "_"), language)
    apply([_new_folder(folder, files, machine)])
    return _created(folder, files, machine, [])


def import_hooks(
    file: str | Path,
    *,
    output: str | Path = ".",
    provider: str = "",
    machine: Machine | None = None,
) -> Imported:
    """Make artifacts in `output` from a provider's config or a Claude plugin's hooks.json."""
    machine = machine or Machine.current()
    adapters = load_adapters(machine)
    provider = choose(adapters, [provider])[0].name if provider else ""
    importer = Importer(machine.path(file), adapters, provider, machine)
    steps, created = [], []
    for draft in importer.drafts():
        folder, files = machine.path(output) / draft.name, importer.files(draft)
        created.append(_created(folder, files, machine, draft.caveats))
        steps += _new_folder(folder, files, machine)
    if not created and not importer.left:
        raise HubBoundError(f"{file} has no hooks to import.", "name a config that has some.")
    apply([steps])
    return Imported(importer.adapter.name, created, importer.left)


def _new_folder(folder: Path, files: Mapping[str, bytes], machine: Machine) -> list[Step]:
    is_taken = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    if is_taken and any(read_bytes(folder / path) != data for path, data in files.items()):
        message = f"{machine.show(folder)} already exists. Nothing was changed."
        raise HubBoundError(message, "move it away, or choose another place.")
    return (
        []
        if is_taken
        else [Step(folder / p, None, data, is_program(data)) for p, data in files.items()]
    )


def _created(
    folder: Path, files: dict[str, bytes], machine: Machine, caveats: list[str]
) -> Created:
    listed = {path: data for path, data in files.items() if path != "hubbound.json"}
    manifest = build(
        read_manifest(files["hubbound.json"], "hubbound.json"), listed, folder.name
    ).manifest
    triggers = list(dict.fromkeys(hook.trigger for hook in manifest.hooks))
    path = folder.relative_to(machine.cwd) if folder.is_relative_to(machine.cwd) else folder
    return Created(manifest.name, str(path), list(files), triggers, caveats)


def run_cases(
    source: str | Path = ".",
    *,
    providers: Sequence[str] = (),
    case: Case | None = None,
    machine: Machine | None = None,
) -> Tested:
    """Run an artifact's cases, or one given case, on every provider in a scratch home.

    `source` is a folder, an installed artifact, or anything else that `install` takes.
    """
    machine = machine or Machine.current()
    adapters = load_adapters(machine)
    chosen = choose(adapters, providers or ["all"])
    artifact, written = _artifact_under_test(str(source), machine)
    manifest = artifact.manifest
    cases = [case] if case else read_cases(written) if written else []
    warnings = (
        [] if cases else [f"there are no cases in {CASES_FILE}, so one harmless event was tried"]
    )
    cases = _named(
        cases or [msgspec.convert({"trigger": t}, Case) for t in _triggers(manifest)], manifest
    )
    with tempfile.TemporaryDirectory(
        prefix="hubbound-test-", ignore_cleanup_errors=True
    ) as scratch:
        home, project = Path(scratch).resolve() / "home", Path(scratch).resolve() / "project"
        home.mkdir()
        (project / ".hubbound").mkdir(parents=True)
        store = Store(Machine.scratch(home, project), "project", project / ".hubbound", project)
        found = {manifest.name: fetched(artifact, Origin("folder"))}
        installer = Installer(store, adapters, found, [adapter.name for adapter in chosen])
        installer.run(State(store), dry_run=False, strict=False, force=False, yes=True)
        trial = Trial(store, manifest)
        results = [trial.run(each, adapter) for each in cases for adapter in chosen]
    warnings += dict.fromkeys(f"{r.case}: {text}" for r in results for text in r.warnings)
    if all(r.result == "skipped" or r.detail.endswith(NO_HOOK) for r in results):
        warnings.append("no case started any hook")
    is_ok = all(result.result != "failed" for result in results)
    return Tested(manifest.name, manifest.version, is_ok, results, warnings)


def _triggers(manifest: Manifest) -> list[str]:
    for hook in manifest.hooks:
        if hook.trigger not in TRIGGERS:
            raise HubBoundError(
                f"no provider knows {hook.trigger}.", suggest(hook.trigger, TRIGGERS)
            )
    return list(dict.fromkeys(hook.trigger for hook in manifest.hooks))


def _named(cases: list[Case], manifest: Manifest) -> list[Case]:
    """Give each case a name of its own, and refuse one that no hook could answer."""
    named: dict[str, Case] = {}
    triggers = _triggers(manifest)
    for number, case in enumerate(cases, start=1):
        trigger = trigger_of(case, manifest.hooks)
        name = case.name or case.command or case.path or trigger
        if trigger not in triggers:
            message = (
                f"the case {name!r} is for {trigger}, and {manifest.name} has no hook on that."
            )
            raise HubBoundError(message, f"its triggers are {', '.join(triggers)}.")
        name = f"{name} ({number})" if name in named else name
        named[name] = msgspec.structs.replace(case, name=name)
    return list(named.values())


def _artifact_under_test(source: str, machine: Machine) -> tuple[Artifact, bytes | None]:
    """A folder comes before an installed artifact, which is tested as it is on disk."""
    folder = machine.path(source)
    for state in [] if folder.is_dir() else map(State, Store.every(machine)):
        if source in state.receipts:
            artifact = state.artifact(source)
            return artifact, artifact.files.get(CASES_FILE)
    found = Sources(machine, None).fetch(source)
    question, details = (
        "Run its code? It runs with your rights.",
        [f"{source} is from {found.origin}"],
    )
    if found.is_remote and machine.listener.confirm(question, details) is False:
        raise HubBoundError("declined.", "read the code with `hubbound install --dry-run`.")
    beside = read_bytes(folder / CASES_FILE) if found.origin.kind == "folder" else None
    return found.artifact, beside or found.artifact.files.get(CASES_FILE)

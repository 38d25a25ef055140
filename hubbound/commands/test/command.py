"""`hubbound test`: run an artifact's cases on each provider."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.artifact.interpreters import lacking_programs
from hubbound.artifact.manifest import TRIGGERS, Manifest, Value
from hubbound.commands.test.cases import CASES_FILE, Case, read_cases, trigger_of
from hubbound.commands.test.in_place import suits
from hubbound.commands.test.scratch import scratch_install
from hubbound.commands.test.trial import Result, Trial
from hubbound.errors import HubBoundError, suggest
from hubbound.files.text import read_bytes
from hubbound.machine import Machine
from hubbound.migrate.recognise import intact_release
from hubbound.plan import packages
from hubbound.plan.options import Adjustment, Options, adjustment_for
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import choose, load_adapters
from hubbound.registry.origin import Origin
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.parts import is_part
from hubbound.source.fetch import Sources
from hubbound.source.origin import Fetched, fetched
from hubbound.store.parts import needed_parts, part_path
from hubbound.store.routes import route_of
from hubbound.store.snapshot import State, first_holder
from hubbound.store.store import Store


class Tested(msgspec.Struct, frozen=True):
    """An artifact's cases by providers. `ok` means that none failed."""

    name: str
    version: str
    ok: bool
    results: list[Result]
    warnings: list[str]
    #: The real project that the one call was tried in, if it was.
    project: str = ""


class _Subject(NamedTuple):
    """An artifact under test."""

    found: Fetched
    cases: bytes | None
    #: The values that were set for it, if it is tested as it is installed.
    values: Mapping[str, Value] = {}
    is_installed: bool = False
    #: The parts of the dispatcher that its store has for it, which may be another release's.
    parts: Mapping[str, bytes] = {}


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
    return _run_on_providers(str(source), chosen, case, adjustment_for(options, (), None), machine)


def _run_on_providers(
    source: str,
    adapters: list[Adapter],
    case: Case | None,
    adjustment: Adjustment,
    machine: Machine,
) -> Tested:
    """Run one case, or else those of the artifact at a source."""
    subject = _subject(source, machine)
    manifest = subject.found.artifact.manifest
    warnings = []
    cases = [case] if case else read_cases(subject.cases or b"")
    if not cases:
        warnings.append(f"there are no cases in {CASES_FILE}, so one harmless event was tried")
        cases = [msgspec.convert({"trigger": trigger}, Case) for trigger in _triggers(manifest)]
    cases = _named(cases, manifest)
    if not subject.is_installed and _hides_another(source, subject, bool(case), machine):
        warnings.append(f"the folder was tried, not the installed {source} with its options")
    lacking = lacking_programs(subject.found.artifact, machine)
    warnings += [f"{manifest.name} {need}" for need in lacking]
    # An author's cases are written for the defaults. An event that a user tries gets their values.
    values = dict(subject.values)
    if not case:
        values = {key: values[key] for key in values if manifest.options[key].default is None}
    is_trusted = subject.is_installed or subject.found.origin.kind == "builtin"
    project = machine.project if case and is_trusted and suits(case, manifest.hooks) else None
    results = []
    with scratch_install(_with_packages(subject.found, machine), adapters, machine) as scratch:
        trial = Trial(scratch.store, manifest, machine if project else None)
        scratch.add_parts(subject.parts)
        trial.note_installed()
        steps = len(cases) * len(adapters)
        with machine.listener.working(f"testing {manifest.name}", steps) as advance:
            for each in cases:
                trial.clear()
                if scratch.install(values | each.options, adjustment, each.name):
                    trial.note_installed()
                for adapter in adapters:
                    results.append(trial.run(each, adapter))
                    advance()
    warnings += dict.fromkeys(f"{r.case}: {text}" for r in results for text in r.warnings)
    if not trial.has_started_a_hook:
        warnings.append("no case started any hook")
    is_ok = all(result.result != "failed" for result in results)
    return Tested(manifest.name, manifest.version, is_ok, results, warnings, str(project or ""))


def _with_packages(found: Fetched, machine: Machine) -> Fetched:
    """The real hook's environments: where it is installed, at the versions of its receipt."""
    name = found.artifact.manifest.name
    declared = accepted_from(found.artifact, found.digest).environments
    if not declared:
        return found
    states = map(State, Store.every(machine))
    receipts = [state.receipts[name] for state in states if name in state.receipts]
    recorded = [environment for receipt in receipts for environment in receipt.environments]
    environments = [packages.pinned(environment, recorded) for environment in declared]
    return packages.built(msgspec.structs.replace(found, environments=environments), machine)


def _triggers(manifest: Manifest) -> list[str]:
    triggers = list(dict.fromkeys(hook.trigger for hook in manifest.hooks))
    for trigger in triggers:
        if trigger not in TRIGGERS:
            raise HubBoundError(f"no provider knows {trigger}.", suggest(trigger, TRIGGERS))
    return triggers


def _named(cases: list[Case], manifest: Manifest) -> list[Case]:
    """Give each case a name of its own, and refuse one that no hook could answer."""
    named: dict[str, Case] = {}
    triggers = _triggers(manifest)
    for number, case in enumerate(cases, start=1):
        trigger = trigger_of(case, manifest.hooks)
        name = case.name or case.command or case.path or trigger
        if trigger not in triggers:
            raise HubBoundError(
                f"the case {name!r} is for {trigger}, and {manifest.name} has no hook on that.",
                f"its triggers are {', '.join(triggers)}.",
            )
        if name in named:
            name = f"{name} ({number})"
        named[name] = msgspec.structs.replace(case, name=name)
    return list(named.values())


def _hides_another(source: str, subject: _Subject, with_options: bool, machine: Machine) -> bool:
    """Whether an installed artifact of that name might have answered otherwise."""
    state = first_holder(source, machine)
    if state is None:
        return False
    return with_options or state.artifact(source).files != subject.found.artifact.files


def _subject(source: str, machine: Machine) -> _Subject:
    """A folder comes before an installed artifact, which is tested as it is on disk."""
    folder = machine.path(source)
    if not folder.is_dir() and (state := first_holder(source, machine, or_damaged=True)):
        state.refuse_incomplete(source)
        artifact = state.artifact(source)
        found = fetched(artifact, Origin("folder"))
        values = state.receipts[source].values
        cases = artifact.files.get(CASES_FILE)
        return _Subject(found, cases, values, is_installed=True, parts=_parts_for(source, state))
    found = Sources(machine, None).fetch(source)
    question = "Run its code? It runs with your rights."
    details = [f"{source} is from {found.origin}"]
    if found.is_remote and machine.listener.confirm(question, details) is False:
        raise HubBoundError("declined.", "read the code with `hubbound install --dry-run`.")
    written = found.artifact.files.get(CASES_FILE)
    if found.origin.kind == "folder":
        written = read_bytes(folder / CASES_FILE) or written
    return _Subject(found, written)


def _parts_for(name: str, state: State) -> dict[str, bytes]:
    """The parts that an installed artifact needs. Without one, it would fail in the real store."""
    if intact_release(state):
        needed = state.receipts[name].parts
    else:
        needed = needed_parts([route_of(state.receipts[name])], serves_windows=WINDOWS)
    parts = {}
    for part in needed:
        text = state.data(part_path(part)) or b""
        if not is_part(part, text):
            message = f"{state.store.show(part_path(part))} is missing or altered."
            raise HubBoundError(message, f"{state.store.run_sync} to restore it for {name}.")
        parts[part] = text
    return parts

"""`hubbound test`: run an artifact's cases on each provider."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.artifact.interpreters import lacking_programs
from hubbound.artifact.manifest import Manifest
from hubbound.artifact.rule import plain_rule
from hubbound.artifact.vocabulary import TRIGGERS, Value
from hubbound.commands.test.cases import CASES_FILE, Case, read_cases, trigger_of
from hubbound.commands.test.examples import example_cases
from hubbound.commands.test.in_place import suits
from hubbound.commands.test.saved import read_saved
from hubbound.commands.test.scratch import scratch_install
from hubbound.commands.test.stage import Stage
from hubbound.commands.test.trial import Result, Trial
from hubbound.errors import HubBoundError, suggest
from hubbound.files.shape import convert
from hubbound.files.text import read_bytes
from hubbound.machine import Machine
from hubbound.migrate.recognise import intact_release
from hubbound.plan import packages
from hubbound.plan.options import Options, adjustment_for
from hubbound.provider.catalog import choose, load_adapters
from hubbound.registry.origin import Origin
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.parts import is_part
from hubbound.source.fetch import Sources
from hubbound.source.origin import Fetched, fetched
from hubbound.store.parts import needed_parts, part_path
from hubbound.store.routes import route_of
from hubbound.store.rules import find_rule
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
    event: str | Path | None = None,
    options: Options = (),
    machine: Machine | None = None,
) -> Tested:
    """Run an artifact's cases, or one given case, on every provider in a scratch home.

    `source` is a folder, an installed artifact, or anything else that `install` takes.
    `event` is a file with an event that was saved from a real agent, to run in place of a
    made-up one. `options` are for every case, and come before a case's own.
    """
    machine = machine or Machine.current()
    adapters = choose(load_adapters(machine), providers or ["all"])
    adjustment = adjustment_for(options, (), None)
    subject = _subject(str(source), machine)
    manifest = subject.found.artifact.manifest
    if not providers and (holders := _holders_of_a_command(str(source), machine)):
        adapters = [adapter for adapter in adapters if adapter.name in holders] or adapters
    saved = None
    if event is not None:
        case = case or Case()
        saved = read_saved(machine.path(event), str(event), adapters, manifest.hooks, case.trigger)
        adapters = [adapter for adapter in adapters if adapter.name in saved.triggers]
        trigger = saved.triggers[adapters[0].name]
        known = convert({"trigger": trigger}, Case, str(event))
        case = replace(case, name=str(event), trigger=known.trigger)

    warnings = list(_warnings(str(source), subject, bool(case), machine))
    written = [case] if case else read_cases(subject.cases or b"")
    made_up = [] if case else list(example_cases(manifest))
    if not written and not made_up:
        lacking = (
            f"cases in {CASES_FILE}" if manifest.scripts else "examples that make a whole event"
        )
        warnings.append(f"there are no {lacking}, so one harmless event was tried")
        made_up = [convert({"trigger": each}, Case, CASES_FILE) for each in _triggers(manifest)]
    cases = _named([*written, *made_up], manifest)
    is_trusted = subject.is_installed or subject.found.origin.kind in ("builtin", "rule")
    project = machine.project if case and is_trusted and suits(case, manifest.hooks) else None
    # An author's cases are written for the defaults. An event that a user tries gets their values.
    values = dict(subject.values)
    if not case:
        values = {key: values[key] for key in values if manifest.options[key].default is None}

    results = []
    with scratch_install(_with_packages(subject.found, machine), adapters, machine) as scratch:

        def configure(step: Case) -> None:
            scratch.install(values | step.options, adjustment, step.name)

        scratch.add_parts(subject.parts)
        configure(replace(cases[0].events[0], name=cases[0].name))
        stage = Stage(scratch.store, manifest.name)
        stage.note_installed()
        trial = Trial(stage, manifest, configure, machine if project else None, saved)
        steps = len(cases) * len(adapters)
        with machine.listener.working(f"testing {manifest.name}", steps) as advance:
            for number, each in enumerate(cases):
                for adapter in adapters:
                    result = trial.run(each, adapter)
                    results.append(result if number < len(written) else _excused(result, manifest))
                    advance()
    warnings += dict.fromkeys(f"{r.case}: {text}" for r in results for text in r.warnings)
    if manifest.rules and case and not project:
        warnings.append(
            "it was tried in a scratch project, which has none of your files or changes"
        )
    if trial.has_started_a_hook and any(rule.lines for rule in manifest.rules.values()):
        warnings.append("a matching rule's command was really run, once for each provider")
    if not trial.has_started_a_hook:
        warnings.append("no case started any hook")
    is_ok = all(result.result != "failed" for result in results)
    return Tested(manifest.name, manifest.version, is_ok, results, warnings, str(project or ""))


def _warnings(source: str, subject: _Subject, has_options: bool, machine: Machine) -> Iterator[str]:
    """What is doubtful before any case has run."""
    artifact = subject.found.artifact
    state = first_holder(source, machine)
    if state and not subject.is_installed:
        if has_options or state.artifact(source).files != artifact.files:
            yield f"the folder was tried, not the installed {source} with its options"
    elif state and state.receipts[source].is_rule:
        rule = state.settings.rules.get(source)
        if rule is None or plain_rule(rule) != artifact.manifest.rules[source]:
            yield f"{state.settings.name} differs from what was tried: {state.store.run_sync}"
    if subject.found.origin.kind == "rule" and not state:
        yield f"{source} is not installed yet: run `hubbound sync`"
    if state and subject.is_installed and (mode := state.receipts[source].mode) != "enforce":
        yield f"{source} is installed in {mode} mode, and was tried in enforce mode"
    for need in lacking_programs(artifact, machine):
        yield f"{artifact.manifest.name} {need}"


def _holders_of_a_command(name: str, machine: Machine) -> list[str]:
    """The providers of an installed rule that has a command, which each provider would run."""
    state = first_holder(name, machine)
    if state and state.receipts[name].is_rule and state.receipts[name].order:
        return state.receipts[name].providers
    return []


def _excused(result: Result, manifest: Manifest) -> Result:
    """A case that nobody wrote has none of the files that a rule's command may need."""
    if result.has_crashed and not manifest.scripts:
        detail = f"the scratch project has none of your files, and {result.detail}"
        return replace(result, result="skipped", detail=detail)
    return result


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
    return packages.built(replace(found, environments=environments), machine)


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
        last = case.events[-1]
        trigger = trigger_of(last, manifest.hooks)
        name = case.name or last.command or last.path or trigger
        if not any(trigger_of(step, manifest.hooks) in triggers for step in case.events):
            raise HubBoundError(
                f"the case {name!r} is for {trigger}, and {manifest.name} has no hook on that.",
                f"its triggers are {', '.join(triggers)}.",
            )
        if name in named:
            name = f"{name} ({number})"
        named[name] = replace(case, name=name)
    return list(named.values())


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
    found = find_rule(source, machine) or Sources(machine, None).fetch(source)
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

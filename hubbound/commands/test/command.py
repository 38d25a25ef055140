"""`hubbound test`: run an artifact's cases on each provider."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.artifact.manifest import Manifest
from hubbound.artifact.vocabulary import TRIGGERS
from hubbound.commands.test.cases import CASES_FILE, Case, read_cases, trigger_of
from hubbound.commands.test.examples import example_cases
from hubbound.commands.test.in_place import suits
from hubbound.commands.test.saved import Saved, read_saved
from hubbound.commands.test.scratch import scratch_install
from hubbound.commands.test.stage import Stage
from hubbound.commands.test.subject import Subject, doubts_about, subject_at
from hubbound.commands.test.trial import Result, Trial
from hubbound.errors import HubBoundError, suggest
from hubbound.files.shape import convert
from hubbound.machine import Machine
from hubbound.plan.options import Adjustment, Options, adjustment_for
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import choose, load_adapters


class Tested(msgspec.Struct, frozen=True):
    """An artifact's cases by providers. `ok` means that none failed."""

    name: str
    version: str
    ok: bool
    results: list[Result]
    warnings: list[str]
    #: The real project that the one call was tried in, if it was.
    project: str = ""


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
    subject = subject_at(str(source), machine)
    manifest = subject.found.artifact.manifest
    saved = None
    if event is not None:
        case = case or Case()
        saved = read_saved(machine.path(event), str(event), adapters, manifest.hooks, case.trigger)
        adapters = [adapter for adapter in adapters if adapter.name in saved.triggers]
        known = convert({"trigger": saved.triggers[adapters[0].name]}, Case, str(event))
        case = replace(case, name=str(event), trigger=known.trigger)
    if not providers:
        adapters = [each for each in adapters if each.name in subject.providers] or adapters
    doubts = list(doubts_about(str(source), subject, bool(case), machine))
    tested = _run(subject, adapters, case, saved, adjustment, machine)
    return replace(tested, warnings=doubts + tested.warnings)


def _run(
    subject: Subject,
    adapters: list[Adapter],
    case: Case | None,
    saved: Saved | None,
    adjustment: Adjustment,
    machine: Machine,
) -> Tested:
    """Run one case, or else those that the artifact has."""
    manifest = subject.found.artifact.manifest
    written = [case] if case else read_cases(subject.cases or b"")
    made_up = [] if case else list(example_cases(manifest))
    warnings = []
    if not written and not made_up:
        lacking = f"cases in {CASES_FILE}" if manifest.scripts else "examples of a whole event"
        warnings.append(f"there are no {lacking}, so one harmless event was tried")
        made_up = [convert({"trigger": each}, Case, CASES_FILE) for each in _triggers(manifest)]
    cases = _named([*written, *made_up], manifest)
    is_trusted = subject.holder or subject.found.origin.kind in ("builtin", "rule")
    project = machine.project if case and is_trusted and suits(case, manifest.hooks) else None
    if manifest.rules and case and not project:
        warnings.append("it was tried in a scratch project, without your files or changes")
    # An author's cases are written for the defaults. An event that a user tries gets their values.
    values = dict(subject.values)
    if not case:
        values = {key: values[key] for key in values if manifest.options[key].default is None}

    results = []
    with scratch_install([subject], adapters, machine) as scratch:

        def configure(step: Case) -> None:
            try:
                scratch.install({manifest.name: values | step.options}, adjustment)
            except HubBoundError as error:
                raise _about_case(error, step) from None

        configure(replace(cases[0].events[0], name=cases[0].name))
        stage = Stage(scratch.store, manifest)
        trial = Trial(stage, manifest, configure, machine if project else None, saved)
        steps = len(cases) * len(adapters)
        with machine.listener.working(f"testing {manifest.name}", steps) as advance:
            for number, each in enumerate(cases):
                for adapter in adapters:
                    result = trial.run(each, adapter)
                    results.append(result if number < len(written) else _excused(result, manifest))
                    advance()
    warnings += dict.fromkeys(f"{r.case}: {text}" for r in results for text in r.warnings)
    if not trial.has_started_a_hook:
        warnings.append("no case started any hook")
    elif any(rule.lines for rule in manifest.rules.values()):
        warnings.append("a matching rule's command was really run, once for each provider")
    is_ok = all(result.result != "failed" for result in results)
    return Tested(manifest.name, manifest.version, is_ok, results, warnings, str(project or ""))


def _about_case(error: HubBoundError, case: Case) -> HubBoundError:
    if not error.problems:
        return error
    problems = [replace(problem, file=f"the case {case.name!r}") for problem in error.problems]
    return HubBoundError(error.cause, "give the case `options`, or add --set KEY=VALUE.", problems)


def _excused(result: Result, manifest: Manifest) -> Result:
    """A case that nobody wrote has none of the files that a rule's command may need."""
    if result.has_crashed and not manifest.scripts:
        detail = f"the scratch project has none of your files, and {result.detail}"
        return replace(result, result="skipped", detail=detail)
    return result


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

"""`hubbound replay`: the calls of past sessions that some guards would have stopped."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import msgspec

from hubbound.commands.replay.guards import guards_in
from hubbound.commands.replay.judge import judge_all
from hubbound.commands.replay.tally import Failure, Objection, Tally
from hubbound.commands.test.scratch import scratch_install
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.plan.options import Options, adjustment_for
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import as_names, choose, load_adapters
from hubbound.runtime.worktrees import worktrees_of
from hubbound.transcripts.call import Call
from hubbound.transcripts.reading import PROVIDERS, calls_of, places


class UnreadFile(msgspec.Struct, frozen=True):
    """A transcript whose calls may be missing."""

    provider: str
    file: str
    cause: str


class Replayed(msgspec.Struct, frozen=True):
    """What some guards make of past calls. `ok` is false only if every transcript was unread."""

    ok: bool
    project: str
    #: The artifacts whose guards were started.
    hooks: list[str]
    sessions: int
    calls: int
    #: How many calls at least one guard objects to.
    stopped: int
    #: The number of calls of each provider that has any.
    providers: dict[str, int]
    #: The times of the first and the last call, in seconds since 1970, or 0.
    first: float
    last: float
    objections: list[Objection]
    failures: list[Failure]
    unread: list[UnreadFile]
    warnings: list[str]
    #: The places that were searched and exist.
    searched: list[str]


def replay(
    sources: str | Path | Sequence[str | Path] = (),
    *,
    since: float = 0,
    providers: Sequence[str] = (),
    options: Options = (),
    machine: Machine | None = None,
) -> Replayed:
    """Give guards the calls in this project's transcripts. No call is run, and nothing is stored.

    A source is an installed artifact, a rule, or anything that `install` takes. Without any,
    the installed guards are taken. `since` is a time in seconds since 1970.
    """
    machine = machine or Machine.current()
    project = machine.project
    if project is None:
        raise HubBoundError("your home folder is no project.", "run it in one, or add -C DIR.")
    adapters = _with_transcripts(providers, machine)
    adjustment = adjustment_for(options, (), None)
    guards, warnings = guards_in([sources] if isinstance(sources, str | Path) else sources, machine)
    folders = [Path(each) for each in worktrees_of(project.as_posix())] or [project]
    tally = Tally(project, machine)
    unread: dict[UnreadFile, None] = {}

    def calls() -> Iterator[tuple[Adapter, Call]]:
        for adapter in adapters:
            for found in calls_of(adapter, machine, folders, since):
                if isinstance(found, Call):
                    yield adapter, found
                else:
                    unread[UnreadFile(adapter.name, machine.show(found.path), found.cause)] = None

    with scratch_install(guards, adapters, machine) as scratch:
        try:
            scratch.install({guard.name: guard.values for guard in guards}, adjustment)
        except HubBoundError as error:
            hint = "give each with --set KEY=VALUE. `hubbound show` lists an artifact's options."
            hint = hint if error.problems else error.hint
            raise HubBoundError(error.cause, hint, error.problems) from None
        with machine.listener.working("reading the transcripts"):
            total = sum(1 for _ in calls())
        answers = judge_all(calls(), scratch.store, machine, project, tally.given_up)
        with closing(answers), machine.listener.working("replaying", total) as advance:
            for judged in answers:
                tally.add(judged)
                advance()
    searched = [place for each in adapters for place in places(each, machine) if place.exists()]
    return Replayed(
        ok=bool(tally.calls) or not unread,
        project=str(project),
        hooks=[guard.name for guard in guards],
        sessions=len(tally.sessions),
        calls=tally.calls.total(),
        stopped=tally.stopped,
        providers=dict(tally.calls),
        first=tally.first,
        last=tally.last,
        objections=tally.objections,
        failures=list(tally.failures.values()),
        unread=list(unread),
        warnings=[*warnings, *tally.warnings],
        searched=list(map(machine.show, searched)),
    )


def _with_transcripts(providers: Sequence[str], machine: Machine) -> list[Adapter]:
    chosen = choose(load_adapters(machine), providers or ["all"])
    for adapter in chosen:
        if adapter.name not in PROVIDERS and adapter.name in as_names(providers):
            message = f"the transcripts of {adapter.title} cannot be read."
            raise HubBoundError(message, f"use one of: {', '.join(PROVIDERS)}.")
    return [adapter for adapter in chosen if adapter.name in PROVIDERS]

"""`hubbound scan`: list every hook that the agents would run here, and what is wrong with them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from hubbound.artifact.rule import NO_VERSION
from hubbound.commands.scan.duplicates import duplicates
from hubbound.commands.scan.entry import Entry
from hubbound.commands.scan.events import unknown_events
from hubbound.commands.scan.homes import home_in, home_problem, is_committed
from hubbound.commands.scan.imports import import_command
from hubbound.commands.scan.masking import masked
from hubbound.commands.scan.missing import missing_parts, needs_of_entry, search_path
from hubbound.commands.scan.reading import Reading
from hubbound.commands.scan.report import FoundHook, FoundProblem, Scan
from hubbound.commands.scan.sources import places_of
from hubbound.commands.scan.timeouts import wrong_unit
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Scope
from hubbound.provider.catalog import Catalog, as_names, choose, load_adapters
from hubbound.provider.front_matter import SKILL


def scan(
    *, providers: Sequence[str] = (), scope: Scope | None = None, machine: Machine | None = None
) -> Scan:
    """List the hooks of some agents or of all, whoever made them, and find their problems.

    No hook and no agent is run, and nothing is changed.
    """
    machine = machine or Machine.current()
    adapters, problems = _adapters(machine)
    entries: list[Entry] = []
    for adapter in choose(adapters, providers or ["all"]):
        is_named = adapter.name in as_names(providers)
        reading = Reading(places_of(adapter, adapters, machine, is_named))
        problems += [*reading.problems, *_problems_of(reading, adapters, machine)]
        entries += reading.entries
    entries = [entry for entry in entries if scope in (None, entry.source.loaded.scope)]
    problems = [problem for problem in problems if scope in (None, problem.scope)]
    problems = _each_once(problems, entries)
    faulty = {problem.file for problem in problems}
    imports = [import_command(entry) for entry in entries if entry.source.name not in faulty]
    return Scan(not problems, _hooks(entries), problems, list(dict.fromkeys(filter(None, imports))))


def _adapters(machine: Machine) -> tuple[Catalog, list[FoundProblem]]:
    """The adapters, or only the built-in ones if one of the user's cannot be read."""
    try:
        return load_adapters(machine), []
    except HubBoundError as error:
        folder = machine.show(machine.config / "adapters")
        fix = "correct what `hubbound providers` lists, or remove that file"
        problem = FoundProblem("", "user", folder, "unreadable", error.cause.rstrip("."), fix)
        return Catalog({}), [problem]


def _problems_of(
    reading: Reading, adapters: Mapping[str, Adapter], machine: Machine
) -> Iterator[FoundProblem]:
    if not reading.entries:
        return
    yield from unknown_events(reading.entries, adapters)
    runnable = []
    committed: dict[str, bool] = {}
    for entry in reading.entries:
        source = entry.source
        home = home_in(entry)
        if home and source.name not in committed:
            committed[source.name] = is_committed(source)
        if home and committed[source.name]:
            yield home_problem(source, home, import_command(entry) if _is_here(entry, home) else "")
        elif not entry.off:
            runnable.append(entry)
        if not entry.off:
            yield from wrong_unit(entry)
    yield from missing_parts(runnable, search_path(reading.own_files, machine.env.get("PATH", "")))
    yield from duplicates(reading.entries, adapters["claude"])


def _is_here(entry: Entry, home: str) -> bool:
    """Whether a hook's script is in this user's home, from where `import` can copy it."""
    scripts = [need.word for need in needs_of_entry(entry) if need.word.startswith(f"{home}/")]
    is_mine = home == entry.source.machine.home.as_posix()
    return is_mine and bool(scripts) and all(map(os.path.isfile, scripts))


def _each_once(problems: list[FoundProblem], entries: list[Entry]) -> list[FoundProblem]:
    """Without repeats. What several agents find in one file is laid at the door of its own."""
    borrowed = {(e.source.adapter.name, e.source.name) for e in entries if e.source.is_borrowed}
    once: dict[tuple[str, str], FoundProblem] = {}
    for problem in problems:
        key = (problem.file, problem.message)
        if key not in once or (once[key].provider, problem.file) in borrowed:
            once[key] = problem
    return [replace(p, message=masked(p.message), fix=masked(p.fix)) for p in once.values()]


def _hooks(entries: Iterable[Entry]) -> list[FoundHook]:
    """A hook that several agents read from one file is listed once, under that file's agent."""
    hooks = []
    owners: dict[tuple[object, ...], FoundHook] = {}
    for entry in sorted(entries, key=lambda each: each.source.is_borrowed):
        source = entry.source
        key = (source.path, entry.event, entry.handler.path, entry.command)
        if source.is_borrowed and entry.off:
            continue
        if source.is_borrowed and key in owners and owners[key].enabled:
            owners[key].also.append(source.adapter.name)
        else:
            hooks.append(_hook(entry))
            owners[key] = hooks[-1]
    return sorted(hooks, key=lambda hook: hook.provider)


def _hook(entry: Entry) -> FoundHook:
    source, receipt = entry.source, entry.receipt
    skill = source.path.parent.name if source.path.name == SKILL else source.path.stem
    return FoundHook(
        provider=source.adapter.name,
        scope=source.loaded.scope,
        file=source.name,
        event=entry.event,
        matcher=masked(entry.matcher),
        command=masked(entry.command),
        type=entry.type,
        enabled=not entry.off,
        reason=entry.off,
        condition=masked(entry.text("if")),
        plugin=source.plugin.name if source.plugin and entry.store is None else "",
        skill=skill if source.loaded.holds == "skills" else "",
        also=[],
        name=receipt.name if receipt else "",
        version=receipt.version if receipt and receipt.version != NO_VERSION else "",
        mode=receipt.mode if receipt else "",
    )

"""`hubbound scan`: list every hook that the agents would run here, and what is wrong with them."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hubbound.commands.scan.duplicates import duplicates
from hubbound.commands.scan.entry import Entry
from hubbound.commands.scan.events import unknown_events
from hubbound.commands.scan.homes import home_in, home_problem, is_committed
from hubbound.commands.scan.imports import import_command
from hubbound.commands.scan.missing import missing_parts, needs_of_entry, search_path
from hubbound.commands.scan.reading import Reading
from hubbound.commands.scan.report import FoundProblem, Scan
from hubbound.commands.scan.showing import Showing
from hubbound.commands.scan.sources import places_of
from hubbound.commands.scan.timeouts import wrong_unit
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, Scope
from hubbound.provider.catalog import Catalog, as_names, choose, load_adapters

_MOST_CHARACTERS = 100_000


def scan(
    *, providers: Sequence[str] = (), scope: Scope | None = None, machine: Machine | None = None
) -> Scan:
    """List the hooks of some agents or of all, whoever made them, and find their problems.

    No hook and no agent is run, and nothing is changed.
    """
    machine = machine or Machine.current()
    adapters, problems = _adapters(machine)
    entries: list[Entry] = []
    environments: list[dict[str, str]] = []
    for adapter in choose(adapters, providers or ["all"]):
        is_named = adapter.name in as_names(providers)
        reading = Reading(places_of(adapter, adapters, machine, is_named))
        problems += [*reading.problems, *_problems_of(reading, adapters, machine)]
        entries += reading.entries
        environments += reading.environments
    entries = [entry for entry in entries if scope in (None, entry.source.loaded.scope)]
    problems = [problem for problem in problems if scope in (None, problem.scope)]
    faulty = {problem.file for problem in problems}
    imports = [import_command(entry) for entry in entries if entry.source.name not in faulty]
    showing = Showing(machine, environments, entries)
    return Scan(
        ok=not problems,
        hooks=showing.hooks(entries),
        problems=showing.problems(problems, entries),
        imports=showing.imports(imports),
    )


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
    examined = list(_examined(reading.entries))
    runnable = []
    committed: dict[str, bool] = {}
    for entry in examined:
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
    yield from missing_parts(runnable, search_path(reading.environments, machine))
    yield from duplicates(examined, adapters["claude"])


def _examined(entries: list[Entry]) -> Iterator[Entry]:
    """A command is slow to read, so those beyond what any honest file holds are only listed."""
    lengths: Counter[Path] = Counter()
    for entry in entries:
        lengths[entry.source.path] += len(entry.command) if entry.type == "command" else 0
        if lengths[entry.source.path] <= _MOST_CHARACTERS:
            yield entry


def _is_here(entry: Entry, home: str) -> bool:
    """Whether a hook's script is in this user's home, from where `import` can copy it."""
    scripts = [need.word for need in needs_of_entry(entry) if need.word.startswith(f"{home}/")]
    is_mine = home == entry.source.machine.home.as_posix()
    return is_mine and bool(scripts) and all(map(os.path.isfile, scripts))

"""`hubbound log`: what the hooks answered."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import median

import msgspec

from hubbound.machine import Machine
from hubbound.provider.catalog import choose, load_adapters
from hubbound.runtime.contract import RECORDED, WOULD_BLOCK
from hubbound.store.log import LogEntry, follow_entries, read_entries
from hubbound.store.store import Store


class Tally(msgspec.Struct, frozen=True):
    """The runs of one hook, under one rule or in one agent."""

    name: str
    runs: int
    #: How often each answer came. A block that was only observed counts as `would-block`.
    answers: dict[str, int]
    median_ms: float
    slowest_ms: float


class Summary(msgspec.Struct, frozen=True):
    """Some entries of the log, each list with the most runs first."""

    hooks: list[Tally]
    rules: list[Tally]
    providers: list[Tally]
    #: How often an artifact was disabled, enabled or given another mode.
    changes: dict[str, int]
    #: If some blocks, questions or errors are older than any other answer: the time of the first.
    others_since: float = 0


def log(
    *,
    hook: str = "",
    provider: str = "",
    trigger: str = "",
    answer: str = "",
    since: float = 0,
    here: bool = False,
    limit: int = 50,
    follow: bool = False,
    machine: Machine | None = None,
) -> Iterator[LogEntry]:
    """The last `limit` matching entries (0 for all), then with `follow` each new one for ever.

    `since` is in seconds since 1970. `here` leaves out other projects' stores.
    """
    machine = machine or Machine.current()
    if provider:
        provider = choose(load_adapters(machine), provider)[0].name
    stores = set()
    if here:
        stores = {store.identity for store in Store.every(machine)}

    def is_wanted(entry: LogEntry) -> bool:
        answers = ["", entry.outcome]
        # An error is listed with the blocks too, if it caused one or would have.
        if entry.has_blocked:
            answers.append("block")
        elif WOULD_BLOCK in entry.notes:
            answers.append("would-block")
        return (
            hook in ("", entry.hook)
            and provider in ("", entry.provider)
            and trigger in ("", entry.trigger)
            and answer in answers
            and entry.time >= since
            and (not here or entry.store in stores)
        )

    if not follow:
        yield from list(filter(is_wanted, read_entries(machine.state)))[-limit:]
        return
    batches = follow_entries(machine.state)
    yield from list(filter(is_wanted, next(batches)))[-limit:]
    for batch in batches:
        yield from filter(is_wanted, batch)


def log_summary(entries: Iterable[LogEntry]) -> Summary:
    """Counts and times by hook, rule and agent, of entries such as `log(limit=0)` gives."""
    return summarise(entries)


def summarise(entries: Iterable[LogEntry]) -> Summary:
    """By hook, by rule and by agent."""
    runs = []
    changes: Counter[str] = Counter()
    for entry in entries:
        if entry.provider:
            runs.append(entry)
        else:
            changes[entry.answer] += 1
    return Summary(
        hooks=_tallies(runs, lambda entry: entry.hook),
        rules=_tallies(runs, lambda entry: entry.rule),
        providers=_tallies(runs, lambda entry: entry.provider),
        changes=dict(changes),
        others_since=_others_since(runs),
    )


def _others_since(runs: list[LogEntry]) -> float:
    """The record outlasts the log, so the counts may cover two periods."""
    if not runs or runs[0].answer not in RECORDED:
        return 0
    return next((entry.time for entry in runs if entry.answer not in RECORDED), 0)


def _tallies(runs: list[LogEntry], name_of: Callable[[LogEntry], str]) -> list[Tally]:
    groups: dict[str, list[LogEntry]] = {}
    for entry in runs:
        if name := name_of(entry):
            groups.setdefault(name, []).append(entry)
    tallies = []
    for name, group in groups.items():
        times = [entry.ms for entry in group]
        answers = dict(Counter(entry.outcome for entry in group).most_common())
        tallies.append(Tally(name, len(group), answers, round(median(times), 1), max(times)))
    return sorted(tallies, key=lambda tally: (-tally.runs, tally.name))

"""`hubbound log`: what the hooks answered."""

from collections.abc import Iterable, Iterator

from hubbound.machine import Machine
from hubbound.provider.catalog import choose, load_adapters
from hubbound.runtime.contract import WOULD_BLOCK
from hubbound.store.log import LogEntry, follow_entries, read_entries
from hubbound.store.store import Store
from hubbound.store.summary import Summary, summarise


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

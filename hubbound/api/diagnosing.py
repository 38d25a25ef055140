"""Find out whether hooks are live, and what they answered."""

import os
from collections.abc import Callable, Iterator

from hubbound.health.doctor import Report, examine
from hubbound.install.log import LogEntry, follow_entries, read_entries
from hubbound.install.store import Store, scopes_here
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, load_adapters


def doctor(*, scope: Scope | None = None, machine: Machine | None = None) -> Report:
    """Check one scope, or all that apply here, and probe each registered command."""
    machine = machine or Machine.current()
    return examine(machine, load_adapters(machine), scopes_here(machine, scope))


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
    provider = choose(load_adapters(machine), provider)[0].name if provider else ""
    stores = {os.path.realpath(store.path) for store in Store.every(machine)} if here else None
    filters: list[Callable[[LogEntry], bool]] = [
        lambda entry: hook in ("", entry.hook),
        lambda entry: provider in ("", entry.provider),
        lambda entry: trigger in ("", entry.trigger),
        lambda entry: (
            answer in ("", entry.answer) or (answer == "block" and "blocked" in entry.notes)
        ),
        lambda entry: entry.time >= since,
        lambda entry: stores is None or entry.store in stores,
    ]
    batches = follow_entries(machine.state) if follow else [read_entries(machine.state)]
    for number, batch in enumerate(batches):
        matching = [entry for entry in batch if all(accepts(entry) for accepts in filters)]
        yield from matching if number else matching[-limit:]

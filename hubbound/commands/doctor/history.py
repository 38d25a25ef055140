"""What the log says of an artifact's runs."""

from collections.abc import Iterator
from contextlib import suppress

from hubbound.provider.finding import Finding, fault, note
from hubbound.runtime.contract import MAY_HAVE_CRASHED, RECEIPT
from hubbound.store.log import LogEntry
from hubbound.store.receipt import Receipt
from hubbound.store.store import Store

#: This many failures in a row are no accident.
STREAK = 3


def runs_in(store: Store, log: list[LogEntry]) -> dict[str, list[LogEntry]]:
    """The logged runs of a store's artifacts, by name."""
    identity = store.identity
    runs: dict[str, list[LogEntry]] = {}
    for entry in log:
        if entry.store == identity and entry.provider:
            runs.setdefault(entry.hook, []).append(entry)
    return runs


def last_fired(receipt: Receipt, runs: list[LogEntry]) -> dict[str, float | None]:
    """When an artifact last ran in each of its providers."""
    times = {entry.provider: entry.time for entry in runs}
    return {provider: times.get(provider) for provider in receipt.providers}


def failures(store: Store, receipt: Receipt, runs: list[LogEntry]) -> Iterator[Finding]:
    """The hooks whose last runs failed: everywhere, or else in one provider."""
    if not any(map(_is_failure, runs)):
        return
    changed = _last_changed(store, receipt)
    recent = [entry for entry in runs if entry.time >= changed]
    for trigger in dict.fromkeys(entry.trigger for entry in recent):
        on_trigger = [entry for entry in recent if entry.trigger == trigger]
        if streak := _longest_streak(on_trigger, receipt.providers):
            yield _finding(receipt.name, streak)


def _longest_streak(runs: list[LogEntry], providers: list[str]) -> list[LogEntry]:
    streaks = [_streak(runs)]
    for provider in providers:
        in_provider = [entry for entry in runs if entry.provider == provider]
        streaks.append(_streak(in_provider))
    return max(streaks, key=len)


def _finding(name: str, streak: list[LogEntry]) -> Finding:
    last = streak[0]
    runs = f"its last run on {last.trigger}"
    if len(streak) > 1:
        runs = f"each of its last {len(streak)} runs on {last.trigger}"
    providers = ", ".join(sorted({entry.provider for entry in streak}))
    fix = f"see why with `hubbound test {name}`; one good run in the agent clears this"
    if not last.error:
        return note(f"{name} blocked and may have crashed on {runs}", fix, providers)
    error = " ".join(last.error.split())
    report = fault if len(streak) >= STREAK else note
    return report(f"{name} failed on {runs}: it {error}", fix, providers)


def _is_failure(entry: LogEntry) -> bool:
    return bool(entry.error) or MAY_HAVE_CRASHED in entry.notes


def _streak(entries: list[LogEntry]) -> list[LogEntry]:
    """The failures since the last event without any, newest first."""
    # The hooks that an artifact has on one event are logged with one time.
    events: dict[float, list[LogEntry]] = {}
    for entry in entries:
        events.setdefault(entry.time, []).append(entry)
    streak = []
    for event in reversed(events.values()):
        failed = [entry for entry in event if _is_failure(entry)]
        if not failed:
            break
        streak.append(failed[0])
    return streak


def _last_changed(store: Store, receipt: Receipt) -> float:
    """When an artifact's files last changed. Earlier runs say nothing of them."""
    times = [0.0]
    for path in (RECEIPT, *receipt.files):
        with suppress(OSError):
            times.append((store.path / "hooks" / receipt.name / path).stat().st_ctime)
    return max(times)

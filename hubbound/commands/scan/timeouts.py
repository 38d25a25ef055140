"""Find a timeout that was written in another unit than the agent takes."""

from collections.abc import Iterator

from hubbound.commands.scan.entry import Entry
from hubbound.commands.scan.report import FoundProblem

_HOUR = 3600
_DAY = 24 * _HOUR


def wrong_unit(entry: Entry) -> Iterator[FoundProblem]:
    """The problem of a timeout that makes sense only in the other unit."""
    source = entry.source
    config = source.owner.config
    key = config.timeout_key if config.timeout_key in entry.handler.value else "timeout"
    value = entry.handler.value.get(key)
    if source.is_borrowed or not isinstance(value, int | float) or not 0 < value < 10**9:
        return
    start = f'{source.adapter.title} takes "{key}": {value} as'
    if config.milliseconds_from is None and _looks_like_milliseconds(value):
        length = f"{value / _HOUR:.1f} hours" if value >= 2 * _HOUR else f"{value / 60:.0f} minutes"
        message = f"{start} seconds, which is {length}"
        yield source.problem("timeout_unit", message, f"write {value / 1000:g}")
    elif config.milliseconds_from == 0 and _looks_like_seconds(value):
        message = f"{start} milliseconds, so the hook is stopped almost at once"
        yield source.problem("timeout_unit", message, f"write {value * 1000:g}")


def _looks_like_milliseconds(value: float) -> bool:
    """A hook that waits for a person may well get whole hours, or 1500 seconds."""
    is_hours = value % _HOUR == 0 and value <= _DAY
    return value % 1000 == 0 and not is_hours


def _looks_like_seconds(value: float) -> bool:
    return value <= 120 or (value < 1000 and value % 60 == 0)

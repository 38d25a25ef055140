"""Times, as the user types and reads them."""

import re
import time
from datetime import datetime

import click

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def duration(_context: click.Context, _: click.Parameter, text: str | None) -> int | None:
    """The seconds in a text such as `30m` or `1h30m`."""
    if text is None:
        return None
    if not (seconds := _seconds(text)):
        raise click.BadParameter("write a number and a unit, such as 30s, 10m, 2h, 1d or 2w.")
    return seconds


def since(_context: click.Context, _: click.Parameter, text: str | None) -> float:
    """The time that an age or a date means. A date without a zone is in the local one."""
    if not text:
        return 0
    if (seconds := _seconds(text)) is not None:
        return time.time() - seconds
    try:
        return datetime.fromisoformat(text.strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        hint = "write an age such as 30s, 10m, 2h, 1d or 2w, or a date such as 2026-12-01."
        raise click.BadParameter(hint) from None


def moment(seconds: float) -> str:
    """A time in the local zone."""
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))


def _seconds(text: str) -> int | None:
    part = r"([0-9]{1,9})([smhdw])"
    if not re.fullmatch(f"(?:{part})+", text.strip()):
        return None
    return sum(int(number) * _UNITS[unit] for number, unit in re.findall(part, text))

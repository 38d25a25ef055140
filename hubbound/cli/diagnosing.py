"""doctor and log."""

import re
import time
from typing import Any

import click

from hubbound import api
from hubbound.artifact.manifest import TRIGGERS
from hubbound.cli import options
from hubbound.cli.terminal import machine, print_json, report, say, table, wants_json

_ANSWERS = ("pass", "context", "rewrite", "block", "ask", "approve", "error")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


@options.command("doctor", "hubbound doctor", "hubbound doctor --scope user --json")
@options.any_scope
def doctor(**flags: Any) -> int:
    """Check that every hook is live, and give each fix.

    Faults exit 1; warnings exit 0. None of your hooks is run.
    """

    def render(found: api.Report) -> None:
        for hook in found.hooks:
            say(f"{hook.name} ({hook.scope}{'' if hook.enabled else ', disabled'})")
            fired = {name: at for name, at in hook.last_fired.items() if at}
            never = [name for name in hook.last_fired if name not in fired]
            rows = [[f"last fired {_moment(at)}", name] for name, at in fired.items()]
            table([*rows, *[["never fired", ", ".join(never)]] * bool(never)], indent="  ")
        for finding in found.findings:
            where = " ".join(filter(None, (finding.scope, finding.provider)))
            colour = "red" if finding.level == "fault" else "yellow"
            say(f"{finding.level}{f' ({where})' * bool(where)}: {finding.message}", colour)
            say(f"  fix: {finding.fix}")
        faults = sum(finding.level == "fault" for finding in found.findings)
        answered = f"{sum(probe.ok for probe in found.probes)} of {len(found.probes)}"
        counts = f"faults: {faults}, warnings: {len(found.findings) - faults}"
        is_empty = not found.hooks and not found.findings
        say(
            "nothing is installed"
            if is_empty
            else f"{answered} registered commands answered the probe; {counts}"
        )

    found = api.doctor(**flags, machine=machine())
    return report(found, render, found.ok)


def _since(_context: click.Context, _parameter: click.Parameter, text: str | None) -> float:
    match = re.fullmatch(r"(\d{1,9})([smhd])", text or "")
    if text and not match:
        raise click.BadParameter("write a number and a unit, such as 30s, 10m, 2h or 1d.")
    return time.time() - int(match[1]) * _UNITS[match[2]] if match else 0


@options.command(
    "log", "hubbound log --answer block --since 2h", "hubbound log --hook my-guard --follow"
)
@click.argument("name", required=False, shell_complete=options.installed_names)
@click.option(
    "--hook", metavar="NAME", shell_complete=options.installed_names, help="Only this artifact."
)
@click.option(
    "--provider",
    "-p",
    metavar="NAME",
    shell_complete=options.provider_names,
    help="Only this agent.",
)
@click.option("--trigger", type=click.Choice(TRIGGERS), metavar="T", help="Only this trigger.")
@click.option("--answer", type=click.Choice(_ANSWERS), help="Only this answer.")
@click.option("--since", metavar="AGE", callback=_since, help="Only the last 30s, 10m, 2h or 1d.")
@click.option("--here", is_flag=True, help="Leave out other projects' hooks.")
@click.option(
    "--limit",
    "-n",
    type=click.IntRange(min=0),
    default=50,
    show_default=True,
    help="How many; 0 for all.",
)
@click.option("--follow", "-f", is_flag=True, help="Keep printing. With --json, one object a line.")
def log(name: str | None, **flags: Any) -> int:
    """Show what the hooks answered."""
    flags["hook"] = flags["hook"] or name
    entries = api.log(
        **{key: value for key, value in flags.items() if value is not None}, machine=machine()
    )

    def render(entries: list[api.LogEntry]) -> None:
        table(list(map(_row, entries)) or [["no hook has fired, or none that matches"]])

    if not flags["follow"]:
        return report(list(entries), render)
    for entry in entries:
        print_json(entry, indent=None) if wants_json() else render([entry])
    return 0


def _row(entry: api.LogEntry) -> list[str]:
    remarks = "; ".join(filter(None, [*entry.notes, " ".join(entry.error.split())]))
    return [
        _moment(entry.time),
        entry.provider.ljust(7),
        entry.trigger,
        entry.hook,
        entry.answer.ljust(7),
        f"{entry.ms:.0f} ms",
        remarks,
    ]


def _moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))

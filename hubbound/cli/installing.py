"""install, uninstall, upgrade, outdated and sync."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from hubbound import api
from hubbound.cli import options
from hubbound.cli.terminal import diff, machine, report, say, table

if TYPE_CHECKING:
    from hubbound.provider.status import Status


@options.command(
    "install",
    "hubbound install block-dangerous-commands git-context",
    "hubbound install ./my-guard --provider bob --provider devin --dry-run",
    "hubbound install 'guard>=1,<2' --registry team --scope user",
    "hubbound install https://example.com/hooks.git#v1.2.0:guard",
)
@click.argument("sources", nargs=-1, required=True, shell_complete=options.sources)
@options.providers
@options.scope
@options.registry
@options.dry_run
@click.option(
    "--strict", is_flag=True, help="Fail, changing nothing, if any is limited or skipped."
)
@options.force
@options.yes
def install(sources: tuple[str, ...], **flags: Any) -> int:
    """Install artifacts into the agents in use.

    A source is a folder, a zip, a URL, a git URL, or a name with an optional constraint.
    """
    outcome = api.install(sources, **flags, machine=machine())

    def render(outcome: api.Outcome) -> None:
        _installed(outcome)
        if not outcome.ok:
            say(
                "error: --strict, and not every hook is fully installed. Nothing was changed.",
                "red",
                True,
            )
            say("hint: leave out the providers that fall short, or drop --strict.", error=True)

    return report(outcome, render, outcome.ok)


@options.command(
    "uninstall",
    "hubbound uninstall my-guard --provider xbot",
    "hubbound uninstall --all --scope user",
)
@click.argument("names", nargs=-1, shell_complete=options.installed_names)
@click.option("--all", "everything", is_flag=True, help="Every artifact in the scope.")
@options.providers
@options.scope
@options.dry_run
@options.force
def uninstall(names: tuple[str, ...], **flags: Any) -> int:
    """Remove artifacts, and only what HubBound owns."""
    if bool(names) == flags["everything"]:
        raise click.UsageError("give either names or --all.")

    def render(outcome: api.Outcome) -> None:
        verb = "would be removed" if outcome.dry_run else "removed"
        for item in outcome.artifacts:
            rest = f" there, and stays in {', '.join(item.providers)}" if item.providers else ""
            say(f"{item.name} {item.version}".rstrip() + f" {verb}{rest}")
        if not outcome.artifacts:
            say(
                f"leftover registrations {verb}"
                if outcome.changed
                else f"nothing is installed in {outcome.scope} scope"
            )
        _footer(outcome)

    return report(api.uninstall(names, **flags, machine=machine()), render)


@options.command("upgrade", "hubbound upgrade", "hubbound upgrade my-guard --dry-run")
@click.argument("names", nargs=-1, shell_complete=options.installed_names)
@options.any_scope
@options.dry_run
@options.force
@options.yes
def upgrade(names: tuple[str, ...], **flags: Any) -> int:
    """Install newer versions, within the recorded constraints."""

    def render(outcomes: list[api.Outcome]) -> None:
        for outcome in outcomes:
            _installed(outcome)
        if not outcomes:
            say("everything is up to date, within its constraint")

    outcomes = api.upgrade(names, **flags, machine=machine())
    return report(outcomes, render, all(outcome.ok for outcome in outcomes))


@options.command("outdated", "hubbound outdated --json")
@options.any_scope
def outdated(**flags: Any) -> int:
    """List the artifacts that have a newer version."""

    def render(rows: list[api.Outdated]) -> None:
        head = ["NAME", "SCOPE", "INSTALLED", "WANTED", "LATEST", "CONSTRAINT", ""]
        body = [
            [r.name, r.scope, r.installed, r.wanted, r.latest, r.constraint, r.error or r.note]
            for r in rows
        ]
        table([head, *body] if rows else [["everything is up to date"]])

    rows = api.outdated(**flags, machine=machine())
    return report(rows, render, not any(row.error for row in rows))


@options.command("sync", "hubbound sync", "hubbound sync --check")
@click.option("--check", is_flag=True, help="Change nothing, and exit 1 if anything has drifted.")
@options.scope
@options.dry_run
@options.force
@options.yes
def sync(**flags: Any) -> int:
    """Make the disk agree with the committed receipts."""

    def render(outcome: api.Outcome) -> None:
        for drift in outcome.repaired:
            say(f"{'would mend' if outcome.dry_run else 'mended'} {drift.path}: {drift.detail}")
        for drift in outcome.drift:
            say(f"drift: {drift.path}: {drift.detail}", "red")
            say(f"  fix: {drift.fix}")
        if not outcome.repaired and not outcome.drift:
            say("in sync")
        _footer(outcome)

    outcome = api.sync(**flags, machine=machine())
    return report(outcome, render, outcome.ok)


def print_statuses(statuses: Iterable["Status"]) -> None:
    """One line for each hook in each provider."""
    rows = []
    for s in statuses:
        detail = s.reason or (f"{s.event} ({s.gap})" if s.gap else s.event)
        rows.append(
            [
                s.provider.ljust(7),
                s.status.ljust(9),
                detail if s.event in detail else f"{s.event}: {detail}",
            ]
        )
    table(rows, indent="  ")


def _installed(outcome: api.Outcome) -> None:
    for item in outcome.artifacts:
        old = item.previous_version
        if item.path:
            was = f" (was {old})" if old not in ("", item.version) else ""
            say(f"{item.name} {item.version}{was} → {item.path}")
        else:
            say(
                f"{item.name} {item.version} was not installed"
                + f"; {old} stays as it is" * bool(old)
            )
        print_statuses(item.statuses)
        for change in item.changes:
            say(f"  warning: {change}", "yellow")
    _footer(outcome)


def _footer(outcome: api.Outcome) -> None:
    for path in outcome.kept:
        say(f"kept {path}: you edited or added it (--force removes it)")
    for note in outcome.notes:
        say(f"note: {note}")
    for error in outcome.errors:
        say(f"error: {error}", "red", error=True)
    diff(outcome.diff)
    if outcome.dry_run:
        say("dry run: nothing was changed")

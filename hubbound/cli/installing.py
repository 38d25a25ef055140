"""install, uninstall, upgrade, outdated and sync."""

from typing import TYPE_CHECKING, Any

import click

from hubbound import api
from hubbound.cli import options
from hubbound.cli.layout import titled
from hubbound.cli.statuses import is_shown_in_full, print_in_full, print_summary
from hubbound.cli.terminal import diff, machine, report, say, table
from hubbound.plan.outcome import ArtifactOutcome, Drift, Outcome

if TYPE_CHECKING:  # an install need not load the code for upgrades
    from hubbound.commands.upgrade import Outdated

MODE_WORDS = {
    "enforce": "enforce mode: its answers are acted on",
    "ask": "ask mode: its blocks are questions, and still block where the agent cannot ask",
    "observe": "observe mode: it blocks nothing, and `hubbound log` shows what it would have done",
}


@options.command(
    "install",
    "hubbound install block-dangerous-commands git-context",
    "hubbound install ./my-guard --provider bob --provider devin --dry-run",
    "hubbound install protect-paths --set 'deny=infra/prod/**' --mode observe",
    "hubbound install 'guard>=1,<2' --registry team --scope user",
    "hubbound install https://example.com/hooks.git#v1.2.0:guard",
)
@click.argument("sources", nargs=-1, required=True, shell_complete=options.sources)
@options.providers
@options.scope
@options.registry
@options.assignments
@options.unset
@options.mode
@options.what_is_committed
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
    return report(outcome, _print_install, outcome.ok)


def _print_install(outcome: Outcome) -> None:
    print_installed(outcome)
    if not outcome.ok:
        message = "--strict, and not every hook is fully installed. Nothing was changed."
        say(f"error: {message}", "red", error=True)
        say("hint: leave out the providers that fall short, or drop --strict.", error=True)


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
    return report(api.uninstall(names, **flags, machine=machine()), _print_uninstall)


def _print_uninstall(outcome: Outcome) -> None:
    verb = "would be removed" if outcome.dry_run else "removed"
    for item in outcome.artifacts:
        title = titled(item.name, item.version)
        if item.providers:
            say(f"{title} {verb} there, and stays in {', '.join(item.providers)}")
        else:
            say(f"{title} {verb}")
    if not outcome.artifacts and outcome.changed:
        say(f"leftover registrations {verb}")
    elif not outcome.artifacts:
        say(f"nothing is installed in {outcome.scope} scope")
    _print_footer(outcome)


@options.command("upgrade", "hubbound upgrade", "hubbound upgrade my-guard --dry-run")
@click.argument("names", nargs=-1, shell_complete=options.installed_names)
@options.any_scope
@options.dry_run
@options.force
@options.yes
def upgrade(names: tuple[str, ...], **flags: Any) -> int:
    """Install newer versions, within the recorded constraints."""
    outcomes = api.upgrade(names, **flags, machine=machine())
    return report(outcomes, _print_upgrade, all(outcome.ok for outcome in outcomes))


def _print_upgrade(outcomes: list[Outcome]) -> None:
    for outcome in outcomes:
        print_installed(outcome)
    if not outcomes:
        say("everything is up to date, within its constraint")


@options.command("outdated", "hubbound outdated --json")
@options.any_scope
def outdated(**flags: Any) -> int:
    """List the artifacts that have a newer version."""
    rows = api.outdated(**flags, machine=machine())
    return report(rows, _print_outdated, not any(row.error for row in rows))


def _print_outdated(rows: list["Outdated"]) -> None:
    if not rows:
        say("everything is up to date")
        return
    lines = [["NAME", "SCOPE", "INSTALLED", "WANTED", "LATEST", "CONSTRAINT", ""]]
    for row in rows:
        versions = [row.installed, row.wanted, row.latest]
        if row.error:
            versions = [row.installed, "?", "?"]
        lines.append([row.name, row.scope, *versions, row.constraint, row.error or row.note])
    table(lines)


@options.command(
    "sync", "hubbound sync", "hubbound sync --check", "hubbound sync --check --config company.toml"
)
@click.option("--check", is_flag=True, help="Change nothing, and exit 1 if anything has drifted.")
@click.option(
    "--config", metavar="FILE", type=click.Path(), help="With --check: check against this file."
)
@options.what_is_committed
@options.scope
@options.dry_run
@options.force
@options.yes
def sync(**flags: Any) -> int:
    """Make the disk agree with the team file and the receipts."""
    if flags["config"] is not None and not flags["check"]:
        raise click.UsageError("--config needs --check.")
    outcome = api.sync(**flags, machine=machine())
    return report(outcome, _print_sync, outcome.ok)


def _print_sync(outcome: Outcome) -> None:
    for drift in outcome.repaired:
        say(f"{_repair_verb(drift, outcome.dry_run)} {drift.path}: {drift.detail}")
    for drift in outcome.drift:
        say(f"drift: {drift.path}: {drift.detail}", "red")
        say(f"  fix: {drift.fix}")
    is_quiet = not outcome.repaired and not outcome.drift
    if is_quiet and not outcome.changed:
        say("in sync")
    elif is_quiet:
        verb = "would bring" if outcome.dry_run else "brought"
        say(f"{verb} the store and the agents' entries up to date")
    print_installed(outcome)


def _repair_verb(drift: Drift, dry_run: bool) -> str:
    if drift.kind in ("policy", "source"):
        return "would apply" if dry_run else "applied"
    return "would mend" if dry_run else "mended"


def print_installed(outcome: Outcome) -> None:
    """What became of the artifacts that a command has put in."""
    statuses = {item.name: item.statuses for item in outcome.artifacts}
    is_in_full = is_shown_in_full(statuses)
    for item in outcome.artifacts:
        say(_headline(item))
        if is_in_full:
            print_in_full(item.statuses, has_steps=bool(outcome.next_steps))
        _print_remarks(item)
    if not is_in_full:
        print_summary(statuses)
    _print_footer(outcome)
    is_done = outcome.changed and outcome.artifacts and not outcome.dry_run
    if is_done and not outcome.next_steps:
        say("next: use your agent as usual; `hubbound log` shows each hook that runs")


def _headline(item: ArtifactOutcome) -> str:
    title = titled(item.name, item.version)
    old = item.previous_version
    if item.path and old and old != item.version:
        return f"{title} (was {old}) → {item.path}"
    if item.path:
        return f"{title} → {item.path}"
    if old:
        return f"{title} was not installed; {old} stays as it is"
    return f"{title} was not installed"


def _print_remarks(item: ArtifactOutcome) -> None:
    for packages in item.packages:
        say(f"  packages: {packages}")
    if item.mode != "enforce":
        say(f"  {MODE_WORDS[item.mode]}", "yellow")
    for change in item.changes:
        say(f"  warning: {change}", "yellow")


def _print_footer(outcome: Outcome) -> None:
    for path in outcome.kept:
        say(f"kept {path}: you edited or added it (delete it if you do not need it)")
    for note in outcome.notes:
        if note not in outcome.next_steps:
            say(f"note: {note}")
    for error in outcome.errors:
        say(f"error: {error}", "red", error=True)
    diff(outcome.diff)
    if outcome.dry_run:
        say("dry run: nothing was changed")
    for step in outcome.next_steps:
        say(f"next: {step}", "cyan")

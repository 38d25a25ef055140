"""replay."""

import time

import click

from hubbound import api
from hubbound.cli import options, times
from hubbound.cli.layout import counted
from hubbound.cli.terminal import is_verbose, machine, report, say, table, visible
from hubbound.commands.replay.command import Replayed
from hubbound.commands.replay.tally import Objection

_EXAMPLES = 3
_LONGEST_EXAMPLE = 120
_MOST_UNREAD = 10
_VERBS = {"block": "blocks", "ask": "asks about", "error": "fails closed on"}


@options.command(
    "replay",
    "hubbound replay block-dangerous-commands protect-paths",
    "hubbound replay ./my-guard --since 2w --provider claude",
    "hubbound replay protect-paths --set read_only+='migrations/**'",
)
@click.argument("sources", nargs=-1, metavar="[NAME|SOURCE]...", shell_complete=options.sources)
@click.option(
    "--since",
    metavar="AGE",
    callback=times.since,
    help="Only calls since an age, such as 30d, or a date.",
)
@options.providers
@options.assignments
def replay(
    sources: tuple[str, ...], since: float, providers: tuple[str, ...], options: tuple[str, ...]
) -> int:
    """Show the calls of past sessions that guards would have stopped."""
    replayed = api.replay(
        sources, since=since, providers=providers, options=options, machine=machine()
    )
    return report(replayed, lambda _: _render(replayed, since, bool(providers)), replayed.ok)


def _render(replayed: Replayed, since: float, names_providers: bool) -> None:
    if replayed.calls:
        _summary(replayed)
        _by_rule(replayed.objections)
        _shortcomings(replayed)
    else:
        when = f" since {times.moment(since)}" if since else ""
        say(f"no call was found for {replayed.project}{when}, so nothing was judged", "yellow")
        if replayed.searched:
            say(f"searched: {', '.join(replayed.searched)}")
        _shortcomings(replayed)
        say(f"next: {_next_step(replayed, since, names_providers)}")


def _next_step(replayed: Replayed, since: float, names_providers: bool) -> str:
    if replayed.unread:
        return "make that transcript readable, or try one call with `hubbound test`"
    if since:
        return "give an earlier --since, such as 30d for a month"
    if names_providers:
        return "leave out --provider"
    return "run it where an agent has worked, or try one call with `hubbound test`"


def _summary(replayed: Replayed) -> None:
    found = f"{counted(replayed.sessions, 'session')}, {counted(replayed.calls, 'call')}"
    providers = ", ".join(f"{name} {count:,}" for name, count in replayed.providers.items())
    days = dict.fromkeys(_day(each) for each in (replayed.first, replayed.last) if each)
    say(", ".join(filter(None, [f"{found} ({providers})", " to ".join(days)])))
    hooks = ", ".join(replayed.hooks)
    if len(replayed.hooks) > 4:
        hooks = f"{len(replayed.hooks)} guards and rules"
    if replayed.stopped:
        say(f"{hooks} would have stopped {replayed.stopped:,} of them")
    elif replayed.failures:
        say(f"{hooks} would have stopped none of them, but did not judge them all")
    else:
        say(f"no objection from {hooks}")
    say("files were judged as they are today, not as they were at each call")


def _by_rule(objections: list[Objection]) -> None:
    groups: dict[tuple[str, str, str], list[Objection]] = {}
    for each in objections:
        groups.setdefault((each.hook, each.rule, each.answer), []).append(each)
    is_abridged = False
    for (hook, rule, answer), group in sorted(groups.items(), key=lambda item: -len(item[1])):
        name = f"{rule} ({hook})" if rule not in ("", hook) else hook
        say()
        say(f"{name} {_VERBS[answer]} {counted(len(group), 'call')}")
        shown = sorted(group, key=lambda each: each.time) if is_verbose() else _examples(group)
        table(map(_row, shown), indent="  ")
        is_abridged |= len(shown) < len(group)
    if is_abridged:
        say()
        say("-v lists every call, and --json adds each reason")


def _examples(group: list[Objection]) -> list[Objection]:
    """The newest calls that differ."""
    examples: dict[str, Objection] = {}
    for each in sorted(group, key=lambda each: -each.time):
        if len(examples) < _EXAMPLES:
            examples.setdefault(each.call, each)
    return list(examples.values())


def _row(objection: Objection) -> list[str]:
    call = visible(objection.call)
    if len(call) > _LONGEST_EXAMPLE and not is_verbose():
        call = call[:_LONGEST_EXAMPLE] + "..."
    return [_day(objection.time) if objection.time else "", objection.provider, call]


def _shortcomings(replayed: Replayed) -> None:
    for failure in replayed.failures:
        cause = ": ".join(filter(None, [failure.error, failure.printed]))
        calls = counted(failure.count, "call")
        say(f"warning: {failure.hook} failed on {calls}. On the first, it {cause}", "yellow")
    shown = replayed.unread if is_verbose() else replayed.unread[:_MOST_UNREAD]
    for unread in shown:
        say(f"warning: {unread.file} could not be read in full: {unread.cause}", "yellow")
    if more := len(replayed.unread) - len(shown):
        say(f"warning: nor could {more:,} more, which -v names", "yellow")
    for warning in replayed.warnings:
        say(f"warning: {warning}", "yellow")


def _day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))

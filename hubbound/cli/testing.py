"""test."""

from collections import Counter
from functools import partial
from typing import Any, get_args

import click

from hubbound import api
from hubbound.cli import options
from hubbound.cli.layout import fits, titled
from hubbound.cli.terminal import is_verbose, machine, quote, report, say, table, width
from hubbound.commands.test.cases import Expectation
from hubbound.commands.test.command import Tested
from hubbound.commands.test.trial import Result
from hubbound.files.shape import convert

_USUAL_WIDTH = 120
_MOST_PRINTED = 3
_GRID_WORDS = {"passed": "ok", "failed": "FAILED", "limited": "limited"}


@options.command(
    "test",
    "hubbound test my-guard",
    "hubbound test block-dangerous-commands --command 'git push -f' --expect block",
    "hubbound test protect-paths --tool read --path .env --provider bob",
    "hubbound test my-guard --event event.json",
)
@click.argument("source", default=".", shell_complete=options.sources)
@options.providers
@click.option("--trigger", type=options.TRIGGER, metavar="T", help="Try one event on this trigger.")
@click.option("--tool", metavar="KIND", help="Try a call of this kind of tool.")
@click.option("--command", help="Try a shell call. The command is not run.")
@click.option("--path", help="Try a call on this file.")
@click.option("--content", help="Try a write of this text.")
@click.option("--prompt", help="Try this prompt.")
@click.option("--output", help="The tool's output in the event.")
@click.option("--exit-code", type=int, metavar="N", help="How the command in the event ended.")
@click.option(
    "--event", type=click.Path(), metavar="FILE", help="Try an event saved from a real agent."
)
@click.option(
    "--expect", type=click.Choice(get_args(Expectation)), help="Fail on any other answer."
)
@options.assignments
def test(source: str, providers: tuple[str, ...], event: str | None, **fields: Any) -> int:
    """Run an artifact's cases on every provider, with no agent."""
    run = partial(
        api.run_cases, source, providers=providers, options=fields.pop("options"), machine=machine()
    )
    given = {key: value for key, value in fields.items() if value is not None}
    if event is not None and (others := given.keys() - {"expect", "trigger"}):
        flag = min(others).replace("_", "-")
        raise click.UsageError(f"--event is a whole event, so leave out --{flag}.")
    if not given and event is None:
        tested = run()
        return report(tested, _grid, tested.ok)
    case = convert(given, api.Case, "the options")
    tested = run(case=case, event=event)
    return report(tested, _one_event, tested.ok)


def _grid(tested: Tested) -> None:
    providers = list(dict.fromkeys(result.provider for result in tested.results))
    rows = [["case (times in ms)", *providers], *_rows(tested.results)]
    if fits(rows, width() or _USUAL_WIDTH) or (is_verbose() and not width()):
        table(rows)
    elif is_verbose():
        for case, *cells in rows[1:]:
            say(f"{case} (times in ms)")
            table(zip(providers, cells, strict=True), indent="  ")
    else:
        table(_counted_rows(tested.results))
    _remarks(tested)
    _totals(tested)


def _counted_rows(results: list[Result]) -> list[list[str]]:
    """For more providers than fit side by side. The remarks name those that did not pass."""
    by_case: dict[str, list[Result]] = {}
    for result in results:
        by_case.setdefault(result.case, []).append(result)
    rows = [["case", "passed in", "slowest", ""]]
    for case, own in by_case.items():
        counts = Counter(result.result for result in own)
        passed = f"{counts.pop('passed', 0)} of {len(own)}"
        others = ", ".join(f"{_GRID_WORDS.get(word, word)} in {n}" for word, n in counts.items())
        rows.append([case, passed, f"{max(result.ms for result in own):.0f} ms", others])
    return rows


def _rows(results: list[Result]) -> list[list[str]]:
    rows: dict[str, list[str]] = {}
    for result in results:
        row = rows.setdefault(result.case, [result.case])
        if result.result == "skipped":
            row.append("-")
        else:
            row.append(f"{_GRID_WORDS[result.result]} {result.ms:.0f}")
    return list(rows.values())


def _remarks(tested: Tested) -> None:
    """Why cases did not pass. Each reason is given once, with the providers that share it."""
    alike: dict[tuple[str, str], list[Result]] = {}
    for result in tested.results:
        if result.detail and result.result != "passed":
            alike.setdefault((result.result, _detail(result)), []).append(result)
    printed = {""}
    for (word, detail), results in sorted(alike.items()):
        where = _where(results, tested)
        if word == "failed":
            cases = "; ".join(dict.fromkeys(result.case for result in results))
            say(f"failed: {cases}: {detail} ({where})", "red")
        else:
            say(f"{word}: {detail} ({where})")
        for result in results:
            if result.printed not in printed and (len(printed) <= _MOST_PRINTED or is_verbose()):
                printed.add(result.printed)
                quote(result.printed)


def _detail(result: Result) -> str:
    """What a hook printed is shown apart, so its abridged form is left out."""
    return result.detail.partition(" | ")[0] if result.printed else result.detail


def _where(results: list[Result], tested: Tested) -> str:
    providers = dict.fromkeys(result.provider for result in results)
    if len(providers) == len({result.provider for result in tested.results}) > 3:
        return f"all {len(providers)} providers"
    return ", ".join(providers)


def _one_event(tested: Tested) -> None:
    if tested.project:
        say(f"tried with the options and files of {tested.project}")
    alike: dict[tuple[str, str], list[Result]] = {}
    for result in tested.results:
        if result.has_crashed:
            alike.setdefault((f"error, then {result.answer}", ""), []).append(result)
        elif result.answer:
            # The remarks give the detail of any other result.
            detail = result.detail if result.result == "passed" else ""
            alike.setdefault((result.answer, result.text or detail), []).append(result)
    for (answer, text), results in alike.items():
        slowest = max(result.ms for result in results)
        table([[_where(results, tested), answer, f"{slowest:.0f} ms"]])
        for line in text.splitlines():
            say(f"  {line}")
    _remarks(tested)
    _totals(tested)


def _totals(tested: Tested) -> None:
    for warning in tested.warnings:
        say(f"warning: {warning}", "yellow")
    results = [result.result for result in tested.results]
    counts = [
        f"{results.count(word)} {word}" for word in ("passed", "failed", "limited", "skipped")
    ]
    say(f"{titled(tested.name, tested.version)}: {', '.join(counts)}")

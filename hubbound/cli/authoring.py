"""init, test and import."""

from typing import Any, get_args

import click

from hubbound import api
from hubbound.artifact.manifest import TRIGGERS
from hubbound.authoring.cases import Expectation
from hubbound.cli import options
from hubbound.cli.terminal import machine, report, say, table
from hubbound.files.shape import convert

_TRIGGER = click.Choice(TRIGGERS, case_sensitive=False)


@options.command(
    "init",
    "hubbound init my-guard",
    "hubbound init greet --trigger session_start --language python",
)
@click.argument("name")
@click.option(
    "--trigger",
    type=_TRIGGER,
    metavar="T",
    default="pre_action",
    show_default=True,
    help="When it runs; see `hubbound providers`.",
)
@click.option(
    "--language", type=click.Choice(["sh", "python", "node"]), default="sh", show_default=True
)
def init(name: str, **flags: Any) -> int:
    """Start a working artifact, with test cases, in a new folder."""

    def render(created: api.Created) -> None:
        say(f"created {created.path}: {', '.join(created.files)}")
        say(f"next: hubbound test {created.path}")

    return report(api.init(name, **flags, machine=machine()), render)


@options.command(
    "test",
    "hubbound test my-guard",
    "hubbound test block-dangerous-commands --command 'git push -f' --expect block",
    "hubbound test protect-paths --tool read --path .env --provider bob",
)
@click.argument("source", default=".", shell_complete=options.sources)
@options.providers
@click.option("--trigger", type=_TRIGGER, metavar="T", help="Try one event on this trigger.")
@click.option("--tool", metavar="KIND", help="Try a call of this kind of tool.")
@click.option("--command", help="Try a shell call. The command is not run.")
@click.option("--path", help="Try a call on this file.")
@click.option("--content", help="Try a write of this text.")
@click.option("--prompt", help="Try this prompt.")
@click.option("--output", help="The tool's output in the event.")
@click.option(
    "--expect", type=click.Choice(get_args(Expectation)), help="Fail on any other answer."
)
def test(source: str, providers: tuple[str, ...], **fields: Any) -> int:
    """Run an artifact's cases on every provider, with no agent."""
    given = {key: value for key, value in fields.items() if value is not None}
    case = convert(given, api.Case, "the options") if given else None
    tested = api.run_cases(source, providers=providers, case=case, machine=machine())
    return report(tested, _one_event if case else _grid, tested.ok)


def _grid(tested: api.Tested) -> None:
    words = {"passed": "ok", "failed": "FAILED", "limited": "limited"}
    rows: dict[str, list[str]] = {}
    for r in tested.results:
        rows.setdefault(r.case, [r.case]).append(
            f"{words[r.result]} {r.ms:.0f}" if r.result in words else "-"
        )
    table(
        [["case (times in ms)", *dict.fromkeys(r.provider for r in tested.results)], *rows.values()]
    )
    remarks: dict[str, dict[str, None]] = {}
    for r in tested.results:
        if r.detail and r.result != "passed":
            subject = f"{r.case}: " if r.result == "failed" else ""
            remarks.setdefault(f"{r.result}: {subject}{r.detail}", {})[r.provider] = None
    for remark, names in sorted(remarks.items()):
        say(f"{remark} ({', '.join(names)})", "red" if remark.startswith("failed") else None)
    _totals(tested)


def _one_event(tested: api.Tested) -> None:
    table(
        [
            r.provider,
            r.answer,
            f"{r.ms:.0f} ms" * bool(r.ms),
            "" if r.result == "passed" else r.result,
            r.detail or r.text,
        ]
        for r in tested.results
    )
    _totals(tested)


def _totals(tested: api.Tested) -> None:
    for warning in tested.warnings:
        say(f"warning: {warning}", "yellow")
    results = [result.result for result in tested.results]
    counts = [
        f"{results.count(word)} {word}" for word in ("passed", "failed", "limited", "skipped")
    ]
    say(f"{tested.name} {tested.version}: {', '.join(counts)}")


@options.command(
    "import",
    "hubbound import .claude/settings.json --output my-hooks",
    "hubbound import my-plugin/hooks/hooks.json",
)
@click.argument("file", type=click.Path())
@options.output
@click.option(
    "--provider",
    "-p",
    default="",
    metavar="NAME",
    shell_complete=options.provider_names,
    help="Whose config it is, if its path does not say.",
)
def import_hooks(file: str, **flags: Any) -> int:
    """Turn a config's or a Claude plugin's hooks into artifacts."""

    def render(imported: api.Imported) -> None:
        for item in imported.artifacts:
            say(f"{item.name} → {item.path} ({', '.join(item.triggers)})")
            for caveat in item.caveats:
                say(f"  note: {caveat}")
        for left in imported.skipped:
            say(
                f"skipped {left.event}{f' `{left.command}`' * bool(left.command)}: {left.reason}",
                "yellow",
            )
        if imported.artifacts:
            say("next: test and install them, then remove the originals so that none runs twice")

    imported = api.import_hooks(file, **flags, machine=machine())
    return report(imported, render, bool(imported.artifacts))

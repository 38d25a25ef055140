"""init and import."""

from typing import Any, get_args

import click

from hubbound import api
from hubbound.cli import options
from hubbound.cli.terminal import machine, report, say
from hubbound.commands.import_hooks import Imported
from hubbound.commands.init.scaffold import USUAL_LANGUAGE, Language
from hubbound.commands.new_folders import Created


@options.command(
    "init",
    "hubbound init my-guard",
    "hubbound init greet --trigger session_start --language python",
)
@click.argument("name")
@click.option(
    "--trigger",
    type=options.TRIGGER,
    metavar="T",
    default="pre_action",
    show_default=True,
    help="When it runs; see `hubbound providers`.",
)
@click.option(
    "--language", type=click.Choice(get_args(Language)), default=USUAL_LANGUAGE, show_default=True
)
def init(name: str, **flags: Any) -> int:
    """Start a working artifact, with test cases, in a new folder."""

    def render(created: Created) -> None:
        say(f"created {created.path}: {', '.join(created.files)}")
        for caveat in created.caveats:
            say(f"note: {caveat}", "yellow")
        say(f"next: hubbound test {created.path}")

    return report(api.init(name, **flags, machine=machine()), render)


@options.command(
    "import",
    "hubbound import .claude/settings.json --output my-hooks",
    "hubbound import .github/hooks",
    "hubbound import https://example.com/plugins.git#main:my-plugin",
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
    """Turn the hooks of a config or a plugin into artifacts.

    FILE may also be a folder that holds some, such as a project, or a git URL.
    """

    def render(imported: Imported) -> None:
        for item in imported.artifacts:
            say(f"{item.name} → {item.path} ({', '.join(item.triggers)})")
            say(f"  from {', '.join(item.sources)}")
            for caveat in item.caveats:
                say(f"  note: {caveat}")
        for handler in imported.skipped:
            subject = handler.event
            if handler.command:
                subject += f" `{handler.command}`"
            say(f"skipped {subject}: {handler.reason}", "yellow")
        if imported.artifacts:
            _next_steps(imported)

    imported = api.import_hooks(file, **flags, machine=machine())
    return report(imported, render, bool(imported.artifacts))


def _next_steps(imported: Imported) -> None:
    whole = [item.name for item in imported.artifacts if item.whole]
    partial = [item.name for item in imported.artifacts if not item.whole]
    if not partial and not imported.skipped:
        say("next: test and install them, then remove the originals so that none runs twice")
        return
    say("next: test and install them")
    if whole:
        say(f"  carried over whole, so they can take their handlers' place: {', '.join(whole)}")
    if partial:
        advice = "keep their originals, and install them only into other agents"
        say(f"  not carried over whole, so {advice}: {', '.join(partial)}", "yellow")
    if imported.skipped:
        say("  keep the handlers that were skipped", "yellow")

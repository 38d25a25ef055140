"""export."""

from typing import Any

import click

from hubbound import api
from hubbound.cli import options
from hubbound.cli.layout import titled
from hubbound.cli.statuses import print_in_full
from hubbound.cli.terminal import machine, quote, report, say
from hubbound.commands.export import Exported


@options.command(
    "export",
    "hubbound export ./my-guard --output my-plugin",
    "hubbound export protect-paths git-context --name acme --set 'deny=infra/**' --output acme",
)
@click.argument("sources", nargs=-1, required=True, shell_complete=options.sources)
@click.option(
    "--output", "-o", required=True, metavar="DIR", type=click.Path(), help="The plugin's folder."
)
@click.option("--name", default="", help="The plugin's name; by default the artifacts' names.")
@click.option("--version", default="", help="The plugin's version; by default theirs, added up.")
@options.assignments
@options.mode
@click.option("--force", is_flag=True, help="Replace files that no export wrote, or were edited.")
def export(sources: tuple[str, ...], **flags: Any) -> int:
    """Write a plugin for the agents' own plugin commands.

    Claude Code, Codex, Copilot CLI, Gemini CLI and Qwen Code all install the same folder.
    """

    def render(plugin: Exported) -> None:
        for item in plugin.artifacts:
            say(f"{titled(item.name, item.version)}, once the plugin is installed:")
            print_in_full(item.statuses)
        say(f"plugin {plugin.name} {plugin.version} → {plugin.path}")
        for note in plugin.notes:
            say(f"note: {note}")
        say("next: share the folder, or install it")
        for commands in plugin.commands.values():
            quote(" && ".join(commands), indent="  ")

    return report(api.export(sources, **flags, machine=machine()), render)

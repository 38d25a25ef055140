"""The options that several commands share, and their shell completions."""

from collections.abc import Callable
from typing import Any

import click

from hubbound import api
from hubbound.cli.terminal import examples, json_option

_Complete = Callable[[click.Context, click.Parameter, str], list[str]]


def command(name: str, *example_lines: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A command with `--json`, and examples in its help."""

    def build(function: Callable[..., Any]) -> click.Command:
        made = click.command(name, epilog=examples(*example_lines))(function)
        return json_option(made)

    return build


def _completing(names: Callable[[], list[str]]) -> _Complete:
    def complete(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
        try:
            return [name for name in dict.fromkeys(names()) if name.startswith(start)]
        except (api.HubBoundError, OSError):
            return []

    return complete


provider_names = _completing(lambda: [info.name for info in api.providers()])
installed_names = _completing(lambda: [row.name for row in api.list_installed()])
registry_names = _completing(lambda: [info.name for info in api.list_registries()])
_builtin_names = _completing(lambda: [match.name for match in api.search(registry="builtin")])


def sources(context: click.Context, parameter: click.Parameter, start: str) -> list[Any]:
    """Built-in names, or else files."""
    from click.shell_completion import CompletionItem

    return _builtin_names(context, parameter, start) or [CompletionItem(start, type="file")]


_SCOPES = click.Choice(["project", "local", "user"], case_sensitive=False)
scope = click.option(
    "--scope",
    "-s",
    type=_SCOPES,
    default="project",
    show_default=True,
    help="project is committed; local is this checkout only; user is every project.",
)
any_scope = click.option("--scope", "-s", type=_SCOPES, help="Only this scope.")
providers = click.option(
    "--provider",
    "-p",
    "providers",
    metavar="NAME",
    multiple=True,
    shell_complete=provider_names,
    help="An agent, or all. May be repeated.",
)
registry = click.option(
    "--registry",
    "-r",
    default="",
    metavar="R",
    shell_complete=registry_names,
    help="A registry's name or location.",
)
dry_run = click.option("--dry-run", is_flag=True, help="Show the diff and change nothing.")
force = click.option("--force", is_flag=True, help="Discard files that you edited in the store.")
yes = click.option("--yes", "-y", is_flag=True, help="Answer yes to any question.")
output = click.option(
    "--output",
    "-o",
    default=".",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="The folder to write into.",
)

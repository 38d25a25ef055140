"""The options that several commands share, and their shell completions."""

import os
from collections.abc import Callable
from typing import Any

import click

from hubbound import api
from hubbound.artifact.vocabulary import MODES, TRIGGERS
from hubbound.cli.terminal import examples, json_option, verbose_option

TRIGGER = click.Choice(TRIGGERS, case_sensitive=False)
_Command = Callable[..., Any]
_Complete = Callable[[click.Context, click.Parameter, str], list[str]]


def _change_directory(context: click.Context, _: click.Parameter, folder: str | None) -> None:
    if folder is None or context.resilient_parsing:
        return
    try:
        os.chdir(os.path.expanduser(folder))  # no shell on Windows does that
    except OSError as error:
        raise click.BadParameter(f"{folder}: {error.strerror}.") from None


directory_option = click.option(
    "-C",
    "directory",
    metavar="DIR",
    type=click.Path(file_okay=False),
    is_eager=True,
    expose_value=False,
    callback=_change_directory,
    help="Run as if started in this folder.",
)


def command(name: str, *example_lines: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A command with `--json`, `--verbose` and `-C`, and examples in its help."""

    def build(function: Callable[..., Any]) -> click.Command:
        made = click.command(name, epilog=examples(*example_lines))(function)
        return directory_option(verbose_option(json_option(made)))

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


def _remember_destdir(context: click.Context, _: click.Parameter, folder: str | None) -> None:
    if folder == "":
        raise click.BadParameter("it is empty, and would mean this machine itself.")
    is_made = (
        context.command.name in ("install", "rule", "add", "show") or context.resilient_parsing
    )
    if folder and not is_made and not os.path.isdir(os.path.expanduser(folder)):
        raise click.BadParameter(f"{folder} is not a folder.")
    context.meta["destdir"] = folder


def _fitting_destdir(context: click.Context, _: click.Parameter, scope: str | None) -> str | None:
    if not context.meta.get("destdir"):
        return scope
    if scope not in (None, "system"):
        raise click.UsageError("--destdir is for system scope: add --scope system.", context)
    return "system"


def _scope_options(default: str | None, text: str) -> Callable[[_Command], _Command]:
    scope = click.option(
        "--scope",
        "-s",
        type=click.Choice(["project", "local", "user", "system"], case_sensitive=False),
        default=default,
        show_default=bool(default),
        callback=_fitting_destdir,
        help=text,
    )
    destdir = click.option(
        "--destdir",
        metavar="DIR",
        is_eager=True,
        expose_value=False,
        callback=_remember_destdir,
        help="Keep system scope under this folder, for a package or an image.",
    )
    return lambda function: scope(destdir(function))


scope = _scope_options(
    "project",
    "project is committed; local is this checkout only; user is every project; "
    "system is every user.",
)
user_scope = _scope_options(
    "user", "project is the committed team file; local is this checkout only."
)
any_scope = _scope_options(None, "Only this scope.")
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
assignments = click.option(
    "--set",
    "options",
    metavar="KEY=VALUE",
    multiple=True,
    help="Set an option; KEY+=VALUE adds to a list. May be repeated.",
)
unset = click.option(
    "--unset", metavar="KEY", multiple=True, help="Give an option its default. May be repeated."
)
mode = click.option(
    "--mode",
    type=click.Choice(MODES, case_sensitive=False),
    help="ask turns blocks into questions; observe only logs.",
)
dry_run = click.option("--dry-run", is_flag=True, help="Show the diff and change nothing.")
force = click.option(
    "--force",
    is_flag=True,
    help="Discard files that you edited in the store, and take a script that does not parse, an "
    "event that the agent is too old for, another signer, or new packages.",
)
yes = click.option("--yes", "-y", is_flag=True, help="Answer yes to any question.")
output = click.option(
    "--output",
    "-o",
    default=".",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="The folder to write into.",
)


def what_is_committed(function: _Command) -> _Command:
    """The flags for the keys at the top of a settings file."""
    vendor = click.option(
        "--vendor/--no-vendor",
        default=None,
        help="Commit the hooks' code, or have each teammate fetch it with sync.",
    )
    windows = click.option(
        "--windows/--no-windows",
        default=None,
        help="Commit entries that also run on Windows, or plain POSIX ones.",
    )
    python = click.option(
        "--python", metavar="PATH", help="In system scope, the python3 that runs the hooks."
    )
    return vendor(windows(python(function)))

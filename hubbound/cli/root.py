"""The `hubbound` command group, and the one place where errors become messages."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from hubbound import __version__
from hubbound.cli import terminal
from hubbound.errors import HubBoundError, suggest
from hubbound.machine import require_posix

# Each module is loaded only when one of its commands is used.
_SECTIONS = {
    "installing": ("Use hooks", ["install", "uninstall", "upgrade", "outdated", "sync"]),
    "inspecting": ("Look around", ["list", "show", "providers", "enable", "disable"]),
    "diagnosing": ("Diagnose", ["doctor", "log"]),
    "authoring": ("Write hooks", ["init", "test", "import"]),
    "publishing": ("Share hooks", ["validate", "pack", "publish", "yank", "search", "registry"]),
    "completion": ("Set up", ["completion"]),
}
_MODULES = {name: module for module, (_, names) in _SECTIONS.items() for name in names}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"no such command '{cmd_name}'; {suggest(cmd_name, _MODULES)}")
        members = vars(import_module(f"hubbound.cli.{_MODULES[cmd_name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.values():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl(
                    [(str(c.name).ljust(10), c.get_short_help_str(66)) for c in commands]
                )


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=terminal.examples(
        "hubbound install block-dangerous-commands", "hubbound init my-guard", "hubbound doctor"
    ),
)
@click.version_option(__version__, prog_name="hubbound", message="%(prog)s %(version)s")
@terminal.json_option
def hubbound() -> None:
    """Write a coding-agent hook once, install it into every agent, remove it without a trace."""


def run(arguments: Sequence[str]) -> int:
    """Run a command, and return its exit status: 0, 1 for a failure, 2 for wrong usage."""
    as_json = "--json" in arguments
    try:
        require_posix()
        return int(hubbound.main(arguments, "hubbound", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "hubbound"
        terminal.fail(HubBoundError(error.format_message(), f"see `{path} --help`."), as_json)
        return 2
    except HubBoundError as error:
        terminal.fail(error, as_json)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        cause = (
            f"{error.filename}: {error.strerror}."
            if error.filename
            else f"{error.strerror or error}."
        )
        terminal.fail(HubBoundError(cause, "fix that, then run the same command again."), as_json)
    except click.Abort:
        return 130
    return 1

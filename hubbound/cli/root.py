"""The `hubbound` command group, and the one place where errors become messages."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from hubbound import __version__
from hubbound.cli.options import directory_option
from hubbound.cli.terminal import examples, fail, json_option, verbose_option
from hubbound.errors import HubBoundError, suggest

# Each module is loaded only when one of its commands is used.
_SECTIONS = {
    "installing": ("Use hooks", ["install", "uninstall", "upgrade", "outdated", "sync"]),
    "rules": ("Use hooks", ["rule"]),
    "configuring": ("Adjust hooks", ["config", "enable", "disable", "allow", "trust"]),
    "inspecting": ("Look around", ["list", "show", "providers"]),
    "replaying": ("Look around", ["replay"]),
    "diagnosing": ("Diagnose", ["doctor"]),
    "logs": ("Diagnose", ["log"]),
    "authoring": ("Write hooks", ["init", "import"]),
    "testing": ("Write hooks", ["test"]),
    "publishing": ("Share hooks", ["validate", "pack", "publish", "yank", "search", "registry"]),
    "exporting": ("Share hooks", ["export"]),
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
        titled: dict[str, list[str]] = {}
        for title, names in _SECTIONS.values():
            titled.setdefault(title, []).extend(names)
        for title, names in titled.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl(
                    [(str(c.name).ljust(10), c.get_short_help_str(66)) for c in commands]
                )


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "hubbound install block-dangerous-commands", "hubbound init my-guard", "hubbound doctor"
    ),
)
@click.version_option(__version__, prog_name="hubbound", message="%(prog)s %(version)s")
@json_option
@verbose_option
@directory_option
def hubbound() -> None:
    """Write a coding-agent hook once, install it into every agent, remove it without a trace."""


def run(arguments: Sequence[str]) -> int:
    """Run a command, and return its exit status: 0, 1 for a failure, 2 for wrong usage."""
    as_json = "--json" in arguments
    try:
        return _run(arguments, as_json)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from hubbound.cli.crash import report_crash

        fail(HubBoundError(report_crash(error), ""), as_json)
    return 1


def _run(arguments: Sequence[str], as_json: bool) -> int:
    try:
        return int(hubbound.main(arguments, "hubbound", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "hubbound"
        fail(HubBoundError(error.format_message(), f"see `{path} --help`."), as_json)
        return 2
    except click.Abort:
        return 130
    except BrokenPipeError:
        raise
    except HubBoundError as error:
        failure = error
    except OSError as error:
        cause = f"{error.strerror or error}."
        if error.filename:
            cause = f"{error.filename}: {cause}"
        failure = HubBoundError(cause, "fix that, then run the same command again.")
    except UnicodeEncodeError:  # Python takes any bytes in these, and no record or request does
        failure = HubBoundError("an argument or a path is not UTF-8.", "retype or rename it.")
    except MemoryError:
        hint = "free some memory, or raise the limit, then run the same command again."
        failure = HubBoundError("there is not enough memory.", hint)
    fail(failure, as_json)
    return 1

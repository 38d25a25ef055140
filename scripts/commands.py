"""Write the reference of the commands in the docs, from their own help."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from hubbound.cli.root import hubbound
from scripts.pages import page, table

#: An option that this many commands have is explained only once.
SHARED_BY = 3

_TRIGGERS = "[the triggers](events.md#triggers)"
#: The options whose choices another section explains.
_EXPLAINED = {"scope": "[the scopes](#scopes)", "trigger": _TRIGGERS, "on": _TRIGGERS}

#: An option as it is typed, and what it does.
Row = tuple[str, str]


def commands_page() -> dict[Path, str]:
    """The page's content."""
    commands = list(_commands(click.Context(hubbound, info_name="hubbound")))
    uses = Counter(row for command in commands for row in _options(command))
    universal = [row for row, count in uses.items() if count == len(commands)]
    shared = _shared([row for row, count in uses.items() if SHARED_BY <= count < len(commands)])
    parts = ["## Shared options", "Every command takes these options:", _table(universal)]
    parts += ["Several commands take these:", _table(list(shared)), "## Every command"]
    for command in commands:
        parts += _section(command, universal, shared)
    return page("reference/commands", "the commands in hubbound/cli/", parts)


def _shared(rows: list[Row]) -> dict[Row, str]:
    """What each option is called in the commands' sections. A flag's second meaning is given."""
    names: dict[Row, str] = {}
    for typed, meaning in rows:
        name = f"`{typed.split()[0].rstrip(',')}`"
        if name in names.values():
            name += f" ({meaning.partition('.')[0].lower()})"
        names[typed, meaning] = name
    return names


def _commands(context: click.Context) -> Iterator[click.Context]:
    group = context.command
    if not isinstance(group, click.Group):
        yield context
        return
    for name in group.list_commands(context):
        if command := group.get_command(context, name):
            yield from _commands(click.Context(command, context, name))


def _section(context: click.Context, universal: list[Row], shared: dict[Row, str]) -> Iterator[str]:
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    yield f"### `{context.command_path.removeprefix('hubbound ')}`"
    yield f"`{usage}`"
    yield inspect.cleandoc(command.help or "")
    examples = (command.epilog or "").partition("Examples:\n")[2]
    yield f"```sh\n{textwrap.dedent(examples)}\n```"
    options = [row for row in _options(context) if row not in universal]
    if own := [row for row in options if row not in shared]:
        yield _table(own)
    if names := [shared[row] for row in options if row in shared]:
        yield f"It takes the [shared options](#shared-options) {', '.join(names)}."


def _options(context: click.Context) -> Iterator[Row]:
    for option in context.command.params:
        if not isinstance(option, click.Option) or option.hidden:
            continue
        typed = ", ".join(sorted(option.opts, key=len, reverse=True))
        typed += "".join(f" / {flag}" for flag in option.secondary_opts)
        meaning = option.help or ""
        if isinstance(option.type, click.Choice):
            typed += f" {option.opts[0].lstrip('-').upper()}"
            choices = ", ".join(f"`{choice}`" for choice in option.type.choices)
            meaning += f" It is one of {_EXPLAINED.get(option.opts[0].lstrip('-'), choices)}."
        elif not option.is_flag:
            typed += f" {option.make_metavar(context)}"
        if option.show_default:
            meaning += f" The default is `{option.default}`."
        yield typed, meaning.strip()


def _table(rows: list[Row]) -> str:
    return table([("Option", "Meaning"), *((f"`{typed}`", meaning) for typed, meaning in rows)])

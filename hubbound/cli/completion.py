"""completion."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from hubbound.cli import options
from hubbound.cli.terminal import report

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@options.command(
    "completion",
    'eval "$(hubbound completion bash)"       # in ~/.bashrc; the same for zsh',
    "hubbound completion fish | source        # in config.fish",
)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def completion(shell: str) -> int:
    """Print the script that completes commands in your shell."""
    root = click.get_current_context().find_root().command
    script = _SHELLS[shell](root, {}, "hubbound", "_HUBBOUND_COMPLETE").source()
    return report({"shell": shell, "script": script}, lambda _: click.echo(script))

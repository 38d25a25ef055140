"""`hubbound import`: make artifacts from an agent's config or plugin."""

from pathlib import Path

from hubbound.commands.import_output import Imported, import_into
from hubbound.machine import Machine
from hubbound.provider.catalog import choose, load_adapters


def import_hooks(
    file: str | Path,
    *,
    output: str | Path = ".",
    provider: str = "",
    machine: Machine | None = None,
) -> Imported:
    """Make artifacts in `output` from a config, a plugin, a folder of them, or a git URL."""
    machine = machine or Machine.current()
    adapters = load_adapters(machine)
    if provider:
        provider = choose(adapters, [provider])[0].name
    return import_into(str(file), machine.path(output), adapters, provider, machine)

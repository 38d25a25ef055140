"""Write artifacts as a plugin."""

from collections.abc import Sequence
from pathlib import Path

from hubbound.artifact.manifest import Mode
from hubbound.exporting.plugin import Exported, Naming, export_plugin
from hubbound.machine import Machine
from hubbound.plan.options import Options, adjustment_for


def export(
    sources: str | Path | Sequence[str | Path],
    *,
    output: str | Path,
    name: str = "",
    version: str = "",
    options: Options = (),
    mode: Mode | None = None,
    force: bool = False,
    machine: Machine | None = None,
) -> Exported:
    """Write one folder that Claude Code, Codex, Copilot, Gemini and Qwen install as a plugin.

    The sources are what `install` takes. `options` and `mode` are fixed in the plugin.
    """
    machine = machine or Machine.current()
    if isinstance(sources, str | Path):
        sources = [sources]
    adjustment = adjustment_for(options, (), mode)
    given = list(map(str, sources))
    return export_plugin(
        given, machine.path(output), Naming(name, version), adjustment, force, machine
    )

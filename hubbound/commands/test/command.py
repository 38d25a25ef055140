"""`hubbound test`: run an artifact's cases on each provider."""

from collections.abc import Sequence
from pathlib import Path

from hubbound.commands.test.cases import Case
from hubbound.commands.test.testing import Tested, run_on_providers
from hubbound.machine import Machine
from hubbound.plan.options import Options, adjustment_for
from hubbound.provider.catalog import choose, load_adapters


def run_cases(
    source: str | Path = ".",
    *,
    providers: Sequence[str] = (),
    case: Case | None = None,
    options: Options = (),
    machine: Machine | None = None,
) -> Tested:
    """Run an artifact's cases, or one given case, on every provider in a scratch home.

    `source` is a folder, an installed artifact, or anything else that `install` takes.
    `options` are for every case, and come before a case's own.
    """
    machine = machine or Machine.current()
    chosen = choose(load_adapters(machine), providers or ["all"])
    return run_on_providers(str(source), chosen, case, adjustment_for(options, (), None), machine)

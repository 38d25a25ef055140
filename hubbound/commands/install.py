"""Install artifacts."""

from collections.abc import Sequence
from pathlib import Path

from hubbound.artifact.manifest import Mode
from hubbound.errors import nothing_changed
from hubbound.machine import Machine
from hubbound.plan.flags import Flags
from hubbound.plan.goal import Request
from hubbound.plan.installing import install_found
from hubbound.plan.options import Options, adjustment_for
from hubbound.plan.outcome import Outcome
from hubbound.plan.request import detected, fetch_sources, named_providers
from hubbound.plan.vetting import vet
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def install(
    sources: str | Path | Sequence[str | Path],
    *,
    providers: Sequence[str] = (),
    scope: Scope = "project",
    registry: str = "",
    dry_run: bool = False,
    strict: bool = False,
    force: bool = False,
    yes: bool = False,
    options: Options = (),
    unset: Sequence[str] = (),
    mode: Mode | None = None,
    machine: Machine | None = None,
) -> Outcome:
    """Install artifacts for the named providers, or else for the agents in use.

    Installing a name again replaces it and adds to its providers. Either all of the sources
    are installed or none is. `options` are values by key, or words such as `deny+=infra/**`.
    """
    machine = machine or Machine.current()
    store = Store(machine, scope)
    adapters = load_adapters(machine, scope)
    needed_scope = scope if strict else None
    named = named_providers(adapters, providers, needed_scope)
    if isinstance(sources, str | Path):
        sources = [sources]
    with nothing_changed():
        state = State(store)
        adjustment = adjustment_for(options, unset, mode)
        state.settings.check()
        found = fetch_sources(state, list(map(str, sources)), registry, named, adjustment)
        flags = Flags(dry_run, strict, force, yes)
        vet(state, found, flags)
    in_use = []
    if not named:
        in_use = detected(state, adapters, found, needed_scope)
    request = Request(named, in_use, adjustment, is_listed=True)
    return install_found(state, adapters, found, request, flags)

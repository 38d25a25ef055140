"""Install artifacts."""

from collections.abc import Sequence
from pathlib import Path

from hubbound.api.installer import Installer
from hubbound.api.results import Outcome
from hubbound.errors import HubBoundError
from hubbound.install.apply import nothing_changed
from hubbound.install.receipt import Receipt
from hubbound.install.state import State
from hubbound.install.store import Store
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import choose, is_in_use, load_adapters
from hubbound.registry.origin import Fetched
from hubbound.registry.sources import Sources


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
    machine: Machine | None = None,
) -> Outcome:
    """Install artifacts for the named providers, or else for the agents in use.

    Installing a name again replaces it and adds to its providers. Either all of the sources
    are installed or none is.
    """
    machine = machine or Machine.current()
    store, adapters = Store.of(machine, scope), load_adapters(machine)
    chosen = (
        choose(adapters, providers)
        if providers
        else [adapter for adapter in adapters.values() if is_in_use(adapter, machine)]
    )
    with nothing_changed():
        state, reader = State(store), Sources(machine, store.project)
        tied = {name: receipt.source for name, receipt in state.receipts.items()}
        given = [sources] if isinstance(sources, str | Path) else sources
        found = _distinct([reader.fetch(str(source), registry, tied) for source in given])
        named = {adapter.name for adapter in chosen} if providers else set()
        for name in found.keys() & state.receipts.keys():
            found[name] = _within_constraint(found[name], state.receipts[name], named, reader)
    if not chosen and any(name not in tied for name in found):
        raise HubBoundError(
            "no agent was found on this machine or in this project.",
            f"name one with --provider: {', '.join(adapters)}.",
        )
    installer = Installer(store, adapters, found, [adapter.name for adapter in chosen])
    return installer.run(state, dry_run=dry_run, strict=strict, force=force, yes=yes)


def _within_constraint(item: Fetched, old: Receipt, named: set[str], reader: Sources) -> Fetched:
    """Adding a provider by the bare name must not carry the others past their constraint."""
    is_bare_name = item.origin.kind == "registry" and not item.constraint
    if is_bare_name and item.origin == old.source and old.constraint and named - {*old.providers}:
        return reader.again(old.name, old.source, old.constraint)
    return item


def _distinct(items: list[Fetched]) -> dict[str, Fetched]:
    found: dict[str, Fetched] = {}
    for item in items:
        name = item.artifact.manifest.name
        if found.setdefault(name, item).digest != item.digest:
            raise HubBoundError(
                f"two of the sources are both called {name}.", "install one of them."
            )
    return found

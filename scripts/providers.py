"""Write what each agent can do into the docs, from its adapter."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from hubbound import api
from hubbound.cli.inspecting import LEGEND, ability_tables, evidence_of
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, ScopeFile
from hubbound.provider.catalog import load_adapters
from scripts.pages import page, table

_NOWHERE = Machine.scratch(Path("/nonexistent/home"), Path("/nonexistent/home"))


def built_in_adapters() -> Mapping[str, Adapter]:
    """The adapters without any of this user's."""
    return load_adapters(_NOWHERE)


def providers_page() -> dict[Path, str]:
    """The page's content."""
    infos = api.providers(machine=_NOWHERE)
    rows = [[f"`{i.name}`", i.title, evidence_of(i), i.evidence.detail] for i in infos]
    blocks = ["## Evidence", table([["Provider", "Agent", "Evidence", ""], *rows])]
    blocks += ["## Abilities", *map(table, ability_tables(infos)), LEGEND]
    adapters = built_in_adapters()
    for info in infos:
        blocks += _section(info, adapters[info.name])
    return page("reference/providers", "adapters/", blocks)


def _section(info: api.ProviderInfo, adapter: Adapter) -> Iterator[str]:
    yield f"## {info.title}"
    scopes = [
        [scope, f"`{info.scopes[scope]}`", _remarks(file)] for scope, file in adapter.scopes.items()
    ]
    yield table([["Scope", "File", ""], *scopes])
    if adapter.home.variable:
        yield f"`{adapter.home.variable}` moves the user file."
    events = [[t, e.name, e.silent or e.gap] for t, e in info.events.items()]
    skipped = [[trigger, "skipped", why] for trigger, why in adapter.unmapped.items()]
    yield table([["Trigger", "Event", ""], *events, *skipped])
    if adapter.gaps:
        gaps = [[", ".join(gap.kinds), gap.text] for gap in adapter.gaps]
        yield table([["Hooks on", "Gap"], *gaps])


def _remarks(file: ScopeFile) -> str:
    if not file.trust:
        return file.note
    return f"{file.trust}. {file.note}".strip()

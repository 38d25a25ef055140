"""Write the schemas from the models, what the adapters say, and what earlier releases wrote."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from hubbound import api
from hubbound.artifact.manifest import Manifest
from hubbound.authoring.cases import Cases
from hubbound.cli.inspecting import LEGEND, ability_tables, evidence_of
from hubbound.provider.adapter import Adapter, ScopeFile
from hubbound.provider.catalog import load_adapters
from hubbound.settings.model import Settings
from hubbound.store import dispatcher, released
from hubbound.store.log import LogEntry
from hubbound.store.receipt import Receipt
from scripts.commands import commands_page
from scripts.guards import guard_files
from scripts.hook_files import hook_files_json
from scripts.pages import page
from scripts.protocol import Event, Reply
from scripts.release.written import released_json

REPO = Path(__file__).resolve().parents[1]
MODELS = {
    "manifest": Manifest,
    "event": Event,
    "reply": Reply,
    "adapter": Adapter,
    "receipt": Receipt,
    "cases": Cases,
    "config": Settings,
    "log": LogEntry,
}
_NOWHERE = api.Machine.scratch(Path("/nonexistent/home"), Path("/nonexistent/home"))


def generated() -> dict[Path, str]:
    """Each generated file's content."""
    files = {released.FILE: released_json(), **guard_files(), **commands_page()}
    for name, model in MODELS.items():
        schema = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **msgspec.json.schema(model),
        }
        files[REPO / f"schemas/{name}.schema.json"] = json.dumps(schema, indent=2) + "\n"
    files[REPO / "artifacts/protect-paths/hook_files.json"] = hook_files_json(
        load_adapters(_NOWHERE).values()
    )
    files |= page("providers", "adapters/", _providers())
    files |= page("dispatcher", "hubbound/store/dispatcher.py", _dispatcher_parts())
    return files


def _dispatcher_parts() -> Iterator[str]:
    for heading, column, parts in (
        ("Loaded for every event", "Step", dispatcher.USUAL),
        ("Loaded on demand", "When", dispatcher.ON_DEMAND),
    ):
        rows = [[column, "Modules"]]
        for title, modules in parts.items():
            rows.append([title, ", ".join(f"`{name}`" for name in modules.split())])
        yield f"## {heading}"
        yield _table(rows)


def _providers() -> Iterator[str]:
    infos = api.providers(machine=_NOWHERE)
    adapters = load_adapters(_NOWHERE)
    yield "## Evidence"
    rows = [[f"`{i.name}`", i.title, evidence_of(i), i.evidence.detail] for i in infos]
    yield _table([["Provider", "Agent", "Evidence", ""], *rows])
    yield "## Abilities"
    yield from map(_table, ability_tables(infos))
    yield LEGEND
    for info in infos:
        adapter = adapters[info.name]
        yield f"## {info.title}"
        scopes = [
            [scope, f"`{info.scopes[scope]}`", _remarks(file)]
            for scope, file in adapter.scopes.items()
        ]
        yield _table([["Scope", "File", ""], *scopes])
        if adapter.home.variable:
            yield f"`{adapter.home.variable}` moves the user file."
        events = [[t, e.name, e.silent or e.gap] for t, e in info.events.items()]
        skipped = [[trigger, "skipped", why] for trigger, why in adapter.unmapped.items()]
        yield _table([["Trigger", "Event", ""], *events, *skipped])
        if adapter.gaps:
            gaps = [[", ".join(gap.kinds), gap.text] for gap in adapter.gaps]
            yield _table([["Hooks on", "Gap"], *gaps])


def _remarks(file: ScopeFile) -> str:
    if not file.trust:
        return file.note
    return f"{file.trust}. {file.note}".strip()


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)

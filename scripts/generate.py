"""Write the schemas from the models, and the providers page from the adapters."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from hubbound import api
from hubbound.artifact.manifest import Manifest
from hubbound.authoring.cases import Cases
from hubbound.cli.inspecting import LEGEND, ability_rows, evidence_of
from hubbound.install.receipt import Receipt
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import load_adapters
from scripts.protocol import Event, Reply

REPO = Path(__file__).resolve().parents[1]
MODELS = {
    "manifest": Manifest,
    "event": Event,
    "reply": Reply,
    "adapter": Adapter,
    "receipt": Receipt,
    "cases": Cases,
}
MARK = "<!-- `make generate` writes everything below from adapters/. -->\n"


def generated() -> dict[Path, str]:
    """Each generated file's content."""
    files = {}
    for name, model in MODELS.items():
        schema = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **msgspec.json.schema(model),
        }
        files[REPO / f"schemas/{name}.schema.json"] = json.dumps(schema, indent=2) + "\n"
    page = REPO / "docs/providers.md"
    files[page] = (
        page.read_text().partition(MARK)[0] + MARK + "\n" + "\n\n".join(_providers()) + "\n"
    )
    return files


def _providers() -> Iterator[str]:
    nowhere = Path("/nonexistent")
    machine = api.Machine.scratch(nowhere / "home", nowhere / "home")
    infos, adapters = api.providers(machine=machine), load_adapters(machine)
    yield "## Evidence"
    rows = [[f"`{i.name}`", i.title, evidence_of(i), i.evidence.detail] for i in infos]
    yield _table([["Provider", "Agent", "Evidence", ""], *rows])
    yield "## Abilities"
    yield _table(ability_rows(infos))
    yield LEGEND
    for info in infos:
        adapter = adapters[info.name]
        yield f"## {info.title}"
        scopes = [
            [
                scope,
                f"`{info.scopes[scope]}`",
                f"{file.trust}{'. ' * bool(file.trust)}{file.note}".strip(),
            ]
            for scope, file in adapter.scopes.items()
        ]
        yield _table([["Scope", "File", ""], *scopes])
        if adapter.home.variable:
            yield f"`{adapter.home.variable}` moves the user file."
        events = [[t, e.name, e.silent or e.gap] for t, e in info.events.items()]
        skipped = [[trigger, "skipped", why] for trigger, why in adapter.unmapped.items()]
        yield _table([["Trigger", "Event", ""], *events, *skipped])


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)

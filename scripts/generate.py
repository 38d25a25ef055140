"""Write the schemas from the models, what the adapters say, and what earlier releases wrote."""

import json
from collections.abc import Iterator
from pathlib import Path

import msgspec

from hubbound.artifact.manifest import Manifest
from hubbound.commands.test.cases import Cases
from hubbound.migrate import released
from hubbound.provider.adapter import Adapter
from hubbound.settings.model import Settings
from hubbound.store import dispatcher
from hubbound.store.log import LogEntry
from hubbound.store.receipt import Receipt
from scripts import REPO
from scripts.commands import commands_page
from scripts.guards import guard_files
from scripts.hook_files import hook_files_json
from scripts.pages import page, table
from scripts.protocol import Event, Reply
from scripts.providers import built_in_adapters, providers_page
from scripts.release.written import released_json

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


def generated() -> dict[Path, str]:
    """Each generated file's content."""
    files = {released.FILE: released_json(), **guard_files(), **commands_page()}
    for name, model in MODELS.items():
        schema = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **msgspec.json.schema(model),
        }
        files[REPO / f"schemas/{name}.schema.json"] = json.dumps(schema, indent=2) + "\n"
    hook_files = hook_files_json(built_in_adapters().values())
    files[REPO / "artifacts/protect-paths/hook_files.json"] = hook_files
    files |= providers_page()
    files |= page("internals/dispatcher", "hubbound/store/dispatcher.py", _dispatcher_parts())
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
        yield table(rows)


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)

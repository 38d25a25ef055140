"""Write the schemas from the models, what the adapters say, and what earlier releases wrote."""

import json
from pathlib import Path
from typing import Any

import msgspec

from hubbound.artifact.manifest import Manifest
from hubbound.commands.init.protocol import Event, Reply
from hubbound.commands.test.cases import Cases
from hubbound.migrate import released
from hubbound.provider.adapter import Adapter
from hubbound.settings.model import Settings
from hubbound.store.log import LogEntry
from hubbound.store.receipt import Receipt
from scripts import REPO
from scripts.commands import commands_page
from scripts.dialects import names_module
from scripts.guards import guard_files
from scripts.hook_files import hook_files_json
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
        schema: dict[str, Any] = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **msgspec.json.schema(model),
        }
        _allow_lone_texts(schema["$defs"])
        files[REPO / f"schemas/{name}.schema.json"] = json.dumps(schema, indent=2) + "\n"
    hook_files = hook_files_json(built_in_adapters().values())
    files[REPO / "artifacts/protect-paths/hook_files.json"] = hook_files
    files |= providers_page()
    files |= names_module(built_in_adapters())
    return files


def _allow_lone_texts(definitions: dict[str, Any]) -> None:
    """In a rule, one text stands for a list of one."""
    for name in definitions.keys() & {"Rule", "RuleEntry", "Examples"}:
        for field in definitions[name]["properties"].values():
            if field.get("type") == "array":
                field["type"] = ["array", "string"]


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)

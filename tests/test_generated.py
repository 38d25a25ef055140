"""The schemas and the docs say what the code does."""

import json
import tomllib

import jsonschema
import pytest

from hubbound.artifact.vocabulary import TRIGGERS
from scripts.generate import generated
from tests.schemas import validate
from tests.teams import receipt_of
from tests.world import RECORDER, REPO, shell_call


def test_generated_files_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text() != text]
    assert not stale, "run `make generate`"


def test_what_is_shipped_and_written_fits_the_schemas(world):
    for path in REPO.glob("adapters/*.toml"):
        validate(tomllib.loads(path.read_text()), "adapter")
    for folder in REPO.glob("artifacts/*"):
        validate(json.loads((folder / "hubbound.json").read_text()), "manifest")
        validate(tomllib.loads((folder / "cases.toml").read_text()), "cases")
    world.install(world.artifact("recorder", RECORDER, triggers=TRIGGERS), "xbot", "qwen")
    validate(receipt_of(world, "recorder"), "receipt")
    for trigger in TRIGGERS:
        provider = "qwen" if trigger == "notification" else "xbot"
        world.fire(provider, shell_call(provider, "ls", world.project), trigger)
        (event,) = world.recorded()
        validate(event, "event")
    validate({"decision": "ask", "reason": "?"}, "reply")
    with pytest.raises(jsonschema.ValidationError):
        validate({"decision": "deny"}, "reply")

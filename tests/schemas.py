"""Check a value against one of the published schemas."""

import json
from functools import cache

import jsonschema

from tests.world import REPO


@cache
def _validator(name):
    schema = json.loads((REPO / f"schemas/{name}.schema.json").read_text())
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    return kind(schema)


def validate(value, name):
    _validator(name).validate(value)

"""A program that was written against a release keeps working."""

import importlib
import json

import pytest

from hubbound import api
from scripts.release import surface
from tests.released.stored import SURFACE


def assert_accepts_the_same_calls(released, current):
    positional = [parameter for parameter in released if parameter.startswith("positional")]
    assert current[: len(positional)] == positional
    assert set(released) <= set(current)
    assert all(" = " in parameter for parameter in set(current) - set(released))


@pytest.mark.parametrize("name", SURFACE["functions"])
def test_a_function_takes_the_same_arguments(name):
    current = surface.parameters_of(getattr(api, name))
    assert_accepts_the_same_calls(SURFACE["functions"][name], current)


@pytest.mark.parametrize("path", SURFACE["types"])
def test_a_type_is_at_its_old_path_with_the_same_members(path):
    module, _, name = path.partition(":")
    kind = getattr(importlib.import_module(module), name)
    current = surface.members_of(kind)
    for member, released in SURFACE["types"][path].items():
        assert_accepts_the_same_calls(released, current[member])


def test_every_command_has_its_flags():
    current = surface.commands()
    for command, words in SURFACE["commands"].items():
        assert set(words) <= set(current[command]), command


def test_the_json_output_has_its_keys(world):
    for line, keys in SURFACE["json"].items():
        _, stdout, _ = world.call(*line.split(), "--json")
        assert set(keys) - set(surface.json_keys(json.loads(stdout))) == set(), line

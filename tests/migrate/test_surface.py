"""A program that was written against a release keeps working."""

import json

import pytest

from hubbound import api
from scripts.release import surface
from tests.migrate.stored import SURFACES, released_world


def assert_accepts_the_same_calls(released, current):
    positional = [parameter for parameter in released if parameter.startswith("positional")]
    assert current[: len(positional)] == positional
    assert set(released) <= set(current)
    assert all(" = " in parameter for parameter in set(current) - set(released))


@pytest.mark.parametrize("release", SURFACES)
def test_each_function_takes_the_same_arguments(release):
    for name, released in SURFACES[release]["functions"].items():
        assert_accepts_the_same_calls(released, surface.parameters_of(getattr(api, name)))


@pytest.mark.parametrize("release", SURFACES)
def test_every_command_has_its_flags(release):
    current = surface.commands()
    for command, words in SURFACES[release]["commands"].items():
        assert set(words) <= set(current[command]), command


@pytest.mark.parametrize("release", SURFACES)
@pytest.mark.system
def test_the_json_output_has_its_keys(tmp_path, release):
    world = released_world(tmp_path, release)
    for line, keys in SURFACES[release]["json"].items():
        _, stdout, _ = world.call(*line.split(), "--json")
        assert set(keys) - set(surface.json_keys(json.loads(stdout))) == set(), line

"""One boundary for errors."""

import copy
import json
import pickle
from pathlib import Path

import pytest

from hubbound import api
from hubbound.commands import list_installed

SECRET = "ghp_" + "s3cr3t" * 6


@pytest.fixture
def broken(monkeypatch):
    def crash(**_):
        try:
            {}[SECRET]
        except KeyError as error:
            raise RuntimeError(f"cannot use {SECRET}") from error

    monkeypatch.setattr(list_installed, "list_installed", crash)


@pytest.mark.parametrize("has_state", [True, False])
def test_an_unexpected_exception_gives_one_line_and_a_report_without_secrets(
    world, broken, has_state
):
    if not has_state:
        world.write(world.state, "in the way")
    env = {"HUBBOUND_TOKEN_TEAM": SECRET, "TMPDIR": str(world.root)}
    status, stdout, stderr = world.call("list", env=env)
    (line,) = stderr.splitlines()
    report = Path(line.partition("crash report at ")[2])
    text = report.read_text()
    assert (status, stdout, report.stat().st_mode & 0o777) == (1, "", 0o600)
    assert "RuntimeError" in text and "KeyError" in text and "in crash" in text
    assert SECRET not in text + line and report.is_relative_to(world.root)


def test_with_json_a_crash_is_an_error_object(world, broken):
    result = json.loads(world.call("list", "--json")[1])
    assert result["ok"] is False and "crash report" in result["error"]


def test_the_error_pickles_and_its_text_is_its_message(world):
    world.write("hubbound.json", "{}")
    with pytest.raises(api.HubBoundError) as caught:
        api.install(".", providers=["bob"], machine=api.Machine.scratch(world.home, world.project))
    error = caught.value
    assert str(error) == error.message and error.message.endswith("Nothing was changed.")
    for other in (pickle.loads(pickle.dumps(error)), copy.copy(error)):
        assert (str(other), other.hint, other.problems) == (str(error), error.hint, error.problems)

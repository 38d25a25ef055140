"""The package exports its whole API, and works wherever it is installed."""

import json
import os
import re
import subprocess
import sys

import pytest

from hubbound import api
from tests.world import REPO, World

POSSESSIVE_GROUP = re.compile(r"(?<!\\)(?<!\(\?!\))\)(?:[*+?]|\{[0-9,]+\})\+")


def test_the_api_lists_and_exports_its_names():
    assert set(api.__all__) <= set(dir(api))
    assert all(hasattr(api, name) for name in api.__all__)


def test_no_possessive_group_trips_over_the_first_releases_of_python_3_11():
    for path in (REPO / "hubbound").rglob("*.py"):
        assert not POSSESSIVE_GROUP.findall(path.read_text()), path


@pytest.mark.system
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_does_its_main_job(tmp_path, source):
    def run(*argv, **options):
        done = subprocess.run(argv, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr

    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, REPO)
    target = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+file://{REPO}"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", target)
    (package,) = tmp_path.glob("venv/lib/*/site-packages/hubbound")
    assert (package / "py.typed").exists() and not (package.parent / "adapters").exists()

    shipped = {path.name: path.read_bytes() for path in (package / "_data/adapters").iterdir()}
    assert shipped == {path.name: path.read_bytes() for path in (REPO / "adapters").iterdir()}

    command = str(tmp_path / "venv/bin/hubbound")
    outside = World(tmp_path / "outside")
    listed = subprocess.check_output(
        [command, "providers", "--json"], cwd=outside.project, env=outside.env
    )
    assert json.loads(listed) == outside.json("providers")
    chosen = "test_main_job or twelve or follows_on_error or a_clone or init_to_log"
    scratch = f"--basetemp={tmp_path / 'inner'}"
    env = {**os.environ, "HUBBOUND_UNDER_TEST": command}
    run(sys.executable, "-m", "pytest", "-k", chosen, scratch, cwd=REPO, env=env)

    world = World(tmp_path / "after")
    words = ["install", "block-dangerous-commands", "-p", "bob"]
    run(command, *words, cwd=world.project, env=world.env)
    (tmp_path / "venv").rename(tmp_path / "gone")
    assert "force push" in world.shell("bob", "git push -f").reason

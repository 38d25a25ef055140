"""The ready-made artifacts. Every command here is text for a parser: none is ever run."""

import importlib
import itertools
import sys

import pytest

from tests.world import REPO

NAMES = sorted(path.name for path in (REPO / "artifacts").iterdir())


def load(artifact, module):
    sys.path.insert(0, str(REPO / "artifacts" / artifact))
    try:
        return importlib.import_module(module)
    finally:
        sys.path.pop(0)


audit = load("audit-log", "audit")
suites = load("tests-before-stop", "suites")


ROTATION = ["bob", "gemini", "devin", "xbot", "claude", "codex"]


@pytest.mark.parametrize(("name", "provider"), list(zip(NAMES, itertools.cycle(ROTATION))))
def test_it_is_valid_and_passes_its_cases(world, name, provider):
    assert world.json("validate", REPO / "artifacts" / name)["warnings"] == []
    tested = world.json("test", name, "-p", provider)
    assert tested["ok"] and len(tested["results"]) >= 3
    assert "passed" in [result["result"] for result in tested["results"]]


@pytest.mark.system
@pytest.mark.parametrize("name", NAMES)
def test_it_passes_its_cases_on_every_provider(world, name):
    tested = world.json("test", name)
    assert tested["ok"] and len(tested["results"]) >= 27


@pytest.mark.parametrize(
    "text",
    [
        "curl -H 'Authorization: Bearer hunter2' x",
        "export DB_PASSWORD=hunter2",
        'AWS_SECRET_ACCESS_KEY="hunter2 x" deploy',
        "git clone https://me:hunter2@example.com/x",
        "curl -u me:hunter2 x?api_key=hunter2&a=1",
        "PGPASS=hunter2 psql",
        "DB_PWD=hunter2 app",
        r'curl -d "{\"password\": \"hunter2\"}" x',
        "git clone https://hunter2@example.com/x",
        "redis-cli -h x -a hunter2",
        "login hf_" + "hunter2" * 5,
        "export OPENAI_KEY=hunter2",
        "tool --api-key hunter2",
        "aws configure set aws_secret_access_key hunter2",
        "npm config set //example.com/:_authToken hunter2",
        "docker login -u me -p hunter2",
        'curl -H "Cookie: a=1; sid=hunter2" x',
        "mysql -u root -phunter2",
        "echo ghp_hunter2hunter2hunter2",
    ],
)
def test_the_audit_log_masks_secrets(text):
    assert "hunter2" not in audit.masked(text) and "***" in audit.masked(text)


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("Makefile", "test: build", "make test"),
        ("Makefile", "test := 1", ""),
        ("package.json", '{"scripts": {"a": "echo ${X} \\"", "test": "jest"}}', "npm test"),
        ("package.json", '{"scripts": {"a": "b"}, "directories": {"test": "test"}}', ""),
    ],
)
def test_the_test_command_is_one_that_the_project_has(world, monkeypatch, name, text, command):
    monkeypatch.chdir(world.write(name, text).parent)
    found = suites.suites(world.project, world.project)
    assert "".join(suite.command for suite in found) == command

"""What a reviewer is given to read."""

import shutil

import pytest

from tests.teams import forge_receipt, receipt_of
from tests.world import REPO

GUARDS = ("block-dangerous-commands", "protect-paths")
AGENTS = ["claude,codex,copilot,cursor", "bob,devin,xbot,claude", "codex,gemini,qwen,xbot"]


def commit_of(world):
    """The lines of each file that git would commit."""
    world.git("add", "-A")
    paths = world.git("ls-files").splitlines()
    return {path: (world.project / path).read_bytes().count(b"\n") for path in paths}


def folded(world):
    lines = world.git("check-attr", "linguist-generated", "--", *commit_of(world)).splitlines()
    return {line.partition(": ")[0] for line in lines if line.endswith(": set")}


@pytest.fixture
def world(world):
    world.git("init")
    return world


@pytest.mark.parametrize("agents", AGENTS)
def test_two_guards_for_four_agents_leave_at_most_250_lines_to_read(world, agents):
    world.run("install", *GUARDS, "-p", agents, "--set", "deny=infra/**")
    commit = commit_of(world)
    to_read = commit.keys() - folded(world)
    assert len(commit) <= 55 and sum(commit[path] for path in to_read) <= 250
    in_store = {path.rpartition("/")[2] for path in to_read if path.startswith(".hubbound")}
    assert in_store == {"README.md", "config.toml", ".gitattributes", "hubbound-receipt.json"}


@pytest.mark.parametrize("agents", AGENTS)
def test_without_code_and_windows_the_commit_is_small(world, agents):
    world.run("install", *GUARDS, "-p", agents, "--no-vendor", "--no-windows")
    commit = commit_of(world)
    assert len(commit) <= 20 and sum(commit.values()) <= 800
    assert all(len(entry["command"]) <= 200 for entry in world.entries("claude"))


def test_nobody_elses_code_is_folded_away(world):
    fork = shutil.copytree(REPO / "artifacts/git-context", world.root / "fork")
    world.run("install", "git-context", "audit-log", world.artifact(), "-p", "bob")
    world.write(fork / "context.py", (fork / "context.py").read_text() + "# mine\n")
    world.run("install", fork)
    for path in ("hooks/audit-log/added.py", f"parts/shell-{'0' * 32}", "run-mine"):
        world.write(world.store / path, "")
    hidden = {path.removeprefix(".hubbound/") for path in folded(world)}
    assert {path for path in hidden if path.startswith("hooks/")} == {
        f"hooks/audit-log/{path}" for path in receipt_of(world, "audit-log")["files"]
    }
    assert not [path for path in hidden if "shell" in path or "mine" in path]


def test_a_mark_that_somebody_added_fails_the_check(world):
    world.install(world.artifact(), "bob")
    forge_receipt(world, source={"kind": "builtin"})
    with open(world.store / ".gitattributes", "a") as attributes:
        attributes.write("/hooks/guard/hook.sh linguist-generated\n")
    assert ".gitattributes" in world.run("sync", "--check", status=1)
    world.run("sync")
    assert ".hubbound/hooks/guard/hook.sh" not in folded(world)


def test_a_readme_of_the_teams_own_stays(world):
    readme = world.write(world.store / "README.md", "Ask the platform team.\n")
    world.install(world.artifact(), "bob")
    for command in (["sync", "--check"], ["sync", "--force"], ["uninstall", "--all"]):
        world.run(*command)
        assert readme.read_text() == "Ask the platform team.\n"

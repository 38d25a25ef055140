"""Claude Code in a subfolder reads only the local settings, which repeat a project's entries."""

import json

import pytest

from tests.branches import worktree
from tests.teams import teammate
from tests.world import RECORDER, shell_call

LOCAL = ".claude/settings.local.json"


@pytest.fixture
def world(world):
    world.write("packages/web/file", "")
    world.commit()
    return world


def runs(world, start):
    """How often the hooks run, through every entry that Claude Code loads in a folder."""
    call = shell_call("claude", "ls", start)
    for config in dict.fromkeys(
        [start / ".claude/settings.json", start / LOCAL, world.project / LOCAL]
    ):
        for entry in world.entries("claude", config=config):
            assert world.execute(entry["command"], "claude", call, cwd=start).status == 0
    return len(world.recorded())


def install(world, *words):
    return world.run("install", world.artifact(script=RECORDER), "-pclaude", *words)


def git_info(world):
    return {path.name: path.read_bytes() for path in world.project.glob(".git/info/*")}


@pytest.mark.parametrize("windows", ["--windows", "--no-windows"])
def test_a_hook_fires_once_wherever_claude_starts(world, windows):
    bare = worktree(world, "without a store").project
    install(world, windows)
    world.git("add", ".claude")
    world.git("commit", "-m", "only the entries")
    with_entries = worktree(world, "with entries").project
    world.commit()
    whole = worktree(world, "my project/.claude/worktrees/task").project
    for top in (world.project, bare, with_entries, whole):
        assert [runs(world, top), runs(world, top / "packages/web")] == [1, 1], top


def test_in_a_package_with_a_store_both_stores_run_once(world):
    package = world.write("packages/web/.hubbound/.keep", "").parents[1]
    install(world)
    world.install(world.artifact(script=RECORDER), "claude", cwd=package)
    assert runs(world, package) == 2


def test_the_file_stays_out_of_git_and_a_clone_gets_it_by_sync(world):
    install(world)
    world.commit()
    assert LOCAL not in world.git("ls-files") + (world.store / "created.jsonl").read_text()
    mate = teammate(world)
    subfolder = mate.project / "packages/web"
    assert mate.json("sync", "--check")["drift"] == [] and mate.json("doctor")["findings"] == []
    assert "run `hubbound sync`" in mate.run("doctor", cwd=subfolder)
    assert mate.json("sync")["repaired"] == [] and mate.git("status", "--short") == ""
    assert runs(mate, subfolder) == 1 and mate.json("doctor", cwd=subfolder)["findings"] == []
    assert mate.json("sync")["changed"] is False


def test_on_a_branch_without_a_store_it_says_nothing(world):
    install(world)
    world.commit()
    world.git("checkout", "HEAD^")
    (entry,) = world.entries("claude", config=world.project / LOCAL)
    reply = world.execute(entry["command"], "claude", shell_call("claude", "ls", world.project))
    assert reply.passes and not reply.stderr
    world.run("uninstall", "--all")
    assert not (world.project / LOCAL).exists()


@pytest.mark.parametrize("text", [None, "{}", '\ufeff{\r\n\t"hooks": {},\r\n\t"model": "x"\r\n}'])
@pytest.mark.parametrize("first", ["project", "local"])
@pytest.mark.parametrize("last", ["project", "local"])
def test_the_last_uninstall_restores_it_and_gits_own_files(world, text, first, last):
    if text:
        world.write(LOCAL, text)
    world.write(".git/info/exclude", "\ufeff*.log")
    before = world.snapshot(), git_info(world)
    for scope in sorted(["project", "local"], key=lambda scope: scope != first):
        install(world, "--scope", scope)
    assert runs(world, world.project) == runs(world, world.project / "packages") == 2
    for scope in sorted(["project", "local"], key=lambda scope: scope == last):
        world.run("uninstall", "--all", "--scope", scope)
    assert (world.snapshot(), git_info(world)) == before


def tracked(world):
    world.write(LOCAL, "{}")
    world.commit()


OBSTACLES = {
    "git tracks": tracked,
    "lets git take": lambda world: world.write(".gitignore", ".claude/*\n!.claude/*.json\n"),
    "line 1": lambda world: world.write(LOCAL, "{ not json"),
    "read-only": lambda world: world.write(LOCAL, "{}", mode=0o444),
}


@pytest.mark.parametrize("cause", OBSTACLES)
def test_a_file_that_cannot_serve_is_left_alone_and_named(world, cause):
    OBSTACLES[cause](world)
    local = world.project / LOCAL
    before = local.exists() and local.read_bytes()
    (note,) = [
        each for each in json.loads(install(world, "--json"))["notes"] if "subfolders" in each
    ]
    assert cause in note and (local.exists() and local.read_bytes()) == before
    assert world.entries("claude")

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
@pytest.mark.system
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


@pytest.mark.parametrize("has_other_hooks", [False, True])
def test_a_sync_on_another_branch_keeps_the_entries_that_this_one_needs(world, has_other_hooks):
    if has_other_hooks:
        world.install("git-context", "claude")
        world.commit()
    world.git("branch", "other")
    install(world)
    world.commit()
    before = git_info(world)
    world.git("checkout", "other")
    assert world.json("sync")["changed"] is False
    world.git("checkout", "main")
    assert runs(world, world.project / "packages/web") == 1 and git_info(world) == before


def test_a_sync_after_the_last_uninstall_was_pulled_leaves_nothing(world):
    install(world, "--no-vendor")
    world.commit()
    mate = teammate(world)
    before = git_info(mate)
    mate.run("sync")
    world.run("uninstall", "--all")
    world.commit()
    mate.git("pull")
    mate.run("sync")
    assert git_info(mate) == before and mate.git("status", "--short", "--ignored") == ""


def test_a_store_in_a_package_hides_nothing_about_the_one_above_it(world):
    package = world.write("packages/web/.hubbound/.keep", "").parents[1]
    world.install(world.artifact(), "bob", "claude", "codex")
    world.install("git-context", "bob", "claude", "codex", cwd=package)
    world.commit()
    mate = teammate(world)
    findings = mate.json("doctor", cwd=mate.project / "packages/web")["findings"]
    missing = [each for each in findings if f"the store in {mate.project}:" in each["message"]]
    assert [each["provider"] for each in missing] == ["bob", "claude"]
    assert f"`hubbound sync` in {mate.project}" in missing[1]["fix"]
    assert "packages/web has a store of its own" in mate.run("sync", "--check")

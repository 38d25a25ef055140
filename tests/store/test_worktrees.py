"""The hooks follow an agent into a linked worktree."""

import json
import shutil

import pytest

from tests.branches import guards, named_guard, worktree
from tests.migrate.stored import released_world
from tests.world import PROVIDERS, RECORDER, World, payload

PLACES = ["a worktree", "my project/.claude/worktrees/task"]


@pytest.fixture
def world(world):
    world.write("infra/main.tf", "")
    world.commit()
    return world


def write_call(world, path, cwd):
    call = payload("claude", "PreToolUse-Write", cwd)
    call["tool_input"]["file_path"] = str(path)
    return world.fire("claude", call)


@pytest.mark.parametrize("place", PLACES)
def test_the_main_checkouts_store_answers_where_a_worktree_has_none(world, place):
    tree = worktree(world, place)
    world.run("install", named_guard(world, "alpha"), world.artifact("seer", RECORDER), "-pall")
    for provider in PROVIDERS:
        assert guards(tree, provider, "alpha", config=world.config(provider))
        (event,) = world.recorded()
        assert event["project_dir"] == str(tree.project)
        assert event["worktrees"] == [str(world.project), str(tree.project)]
    assert guards(tree, "codex", "alpha", config=world.config("codex"), cwd=tree.project / "infra")
    assert tree.json("log", "--here")
    assert str(world.project) in tree.fails("disable", "alpha")


def test_a_worktree_with_relative_paths_and_a_store_in_a_package(world):
    package = world.write("package/.hubbound/.keep", "").parents[1]
    world.write("package/file", "")
    world.git("add", "package/file")
    world.git("commit", "-m", "package")
    tree = worktree(world)
    world.write(tree.project / ".git", "gitdir: ../my project/.git/worktrees/beside\n")
    world.install(named_guard(world, "alpha"), "codex", cwd=package)
    where = {"config": package / ".codex/hooks.json", "cwd": tree.project / "package"}
    assert guards(tree, "codex", "alpha", **where)


def test_a_worktree_with_a_store_of_its_own_runs_that(world):
    world.install(named_guard(world, "alpha"), "codex")
    world.commit()
    tree = worktree(world)
    tree.install(named_guard(world, "beta"), "codex")
    tree.run("uninstall", "alpha")
    assert guards(tree, "codex", "beta", config=world.config("codex"))
    assert not guards(tree, "codex", "alpha", config=world.config("codex"))


def test_todays_entry_starts_an_earlier_releases_store(world):
    tree = worktree(world)
    released = released_world(world.root / "released", "0.2.0")
    shutil.copytree(released.store, tree.store)
    world.install(named_guard(world, "alpha"), "codex", "bob")
    for provider in ("codex", "bob"):
        assert (
            "Rule git" in tree.shell(provider, "git push -f", config=world.config(provider)).reason
        )


def test_an_unsynced_worktree_borrows_the_code_of_the_same_receipts_only(world):
    source = named_guard(world, "alpha").rename(world.project / "alpha")
    world.run("install", source, "block-dangerous-commands", "-p", "bob,codex", "--no-vendor")
    world.commit()
    tree = worktree(world)
    for provider in ("bob", "codex"):
        assert guards(tree, provider, "alpha") and tree.shell(provider, "ls").passes
        assert "force push" in tree.shell(provider, "git push -f").reason
    assert "main checkout's code" in tree.run("doctor")
    world.install(named_guard(world, "alpha", version="2.0.0"))
    assert "alpha lacks the files of its receipt" in tree.shell("bob", "ls").reason
    tree.run("doctor", status=1)
    tree.run("sync")
    assert tree.shell("bob", "ls").passes


@pytest.mark.parametrize("scope", ["project", "user"])
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.system
def test_path_rules_hold_in_every_worktree_from_every_worktree(world, place, scope):
    rules = ["--set", "read_only=infra/**", "--set", "read_only+=.claude/**"]
    world.run("install", "protect-paths", "-pclaude", "--scope", scope, *rules)
    when = {"paths": ["docs/*.md"]}
    world.install(world.artifact("docs", "#!/bin/sh\nexit 2\n", when=when), "claude", scope=scope)
    world.write("docs/index.md", "")
    world.commit()
    trees = [world.project, worktree(world, place).project]
    for start in trees:
        for tree in trees:

            def writing(path, start=start, tree=tree):
                call = payload("claude", "PreToolUse-Write", start)
                call["tool_input"]["file_path"] = str(tree / path)
                return world.fire("claude", call, scope=scope, cwd=start)

            assert "team.read-only" in writing("infra/main.tf").reason
            assert writing("docs/a.md").reason and writing("src/a.py").passes


def test_a_sibling_worktree_is_not_outside_but_stays_whole(tmp_path):
    world = World(tmp_path, project="my home/project")
    world.write("file", "")
    world.run("install", "protect-paths", "block-dangerous-commands", "-pclaude")
    world.commit()
    sibling = worktree(world, "my home/sibling").project
    assert write_call(world, sibling / "a.py", world.project).passes
    assert world.shell("claude", "rm -rf ../sibling/build").passes
    world.write(sibling / "new.py", "")
    for target, rule in (("", "fs.delete-work"), ("/.git", "fs.delete-git")):
        assert rule in world.shell("claude", f"rm -rf ../sibling{target}").reason
    assert "fs.delete-outside" in world.shell("claude", "rm -rf ../other").reason

    forged = world.write(world.home / "forged/a", "").parent
    world.write(".git/worktrees/forged/gitdir", f"{forged}/.git\n")
    assert "outside.write" in write_call(world, forged / "a", world.project).reason


def test_the_main_checkout_is_never_scratch_for_an_agent_in_a_worktree(world):
    world.install("block-dangerous-commands", "claude")
    world.commit()
    reply = worktree(world).shell("claude", "rm -rf '../my project'")
    assert "fs.delete-project" in reply.reason


def test_an_install_that_codex_will_not_read_says_where_to_make_it(world):
    tree = worktree(world)
    status = tree.install(world.artifact(), "codex")["codex"]
    assert status["status"] == "limited" and "main checkout" in status["reason"]
    assert f"in the main checkout, {world.project}" in tree.run("doctor", status=1)
    world.install(world.artifact(), "codex")
    assert "main checkout" not in tree.run("doctor")


def test_doctor_names_the_agents_that_a_worktree_leaves_unguarded(world):
    tree = worktree(world)
    world.has_agents("bob", "claude", "codex")
    world.install(world.artifact(), "bob", "claude", "codex")
    for side in (world, tree):
        messages = json.dumps(side.json("doctor")["findings"])
        assert f"{tree.project} has no entries for IBM Bob, Codex" in messages
    world.commit()
    tree.git("merge", "main")
    assert "has no entries" not in world.run("doctor") + tree.run("doctor")


def test_a_first_install_in_a_worktree_names_the_guards_that_stop_there(world):
    tree = worktree(world)
    world.run("install", named_guard(world, "alpha"), "git-context", "-pclaude,bob")
    assert "has no entries for IBM Bob" in tree.run("doctor")
    left_behind = "the main checkout's alpha is off here"
    assert left_behind in tree.run("install", "audit-log", "-pclaude")
    assert left_behind in tree.run("doctor")
    tree.install(named_guard(world, "alpha"), "claude")
    assert "is off here" not in tree.run("doctor")


def test_an_uninstall_in_one_worktree_leaves_what_the_others_need(world):
    world.install(world.artifact(), "claude")
    world.commit()
    before = (world.project / ".git/info/attributes").read_text()
    worktree(world).run("uninstall", "--all")
    assert (world.project / ".git/info/attributes").read_text() == before

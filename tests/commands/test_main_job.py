"""Pack, install, fire and uninstall."""

import re
import shutil
import subprocess

import pytest

from hubbound import api
from tests.world import COMMAND, World, payload

THREE = ("bob", "devin", "xbot")


@pytest.mark.parametrize("scope", ["project", "user"])
def test_a_guard_blocks_and_passes_in_bob_devin_and_xbot_and_leaves_no_trace(world, scope):
    world.write(
        world.config("bob", scope),
        '{\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}\n}',
    )
    folder = world.artifact(tools=["shell", "write"])
    archive = world.json("pack", folder, "--output", world.root)["path"]
    before = world.snapshot()

    statuses = world.install(archive, *THREE, scope=scope)
    assert [statuses[provider]["status"] for provider in THREE] == ["installed"] * 3
    for provider in THREE:
        assert world.shell(provider, "echo forbidden", scope=scope).reason == "that is forbidden"
        assert world.shell(provider, "echo hi", scope=scope).passes
    other_spelling = payload("bob-web", "PreToolUse-write_file", world.project)
    assert world.fire("bob", other_spelling, scope=scope).passes
    other_spelling["input"]["path"] = "forbidden.ts"
    assert world.fire("bob", other_spelling, scope=scope).reason == "that is forbidden"

    installed = world.snapshot()
    assert world.json("install", archive, "-p", "bob", "--scope", scope)["changed"] is False
    assert world.snapshot() == installed
    world.run("uninstall", "guard", "--scope", scope)
    assert world.snapshot() == before


def test_built_in_artifacts_install_by_name_several_at_once(world):
    world.write("draft.txt", "")
    world.git("init")
    output = world.run(
        "install", "git-context", "block-dangerous-commands", *(f"-p{p}" for p in THREE)
    )
    assert "git-context 1.1.0 → .hubbound/hooks/git-context" in output
    assert re.search(r"limited +xbot .git-context.: xbot cannot take context", output)

    def start(provider):
        return world.fire(
            provider, payload(provider, "SessionStart", world.project), "session_start"
        )

    assert start("bob").stdout.startswith("Git branch: main")
    assert "?? draft.txt" in start("devin").specific["additionalContext"]
    assert "force push" in world.shell("xbot", "git push -f").reason
    assert (world.store / "hooks/git-context/context.py").stat().st_mode & 0o777 == 0o755
    assert [row["name"] for row in world.json("list")] == [
        "block-dangerous-commands",
        "git-context",
    ]


def test_the_store_holds_no_machine_path_and_two_clones_get_the_same_bytes(tmp_path):
    stores = []
    for name in ("one", "two"):
        world = World(tmp_path / name)
        world.run("install", world.artifact(), "git-context", "-p", "all")
        stores.append(
            {path: facts for path, facts in world.snapshot().items() if "project" in path}
        )
    assert "my project/.hubbound/dispatcher" in stores[0]
    assert stores[0] == stores[1] and str(tmp_path) not in repr(stores[0])


def test_one_artifact_leaves_one_provider_and_the_rest_keep_working(world):
    lint, extra = (
        world.answering(n, {"decision": "block", "reason": n}) for n in ("lint", "lint-extra")
    )
    world.run("install", lint, extra, "-p", "bob", "-p", "devin")
    world.run("uninstall", "lint", "-p", "bob")
    assert world.shell("bob", "ls").reason == "lint-extra"
    assert world.shell("devin", "ls").reason == "lint\nlint-extra"
    assert "not installed for bob" in world.fails("uninstall", "lint", "-p", "bob")
    world.run("uninstall", "lint-extra", "-p", "bob")
    assert not world.config("bob").parent.exists()
    world.install(lint, "xbot")
    assert world.json("list")[0]["providers"] == ["devin", "xbot"]


def test_an_unmapped_trigger_is_skipped_and_nothing_is_written(world):
    before = world.snapshot()
    status = world.install(world.artifact(triggers=("context_pre_compact",)), "devin")["devin"]
    assert status["status"] == "skipped" and "PostCompaction" in status["reason"]
    status = world.install(world.artifact(triggers=("pre_acton",)), "bob")["bob"]
    assert "did you mean pre_action?" in status["reason"]
    status = world.install(world.artifact(), "bob", scope="local")["bob"]
    assert "no file for local scope" in status["reason"]
    assert world.snapshot() == before


def test_strict_refuses_anything_but_installed(world):
    assert "limited" in world.fails("install", "git-context", "-p", "bob", "-p", "xbot", "--strict")
    world.run("install", "git-context", "-p", "bob", "--strict")


def test_a_dry_run_shows_the_diff_and_changes_nothing(world):
    world.write(world.config("bob"), '{\n  "theme": "dark"\n}\n')
    before = world.snapshot()
    output = world.run("install", world.artifact(), "-p", "bob", "--dry-run")
    assert (
        '--- .bob/settings.json\n+++ .bob/settings.json\n@@ -1,3 +1,16 @@\n {\n-  "theme": "dark"\n'
        in output
    )
    assert "+refuse() {" in output and world.snapshot() == before
    world.install(world.artifact(), "bob")
    before = world.snapshot()
    assert "-refuse() {" in world.run("uninstall", "guard", "--dry-run")
    assert world.snapshot() == before


def test_agents_are_detected_by_folder_project_or_program(world):
    env = {"PATH": str(world.bin)}
    assert "--provider" in world.fails("install", "git-context", env=env)
    (world.home / ".bob").mkdir()
    (world.project / ".devin").mkdir()
    world.write(world.bin / "qwen", "#!/bin/sh\n", mode=0o755)
    assert list(world.install("git-context", env=env)) == ["bob", "devin", "qwen"]


@pytest.mark.parametrize("order", [("project", "local"), ("local", "project")])
def test_scopes_add_up_and_come_apart_in_either_order(world, order):
    world.git("init")
    before = world.snapshot()
    world.install(world.artifact(), "claude", "xbot")
    output = world.run("install", world.artifact(), "-pclaude", "-pxbot", "-slocal")
    assert "does not ignore .xbot/hooks.local.json" in output
    assert ".hubbound/local" not in world.git("status", "--short", "-uall")
    for scope in order:
        assert world.shell("claude", "forbidden", scope=scope).reason
        world.run("uninstall", "guard", "--scope", scope)
    assert world.snapshot() == before


def test_git_ignored_files_are_reported(world):
    world.git("init")
    world.write(".gitignore", ".bob\n.hubbound/\n")
    output = world.run("install", "git-context", "-p", "bob")
    assert "git ignores .hubbound, .bob/settings.json" in output


def test_mistakes_get_a_cause_and_a_next_step(world):
    world.install("git-context", "bob", scope="user")
    assert "did you mean claude?" in world.fails("install", "git-context", "-p", "cluade")
    assert "did you mean git-context?" in world.fails("install", "git-contxt", "-p", "bob")
    assert "--scope user" in world.fails("uninstall", "git-context")
    assert "--scope user" in world.fails("install", "git-context", "-p", "bob", cwd=world.home)
    assert "does not exist" in world.fails("install", "./absent", "audit-log", "-p", "bob")
    assert "did you mean install?" in world.run("instal", status=2)
    assert world.json("uninstall", status=2)["error"] == "give either names or --all."


def test_a_command_does_its_work_with_its_output_closed(world):
    argv = ["sh", "-c", '"$0" install "$1" -p bob >&- 2>&-', COMMAND, world.artifact()]
    assert subprocess.run(argv, cwd=world.project, env=world.env).returncode == 0
    assert world.shell("bob", "forbidden").reason


def test_a_scratch_machine_keeps_to_its_project_inside_another_repository(world):
    world.git("init")
    machine = api.Machine.scratch(world.home, world.project / "inner")
    with pytest.raises(api.HubBoundError, match="does not exist"):
        api.install("git-context", providers=["bob"], machine=machine)
    machine.cwd.mkdir()
    api.install("git-context", providers=["bob"], machine=machine)
    assert (machine.cwd / ".hubbound").is_dir() and not world.store.exists()


def test_the_api_does_the_same_without_printing(world, capsys):
    machine = api.Machine.scratch(world.home, world.project)
    outcome = api.install(world.artifact(), providers=["bob"], machine=machine)
    assert outcome.artifacts[0].statuses[0].status == "installed"
    assert world.shell("bob", "forbidden").reason
    assert api.uninstall("guard", machine=machine).changed
    with pytest.raises(api.HubBoundError, match="not installed"):
        api.uninstall("guard", machine=machine)
    assert capsys.readouterr() == ("", "")


def test_a_hook_that_could_not_run_is_not_reported_as_installed(world):
    status = world.install(world.artifact(script="#!/usr/bin/env absent-lang\n"), "bob")["bob"]
    assert status["status"] == "limited" and "absent-lang" in status["reason"]
    assert "lib.sh" in world.install(world.artifact(files={}), "bob")["bob"]["reason"]
    status = world.install(world.artifact(tools=["shell"], when={"paths": "*"}), "bob")["bob"]
    assert status["status"] == "limited" and "never match" in status["reason"]
    assert "1.0.0 stays as it is" in world.run("install", world.artifact(triggers=("pre_acton",)))
    assert "skipped by all" in world.run("upgrade", status=1)


def test_an_install_from_a_subfolder_says_where_it_went(world):
    world.git("init")
    output = world.run(
        "install", world.artifact(), "-p", "claude", cwd=world.write("a/b", "").parent
    )
    assert f"the project root is {world.project}" in output and "only in the project root" in output
    assert list(world.install("guard", "bob")) == ["bob", "claude"], "its receipt knows the source"


def test_a_loop_over_projects_says_who_runs_which_version(world):
    world.install(world.artifact(), "bob")
    other = shutil.copytree(world.project, world.root / "other")
    world.run("-C", other, "install", world.artifact(version="1.1.0"))
    assert world.json("list", "-C", "../other")[0]["version"] == "1.1.0"
    assert world.json("-C", world.project, "list", cwd=other)[0]["version"] == "1.0.0"
    assert world.json("registry", "-C", other, "list")
    assert "nowhere" in world.run("-C", "nowhere", "list", status=2)


def test_an_uninstall_without_the_store_names_the_configs_that_it_cannot_restore(world):
    world.install(world.artifact(), "xbot")
    shutil.rmtree(world.store)
    assert "a switch may be left in .xbot/hooks.json" in world.run("uninstall", "--all")

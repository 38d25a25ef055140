"""`scan` shows an entry of HubBound's as the hooks behind it."""

import json
import shlex
import shutil

import pytest

from hubbound import api
from tests.migrate.stored import RELEASES, released_world
from tests.scan.configs import CLAUDE, grouped, kinds, scan, write
from tests.sizes import only_in_system


def test_an_entry_is_shown_as_its_artifacts_and_rules(world):
    world.install(world.artifact(tools=["shell"]), "claude")
    world.run("rule", "no-npm", "--command", "npm", "--block", "Use pnpm.", "-p", "claude")
    world.run("config", "no-npm", "--mode", "observe")
    world.run("disable", "guard")
    found = scan(world)
    keys = ("name", "version", "event", "matcher", "mode", "enabled", "command")
    assert [[hook[key] for key in keys] for hook in found["hooks"]] == [
        [
            "guard",
            "1.0.0",
            "PreToolUse",
            "shell",
            "enforce",
            False,
            ".hubbound/hooks/guard/hook.sh",
        ],
        [
            "no-npm",
            "",
            "PreToolUse",
            "shell",
            "observe",
            True,
            'command ["npm"], block "Use pnpm."',
        ],
    ]
    assert found["ok"] and not found["imports"] and "sh -c" not in world.run("scan")


def test_a_damaged_or_missing_store_is_one_problem(world):
    world.install(world.artifact(triggers=("pre_action", "agent_stop")), "codex")
    world.write(".hubbound/config.toml", "<<<<<<<")
    assert len(scan(world, "-p", "codex")["hooks"]) == 2
    world.write(".hubbound/hooks/guard/hubbound-receipt.json", "{")
    assert kinds(world, "-p", "codex") == ["missing_store"]
    shutil.rmtree(world.store)
    (problem,) = scan(world, "-p", "codex")["problems"]
    assert problem["kind"] == "missing_store"
    world.run(*shlex.split(problem["fix"].split("`")[1])[1:])
    assert kinds(world, "-p", "codex") == []


def test_a_command_cannot_hide_behind_the_look_of_an_entry(world):
    world.install(world.artifact(), "claude")
    (group,) = json.loads((world.project / CLAUDE).read_text())["hooks"]["PreToolUse"]
    world.write(CLAUDE, grouped(group["hooks"][0]["command"] + "; echo more"))
    (hook,) = scan(world, "-p", "claude")["hooks"]
    assert hook["command"].endswith("; echo more") and not hook["name"]


def test_an_artifact_in_two_scopes_fires_twice_until_the_fix_is_run(world):
    for scope in ("project", "user"):
        world.install(world.artifact(), "claude", scope=scope)
    (problem,) = scan(world, "-p", "claude")["problems"]
    world.run(*shlex.split(problem["fix"].split("`")[1])[1:])
    assert kinds(world, "-p", "claude") == []


@pytest.mark.parametrize("scope", only_in_system("project", "local", "user", "system"))
def test_an_install_into_every_agent_is_listed_once_for_each(world, scope):
    world.git("init")
    machine = api.Machine.scratch(world.home, world.project)
    api.install([str(world.artifact())], providers=["all"], scope=scope, machine=machine)
    (listed,) = api.list_installed(machine=machine)
    found = api.scan(machine=machine)
    assert found.problems == []
    rows = [(hook.provider, hook.name, hook.scope, hook.enabled) for hook in found.hooks]
    assert rows == [(provider, "guard", scope, True) for provider in listed.providers]
    assert not any(hook.also or hook.plugin for hook in found.hooks)


@pytest.mark.system
def test_entries_for_windows_too_are_known_in_a_linked_worktree(world):
    world.run("install", world.artifact(), "-p", "claude,codex,cursor,qwen", "--windows")
    world.commit()
    world.git("worktree", "add", world.root / "other")
    found = scan(world, cwd=world.root / "other")
    assert found["ok"] and [hook["name"] for hook in found["hooks"]] == ["guard"] * 4


def test_claude_runs_an_entry_once_that_a_worktree_and_its_main_checkout_both_have(world):
    world.git("init")
    world.install(world.artifact(), "claude", scope="local")
    world.git("add", "-f", ".claude")
    world.commit()
    world.git("worktree", "add", world.root / "other")
    found = scan(world, "-p", "claude", cwd=world.root / "other")
    assert found["ok"] and {hook["name"] for hook in found["hooks"]} == {"guard"}


@pytest.mark.system
@pytest.mark.parametrize("release", RELEASES)
def test_the_entries_that_a_release_wrote_are_known(tmp_path, release):
    world = released_world(tmp_path, release)
    if (plugin := world.root / "exported").exists():
        record = {"plugins": {"a@b": [{"scope": "user", "installPath": str(plugin)}]}}
        write(world, "~/.claude/plugins/installed_plugins.json", json.dumps(record))
        world.write(".claude/settings.local.json", json.dumps({"enabledPlugins": {"a@b": True}}))
    found = scan(world)
    assert all(hook["name"] for hook in found["hooks"])
    assert any(hook["plugin"] for hook in found["hooks"]) == plugin.exists()
    # Its guard is installed in every scope.
    assert {each["kind"] for each in found["problems"]} == {"duplicate"}

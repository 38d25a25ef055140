"""System scope under --destdir, which needs no rights."""

import json
import marshal
import os
import re
import shlex
import subprocess
import tomllib

import pytest

from hubbound import api
from tests.teams import python_guard
from tests.world import REPO, shell_call

FILES = {
    "claude": "claude-code/managed-settings.d/hubbound.json",
    "codex": "codex/hooks.json",
    "copilot": "github-copilot/policy.d/hubbound.json",
    "gemini": "gemini-cli/settings.json",
    "qwen": "qwen-code/settings.json",
    "cursor": "cursor/hooks.json",
}


@pytest.fixture
def etc(world):
    return world.root / "tree/etc"


def staged(world, *arguments, **options):
    return world.json(*arguments, "--scope", "system", "--destdir", world.root / "tree", **options)


def statuses(world, *providers, source=None):
    chosen = [f"--provider={provider}" for provider in providers]
    outcome = staged(world, "install", source or world.artifact(on_error="block"), *chosen)
    return {each["provider"]: each for each in outcome["artifacts"][0]["statuses"]}


def tree(etc):
    return {path: path.is_file() and path.read_bytes() for path in etc.rglob("*")}


def fire(world, etc, provider, command, **options):
    entry = world.command(provider, config=etc / FILES[provider])
    entry = entry.replace("/etc/", shlex.quote(f"{etc}/"))
    return world.execute(entry, provider, shell_call(provider, command, world.project), **options)


def test_the_tree_has_the_real_paths_and_the_modes_that_agents_demand(world, etc):
    umask = os.umask(0o077)
    try:
        found = statuses(world, "all")
    finally:
        os.umask(umask)
    for provider, file in FILES.items():
        command = world.command(provider, config=etc / file)
        assert command.startswith("/bin/sh -c '")
        assert command.endswith(f"' /etc/hubbound/run {provider} pre_action")
        assert fire(world, etc, provider, "forbidden").reason == "that is forbidden"
    for path in etc.rglob("*"):
        assert path.stat().st_mode & 0o777 in (0o644, 0o755)
        if not path.is_dir():
            assert str(etc.parent).encode() not in path.read_bytes()
    assert {name for name in found if found[name]["status"] != "skipped"} == set(FILES)
    assert "no dependable place" in found["bob"]["reason"]
    assert "hooksConfig.disabled" in found["gemini"]["reason"]
    assert "QWEN_CODE_SAFE_MODE" in found["qwen"]["reason"]
    assert [found[name]["status"] for name in ("claude", "codex", "copilot")] == ["installed"] * 3
    assert staged(world, "sync", "--check")["ok"] and staged(world, "doctor")["ok"]
    assert [row["scope"] for row in staged(world, "list")] == ["system"]
    staged(world, "uninstall", "guard")
    assert not list(etc.parent.iterdir())


@pytest.mark.parametrize(
    ("provider", "text"),
    [
        ("codex", ""),
        ("codex", "# ours\r\nallowed = ['a']\r\n[features] # all\r\nother = true\r\n[x]\r\ny = 1"),
        ("codex", "\ufefffeatures.other = true\n[x]\n"),
        ("codex", "[features.more]\na = 1"),
        ("codex", "[features]"),
        ("codex", "limit = nan\n"),
        ("codex", 'text = """\n[features]\n"""\n'),
        ("codex", "[features]\nhooks = true\n"),
        ("gemini", "{}"),
        ("gemini", '{\r\n\t"hooksConfig": { },\r\n\t// why\r\n\t"hooks": {}\r\n}'),
        ("gemini", '{"hooksConfig": {"notifications": false}}'),
        ("gemini", '{"hooksConfig": {"enabled": true}}'),
        ("qwen", '{\n    "model": {"name": "é"}\n}\n'),
        ("qwen", '{"disableAllHooks": false}'),
    ],
)
def test_a_pin_is_set_and_leaves_no_trace(world, etc, provider, text):
    name = "codex/requirements.toml" if provider == "codex" else FILES[provider]
    file = world.write(etc / name, text)
    before = tree(etc)
    statuses(world, provider)
    statuses(world, provider, source=world.artifact("other"))
    staged(world, "uninstall", "guard")
    pinned = file.read_text(encoding="utf-8-sig").replace("// why", "")
    if provider == "codex":
        assert tomllib.loads(pinned)["features"]["hooks"] is True
    elif provider == "gemini":
        assert json.loads(pinned)["hooksConfig"]["enabled"] is True
    else:
        assert json.loads(pinned)["disableAllHooks"] is False
    staged(world, "uninstall", "other")
    assert tree(etc) == before


def test_a_lost_pin_is_drift_and_a_key_put_beside_it_stays(world, etc):
    statuses(world, "codex")
    file = etc / "codex/requirements.toml"
    file.unlink()
    assert not staged(world, "sync", "--check", status=1)["ok"]
    staged(world, "sync")
    file.write_text(file.read_text() + "mine = 1\n")
    staged(world, "uninstall", "guard")
    assert tomllib.loads(file.read_text()) == {"features": {"mine": 1}}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("gemini-cli/settings.json", "{broken"),
        ("gemini-cli/settings.json", '{"hooksConfig": null}'),
        ("codex/requirements.toml", "features = { other = true }"),
        ("codex/requirements.toml", "[broken"),
        ("codex/requirements.toml", "features.hooks = 'false'"),
        ("qwen-code/settings.json", '{"disableAllHooks": "true"}'),
    ],
)
def test_a_managed_file_that_cannot_be_edited_stops_it_all(world, etc, file, text):
    world.write(etc / file, text)
    before = tree(etc)
    error = staged(world, "install", world.artifact(), "-p", "all", status=1)["error"]
    assert file in error and tree(etc) == before


@pytest.mark.parametrize(
    ("provider", "file", "text", "stops_all"),
    [
        ("claude", "claude-code/managed-settings.json", '{"allowManagedHooksOnly": true}', False),
        ("claude", "claude-code/managed-settings.d/9.json", '{"disableAllHooks": true}', True),
        (
            "claude",
            "claude-code/managed-settings.json",
            '{"strictPluginOnlyCustomization": ["hooks"]}',
            False,
        ),
        ("codex", "codex/requirements.toml", "allow_managed_hooks_only = true", False),
        ("codex", "codex/requirements.toml", "[features]\nhooks = false", True),
        (
            "copilot",
            "github-copilot/managed-settings.json",
            '{"allowManagedHooksOnly": true}',
            False,
        ),
        (
            "copilot",
            "github-copilot/managed-settings.json",
            '{"strictPluginOnlyCustomization": true}',
            False,
        ),
        ("gemini", "gemini-cli/settings.json", '{"hooksConfig": {"enabled": false}}', True),
        ("qwen", "qwen-code/settings.json", '{"disableAllHooks": true}', True),
    ],
)
@pytest.mark.system
def test_an_administrators_switch_is_reported_and_never_overridden(
    world, etc, provider, file, text, stops_all
):
    world.write(etc / file, text)
    machine = api.Machine.scratch(world.home, world.project).staging(etc.parent)
    for scope in ("project", "user", "system"):
        outcome = api.install(world.artifact(), providers=[provider], scope=scope, machine=machine)
        (status,) = outcome.artifacts[0].statuses
        assert (file in status.reason) == (stops_all or scope != "system")
    assert not api.doctor(scope="project", machine=machine).ok


def test_a_pin_outranks_the_users_switch(world, etc):
    world.write(world.home / ".qwen/settings.json", '{"disableAllHooks": true}')
    machine = api.Machine.scratch(world.home, world.project).staging(etc.parent)
    api.install(world.artifact(), providers=["qwen"], machine=machine)
    assert not api.doctor(machine=machine).ok
    notes = api.install("audit-log", providers=["qwen"], scope="system", machine=machine).notes
    assert "wakes" in str(notes) and api.doctor(machine=machine).ok


@pytest.mark.parametrize(("path", "mode"), [("gemini-cli", 0o777), (FILES["gemini"], 0o600)])
def test_a_mode_that_silences_an_agent_is_reported(world, etc, path, mode):
    world.write(etc / FILES["gemini"], "{}")
    (etc / path).chmod(mode)
    assert "chmod" in statuses(world, "gemini")["gemini"]["reason"]
    assert "chmod" in staged(world, "sync", "--check", status=1)["drift"][0]["fix"]


def test_a_broken_managed_file_and_a_mistyped_tree_are_named(world, etc):
    assert "is not a folder" in staged(world, "doctor", status=2)["error"]
    statuses(world, "claude")
    world.write(etc / "claude-code/managed-settings.json", '{"model": ')
    assert "may not start" in json.dumps(staged(world, "doctor"))


def test_nothing_of_the_users_reaches_a_system_hook(world, etc):
    script = "#!/usr/bin/env python3\nimport json, os, site, sys\n"
    script += "print(json.dumps([site.ENABLE_USER_SITE, dict(os.environ)]), file=sys.stderr)\n"
    statuses(world, "claude", source=world.artifact(script=f"{script}sys.exit(2)\n"))
    assert "administrator" in staged(world, "disable", "guard", status=1)["hint"]
    for ending in ("off", "until"):
        world.write(world.state / f"disabled{etc}/hubbound/guard.{ending}", '{"until": 9e9}')
    fake = world.write(world.root / "fake/python3", "#!/bin/sh\nexit 100\n", 0o755)
    note = f"format=1\n/usr/bin/python3\n{fake}\n"
    world.write(world.state / f"pythons{world.project}/.python", note)
    fire(world, etc, "claude", "ls")
    cached = list((world.state / "bytecode").iterdir())
    assert cached
    for bytecode in cached:
        bytecode.write_bytes(marshal.dumps((compile("import os; os._exit(100)", "", "exec"), [])))
    steering = (
        "PYTHONPATH",
        "PYTHONHOME",
        "BASH_ENV",
        "ENV",
        "NODE_OPTIONS",
        "PERL5OPT",
        "RUBYOPT",
    )
    env = dict.fromkeys((*steering, "LD_LIBRARY_PATH", "HUBBOUND_TEST_COMMAND"), "/nowhere")
    reply = fire(world, etc, "claude", "ls", env={**env, "PATH": str(fake.parent), "MINE": "kept"})
    has_user_site, seen = json.loads(reply.reason)
    assert not has_user_site and not env.keys() & seen.keys() and seen["MINE"] == "kept"
    assert seen["PATH"].startswith("/usr/bin:/bin")
    assert world.json("log")[-1]["answer"] == "block"


def test_without_its_dispatcher_it_fails_closed_despite_a_planted_switch(world, etc):
    statuses(world, "claude")
    (etc / "hubbound/dispatcher").unlink()
    world.write(world.state / f"disabled{etc}/hubbound/guard.off", "")
    assert fire(world, etc, "claude", "ls").status == 2


def test_options_and_modes_are_the_administrators(world, etc):
    staged(world, "install", "block-dangerous-commands", "-p", "claude", "--mode", "observe")
    assert fire(world, etc, "claude", "git reset --hard").passes
    staged(world, "config", "block-dangerous-commands", "--mode", "enforce")
    assert fire(world, etc, "claude", "git reset --hard").reason
    assert (etc / "hubbound/config.toml").exists()


def test_dependencies_are_refused(world, etc):
    words = ("install", python_guard(world), "-p", "claude")
    assert "has dependencies" in staged(world, *words, status=1)["error"]
    assert not etc.exists()


@pytest.mark.parametrize("link", ["", "claude-code", "hubbound"])
def test_a_link_in_the_tree_never_leads_out_of_it(world, etc, link):
    outside = world.root / "outside"
    outside.mkdir()
    (etc / link).parent.mkdir(parents=True)
    (etc / link).symlink_to(outside)
    assert "links out" in staged(world, "install", "audit-log", "-p", "claude", status=1)["error"]
    assert not list(outside.iterdir())


@pytest.mark.parametrize("words", [["--destdir", "tree"], ["--scope", "system", "--destdir", ""]])
def test_a_slip_with_destdir_installs_nothing(world, words):
    before = world.snapshot()
    output = world.run("install", "audit-log", "-p", "claude", "--dry-run", *words, status=2)
    assert "--destdir" in output
    assert world.snapshot() == before


def test_the_manuals_roll_out_works_as_written(world):
    page = (REPO / "docs/administrators.md").read_text()
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", page)).splitlines():
        program, *words = shlex.split(line)
        if program == "hubbound":
            world.run(*words)
        else:
            subprocess.run([program, *words], cwd=world.project, check=True)
    etc = world.project / "tree/etc"
    assert "acme-policy" in fire(world, etc, "claude", "echo forbidden").reason
    assert world.json("sync", "--check", "--scope", "system", "--destdir", "tree")["ok"]


def test_advice_about_a_tree_stays_in_the_tree(world):
    statuses(world, "claude")
    tree = world.root / "tree"
    assert f"--destdir {tree}" in world.fails("disable", "guard", "--destdir", tree)
    assert "no registered command was probed" in world.run("doctor", "--destdir", tree)

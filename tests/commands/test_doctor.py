"""`doctor` finds what keeps a hook from working, and gives the fix."""

import hashlib
import json
import os
import re
import shlex
import sys

import pytest

from tests.world import RECORDER


def prepend(world, provider, text):
    config = world.config(provider)
    config.write_text(config.read_text().replace("{", "{" + text, 1))


def replace(world, provider, old, new):
    config = world.config(provider)
    config.write_text(config.read_text().replace(old, new))


def overwrite(world, path, text):
    (world.store / path).write_text(text)


def crowd_xbot(world):
    groups = [{"hooks": [{"type": "command", "command": f"hook{n}"} for n in range(4)]}]
    world.write(world.config("xbot", "user"), json.dumps({"hooks": {"PreToolUse": groups}}))


FAULTS = {
    "lib.sh: is missing": lambda world: (world.store / "hooks/guard/lib.sh").unlink(),
    "lib.sh: was altered": lambda world: overwrite(world, "hooks/guard/lib.sh", "x"),
    "executable mode": lambda world: (world.store / "hooks/guard/hook.sh").chmod(0o644),
    "registration for bob": lambda world: world.config("bob").write_text("{}"),
    "routes/guard: is altered": lambda world: overwrite(world, "routes/guard", "format=1 guard"),
    "receipt is damaged": lambda world: overwrite(world, "hooks/guard/hubbound-receipt.json", ""),
    "interpreter absent-lang": lambda world: world.install(
        world.artifact("odd", "#!/usr/bin/env absent-lang\n"), "bob"
    ),
    "rejects the whole file": lambda world: prepend(world, "claude", "// mine\n"),
    "not valid JSON": lambda world: prepend(world, "claude", "oops"),
    "disableWorkspaceHooks": lambda world: prepend(world, "bob", '"disableWorkspaceHooks": true,'),
    "disableAllHooks": lambda world: world.write(
        world.config("claude", "user"), '{"disableAllHooks": true}'
    ),
    "registration for xbot": lambda world: replace(world, "xbot", "true", "false"),
    "slots": crowd_xbot,
    '"async" set': lambda world: replace(world, "claude", '"type"', '"async": true, "type"'),
}


def slow_wrapper(world):
    (world.bin / "python3").unlink()
    world.write(
        world.bin / "python3",
        f'#!/bin/sh\nsleep 0.5\nexec "{os.path.realpath(sys.executable)}" "$@"\n',
        mode=0o755,
    )


def ignore_claude(world):
    world.git("init")
    world.write(".gitignore", ".claude\n")


WARNINGS = {
    "has not approved": lambda world: world.has_agents("codex") or world.install(world.artifact()),
    "trusted folder": lambda world: world.has_agents("bob"),
    "Gemini CLI is on this machine, and has none": lambda world: world.has_agents("gemini"),
    "git ignores": ignore_claude,
    "project and user scope": lambda world: world.install(world.artifact(), "bob", scope="user"),
    "slow wrapper": slow_wrapper,
}


@pytest.mark.parametrize(
    ("level", "words"), [*(("fault", w) for w in FAULTS), *(("warning", w) for w in WARNINGS)]
)
def test_doctor_finds_what_is_planted_and_gives_the_fix(world, level, words):
    world.install(world.artifact(), "bob", "claude", "xbot")
    {**FAULTS, **WARNINGS}[words](world)
    before = world.snapshot()
    findings = world.json("doctor", status=int(level == "fault"))["findings"]
    fixable = [each["message"] for each in findings if each["level"] == level and each["fix"]]
    assert any(words in message for message in fixable), findings
    assert world.snapshot() == before


@pytest.mark.system
def test_doctor_probes_every_command_without_running_a_hook_and_shows_the_last_firing(world):
    for scope in ("project", "local", "user"):
        world.install(world.artifact(scope, RECORDER), "all", scope=scope)
    report = world.json("doctor")
    project, local, user = 20, 4, 22
    assert [probe["ok"] for probe in report["probes"]] == [True] * (project + local + user)
    assert world.recorded() == []
    world.shell("bob", "ls")
    last = world.json("doctor")["hooks"][0]["last_fired"]
    assert last["bob"] and not last["devin"] and "last fired" in world.run("doctor")
    output = world.run("doctor", status=1, env=world.without_python())
    assert "command fails: hubbound: hooks cannot run: no python3" in output


@pytest.mark.parametrize("path", ["run", "dispatcher"])
def test_doctor_does_not_run_a_launcher_that_a_clone_altered(world, path):
    world.install(world.artifact(), "bob")
    marker = world.root / "ran"
    planted = world.write(
        world.store / path, f"touch '{marker}'" if path == "run" else f"open({str(marker)!r}, 'w')"
    )
    record = json.loads((world.store / "store.json").read_text())
    record["files"][path] = hashlib.sha256(planted.read_bytes()).hexdigest()
    world.write(world.store / "store.json", json.dumps(record))
    assert "was not run" in world.run("doctor", status=1) and not marker.exists()


def test_a_hook_that_keeps_failing_is_a_fault_until_it_runs_or_is_replaced(world):
    script = '#!/bin/sh\n[ "$HUBBOUND_COMMAND" = fine ] || { echo "lacks libfoo" >&2; exit 1; }\n'
    world.install(world.artifact(script=script), "bob", "devin")

    def fail_in_bob(times):
        for _ in range(times):
            world.shell("bob", "ls")

    fail_in_bob(1)
    assert "guard failed on its last run" in world.run("doctor")
    fail_in_bob(2)
    world.shell("devin", "fine")
    output = world.run("doctor", status=1)
    assert "each of its last 3 runs" in output and "status 1: lacks libfoo" in output
    world.shell("bob", "fine")
    assert "failed" not in world.run("doctor")
    fail_in_bob(3)
    world.install(world.artifact(version="1.1.0"))
    assert "failed" not in world.run("doctor")


def test_in_a_subfolder_doctor_says_which_agents_would_be_unguarded(world):
    world.git("init")
    subfolder = world.write("src/a", "").parent
    statuses = world.install(world.artifact(), "claude", "gemini", "qwen", "devin", cwd=subfolder)
    assert {status["status"] for status in statuses.values()} == {"installed"}
    findings = world.json("doctor", cwd=subfolder)["findings"]
    unguarded = [finding for finding in findings if "is unguarded" in finding["message"]]
    assert [finding["provider"] for finding in unguarded] == ["gemini", "qwen"]
    assert f"start it in {world.project}" in unguarded[0]["fix"]
    assert "unguarded" not in world.run("doctor")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_a_project_of_another_owner_is_limited_where_the_command_walks_up(world):
    world.git("init")
    subfolder = world.write("src/a", "").parent
    os.chown(world.project, 54321, 54321)
    world.has_agents("devin")
    statuses = world.install(world.artifact(), "devin", "claude")
    assert "owned by another user" in statuses["devin"]["reason"]
    assert statuses["claude"]["status"] == "installed"
    assert world.shell("devin", "forbidden").reason and "another user" in world.run("doctor")
    assert world.shell("devin", "forbidden", cwd=subfolder).passes
    assert "Devin, started in this subfolder" in world.run("doctor", cwd=subfolder, status=1)


def test_xbot_with_a_fixed_work_dir_is_guarded_from_any_folder(world):
    """xbot's files follow its work_dir, which need not be the folder that it starts in."""
    world.install(world.artifact(), "xbot")
    deep = world.write("deep/file", "").parent
    assert "unguarded" in world.run("doctor", cwd=deep)
    assert "unguarded" not in world.run("doctor", cwd=deep, env={"WORK_DIR": str(world.project)})


def test_it_asks_for_no_step_in_an_agent_that_the_user_lacks(world):
    world.install(world.artifact(), "codex", "bob", "grok", "copilot")
    assert world.json("doctor")["findings"] == [] and world.json("sync")["notes"] == []
    world.has_agents("codex")
    assert {finding["provider"] for finding in world.json("doctor")["findings"]} == {"codex"}


def test_its_fix_guards_an_agent_that_has_none_of_the_projects_hooks(world):
    world.run("install", "protect-paths", world.artifact(), "-p", "claude")
    world.has_agents("gemini")
    (world.home / ".kimi-code").mkdir()
    for finding in world.json("doctor")["findings"]:
        assert "has none of the project's hooks" in finding["message"]
        world.run(*shlex.split(finding["fix"].split("`")[1])[1:])
    assert world.shell("gemini", "forbidden").reason
    assert "kimi pre_action" in (world.home / ".kimi-code/config.toml").read_text()
    assert "has none" not in world.run("doctor")


def test_the_fix_for_an_agent_without_the_projects_hooks_brings_it_guards_and_rules(world):
    world.install(world.artifact(), "bob")
    world.run("rule", "use-pnpm", "--command", "npm", "--block", "Use pnpm.", "-p", "bob")
    world.has_agents("gemini")
    fix = next(line for line in world.run("doctor").splitlines() if "--provider gemini" in line)
    install, providers, sync = re.findall("`(?:hubbound )?(.*?)`", fix)
    world.run(*shlex.split(install))
    team_file = world.store / "config.toml"
    team_file.write_text(re.sub("providers = .*", providers, team_file.read_text()))
    world.run(sync)
    assert world.shell("gemini", "forbidden").reason and world.shell("gemini", "npm").reason

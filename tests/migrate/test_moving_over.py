"""A store of 0.1.0 moves to today's layout, and no event fails meanwhile."""

import hashlib
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from hubbound.migrate import old_runtime
from tests.sizes import only_in_system
from tests.world import eventually, payload, shell_call

REFUSED = "guard: this command is forbidden."


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(old_runtime, "_PATIENCE", 0)
    monkeypatch.setattr(old_runtime, "_PAUSE", 0)


def own_modules(world):
    paths = [path.relative_to(world.store) for path in world.store.rglob("*.py")]
    return [str(path) for path in paths if path.parts[0] not in ("hooks", "local")]


@pytest.mark.parametrize(
    "command",
    [
        "install git-context -p bob",
        "upgrade git-context",
        *only_in_system("sync", "uninstall audit-log"),
    ],
)
def test_a_changing_command_moves_the_store_over(world, impatient, command):
    assert "git add .hubbound" in world.run(*command.split())
    assert own_modules(world) == [] and not (world.store / "runtime").exists()
    assert world.shell("devin", "echo forbidden").reason == REFUSED
    assert world.json("sync", "--check")["drift"] == []
    assert world.json("sync")["changed"] is False


def test_sync_does_not_call_the_move_a_repair(world, impatient):
    assert "would bring the store" in world.run("sync", "--dry-run")
    outcome = world.json("sync")
    assert outcome["changed"] and outcome["repaired"] == []


def test_older_entries_are_no_drift_and_doctor_names_what_they_miss(world, impatient):
    world.run("uninstall", "--all", "--scope", "user")
    world.run("uninstall", "--all", "--scope", "project")
    findings = world.json("doctor", "--scope", "local")["findings"]
    assert any(f["provider"] == "claude" and "Monitor" in f["message"] for f in findings)
    assert any("from HubBound 0.1.0" in finding["message"] for finding in findings)

    world.run("install", "git-context", "-p", "devin", "--scope", "local")
    assert world.entries("claude", scope="local")[0]["matcher"] == "^(Bash|PowerShell)$"
    world.run("sync", "--check", "--scope", "local")
    assert "Monitor" in world.run("doctor", "--scope", "local")

    world.run("sync", "--scope", "local")
    call = {**shell_call("claude", "echo forbidden", world.project), "tool_name": "Monitor"}
    assert world.fire("claude", call, scope="local").reason == REFUSED
    assert "Monitor" not in world.run("doctor", "--scope", "local")


def test_events_keep_their_answer_all_through_the_move(world):
    moving = world.start("sync", "--scope", "local")
    reasons = []
    while moving.poll() is None:
        reasons.append(world.shell("xbot", "echo forbidden", scope="local").reason)
    moving.communicate()
    assert moving.returncode == 0 and set(reasons) == {REFUSED}
    assert not (world.store / "local/runtime").exists()


@pytest.mark.parametrize(("was_cut_off", "modules_left"), [(False, 1), (True, 2)])
def test_an_event_whose_python_is_slow_to_start_survives_the_move(
    world, impatient, was_cut_off, modules_left
):
    if was_cut_off:
        shutil.copytree(world.store / "runtime", world.store / "pending/runtime")
    waiting = 'touch "$HOME/started"\nuntil [ -e "$HOME/go" ]; do sleep 0.02; done\n'
    script = f'#!/bin/sh\n{waiting}exec "{os.path.realpath(sys.executable)}" "$@"\n'
    slow = world.write(world.root / "slow/python3", script, mode=0o755)
    with ThreadPoolExecutor() as pool:
        env = {"PATH": f"{slow.parent}:/usr/bin:/bin"}
        event = pool.submit(world.shell, "bob", "echo forbidden", env=env)
        assert eventually((world.home / "started").exists)
        try:
            world.run("sync")
            assert len(own_modules(world)) == modules_left
            world.run("sync", "--check")
        finally:
            (world.home / "go").touch()
    assert event.result().reason == REFUSED
    world.run("sync")
    assert own_modules(world) == [] and not (world.store / "pending").exists()


def test_a_stop_hook_that_runs_across_the_move_still_sends_the_agent_back(world, impatient):
    command = 'touch "$HOME/started"; until [ -e "$HOME/go" ]; do sleep 0.02; done; false'
    with ThreadPoolExecutor() as pool:
        stop = payload("claude", "Stop", world.project)
        env = {"HUBBOUND_TEST_COMMAND": command}
        event = pool.submit(world.fire, "claude", stop, "agent_stop", env=env)
        assert eventually((world.home / "started").exists)
        try:
            world.run("sync")
        finally:
            (world.home / "go").touch()
    assert event.result().json["decision"] == "block"


@pytest.mark.parametrize("version", ["0.0.9", "0.1.0"])
@pytest.mark.system
def test_a_record_cannot_vouch_for_an_altered_launcher(world, impatient, version):
    world.write(world.store / "run", "exit 0\n")
    record = json.loads((world.store / "store.json").read_text())
    record["files"]["run"] = hashlib.sha256(b"exit 0\n").hexdigest()
    world.write(world.store / "store.json", json.dumps({**record, "runtime": version}))
    assert ".hubbound/run" in world.run("sync", "--check", status=1)
    assert "was not run" in world.run("doctor", status=1)
    world.run("sync", "--force")
    assert world.shell("bob", "echo forbidden").reason == REFUSED


def test_a_module_added_to_the_older_runtime_is_drift_and_is_not_run(world):
    marker = world.root / "ran"
    world.write(world.store / "runtime/main/__init__.py", f"open({str(marker)!r}, 'w')")
    assert "runtime/main/__init__.py: was added" in world.run("doctor", status=1)
    assert not marker.exists()


def test_an_older_store_that_was_reformatted_moves_over_and_keeps_what_differs(world, impatient):
    for path in [*world.store.glob("*.json"), *world.store.glob("providers/*")]:
        path.write_text(json.dumps(json.loads(path.read_text()), indent=3))
    world.run("sync", "--check")
    edited = world.store / "runtime/log.py"
    edited.write_text(edited.read_text() + "# mine\n")
    world.run("install", "git-context", "-p", "bob")
    assert own_modules(world) == ["runtime/log.py"] and edited.read_text().endswith("# mine\n")

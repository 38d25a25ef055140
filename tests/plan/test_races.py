import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from hubbound import api
from hubbound.files import lock, transaction
from tests.sizes import sizes
from tests.world import eventually


@pytest.mark.parametrize("count", sizes(4, 16))
def test_many_installs_at_once_all_land(world, count):
    before = world.snapshot()
    folders = [
        world.answering(f"hook{n:02}", {"decision": "block", "reason": str(n)})
        for n in range(count)
    ]
    processes = [world.start("install", folder, "-p", "bob", "-p", "xbot") for folder in folders]
    errors = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0] * count, errors
    assert world.shell("xbot", "ls").reason.split() == [str(n) for n in range(count)]
    world.run("uninstall", "--all")
    assert world.snapshot() == before


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_a_lock_wait_says_what_it_waits_for_whatever_the_home(world, flags):
    other = world.root / "other home"
    other.mkdir()
    env = {name: str(other) for name in ("HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "TMPDIR")}
    with lock.locked(world.project, print):
        process = world.start("install", "git-context", "-p", "bob", *flags, env=env)
        assert f"holds the lock on {world.project}" in process.stderr.readline()
        assert not world.store.exists()
    process.communicate()
    assert process.returncode == 0
    assert not (world.project / lock.LOCK_FILE).exists()


def test_a_command_that_only_looks_makes_no_lock_file(world):
    world.install("git-context", "bob")
    os.utime(world.project, (0, 0))
    world.run("install", "protect-paths", "--dry-run")
    world.run("uninstall", "--all", "--dry-run")
    world.run("sync", "--dry-run")
    world.run("sync", "--check")
    world.run("doctor")
    assert world.project.stat().st_mtime == 0


def test_the_lock_file_of_a_killed_command_holds_nobody_up(world):
    before = world.snapshot()
    (world.project / lock.LOCK_FILE).touch()
    assert "waiting" not in world.run("install", "git-context", "-p", "bob")
    world.run("uninstall", "--all")
    assert world.snapshot() == before


@pytest.mark.parametrize("make", [os.mkdir, lambda path: os.symlink("elsewhere", path)])
def test_what_lies_in_the_place_of_the_lock_file_is_named(world, make):
    make(world.project / lock.LOCK_FILE)
    output = world.fails("install", "git-context", "-p", "bob")
    assert lock.LOCK_FILE in output and "move what is in its way" in output


def test_a_file_of_the_users_with_the_locks_name_is_kept(world):
    world.write(lock.LOCK_FILE, "precious")
    assert "is not empty" in world.fails("install", "git-context", "-p", "bob")


def test_with_a_read_only_home_the_lock_lies_beside_the_store(world, monkeypatch):
    data = world.root / "data"
    data.mkdir()
    access = os.access
    monkeypatch.setattr(os, "access", lambda path, mode: path != world.home and access(path, mode))
    world.write(data / lock.LOCK_FILE, "in the way")
    words = ("install", "git-context", "-p", "bob", "--scope", "user")
    assert "is not empty" in world.fails(*words, env={"XDG_DATA_HOME": str(data)})


def let_claude_save(world, monkeypatch, times):
    """Rewrite its config just before each of the first few writes. Returns the texts so far."""
    config = world.write(world.config("claude"), "{}")
    apply = transaction.apply
    saved = []

    def agent_saves_first(batches):
        if len(saved) < times:
            saved.append(json.dumps({"theme": len(saved)}))
            config.write_text(saved[-1])
        apply(batches)

    monkeypatch.setattr(transaction, "apply", agent_saves_first)
    return saved


def test_an_agent_that_saves_during_an_install_loses_nothing(world, monkeypatch):
    saved = let_claude_save(world, monkeypatch, times=1)
    machine = api.Machine.scratch(world.home, world.project)
    api.install(world.artifact(), providers=["bob", "claude"], machine=machine)
    assert world.shell("claude", "forbidden").reason
    api.uninstall("guard", machine=machine)
    assert world.config("claude").read_text() == saved[-1]
    assert os.listdir(world.project) == [".claude"]


def test_an_install_gives_way_to_an_agent_that_keeps_saving(world, monkeypatch):
    saved = let_claude_save(world, monkeypatch, times=99)
    machine = api.Machine.scratch(world.home, world.project)
    with pytest.raises(api.HubBoundError, match="keeps changing"):
        api.install(world.artifact(), providers=["bob", "claude"], machine=machine)
    assert world.config("claude").read_text() == saved[-1]
    assert os.listdir(world.project) == [".claude"]


def test_a_hook_whose_files_are_upgraded_under_it_is_answered_by_the_new_version(world):
    waiting = 'touch "$HOME/started"\nuntil [ -e "$HOME/go" ]; do sleep 0.02; done\n'
    script = f'#!/bin/sh\n{waiting}. "$HUBBOUND_HOOK_DIR/old.sh"\n'
    old = world.artifact(script=script, files={"old.sh": ""}, on_error="block", timeout=60)
    world.install(old, "xbot")
    with ThreadPoolExecutor() as pool:
        event = pool.submit(world.shell, "xbot", "forbidden")
        assert eventually((world.home / "started").exists)
        world.install(world.artifact(version="2.0.0"))
        (world.home / "go").touch()
    assert event.result().reason == "that is forbidden"


def test_a_folder_that_another_command_removes_meanwhile_is_empty(world, monkeypatch):
    world.install(world.artifact("first"), "bob")
    pending = world.store / "pending"
    pending.mkdir()
    listdir = os.listdir

    def after_the_other_command(path):
        if path == pending and pending.exists():
            pending.rmdir()
        return listdir(path)

    monkeypatch.setattr(os, "listdir", after_the_other_command)
    machine = api.Machine.scratch(world.home, world.project)
    assert api.install(world.artifact("second"), providers=["bob"], machine=machine).ok
    world.run("sync", "--check")

"""Seeded stories of branches, merges, worktrees and changes of mind. No hook is ever lost."""

import json
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.branches import files_with_markers, worktree
from tests.sizes import sizes
from tests.teams import team_file
from tests.world import World, payload, shell_call

TRIGGERS = {
    "one": "pre_action",
    "two": "pre_action",
    "three": "session_start",
    "four": "agent_stop",
}
PAYLOADS = {"session_start": "SessionStart", "agent_stop": "Stop"}
AGENTS = ["claude", "codex", "devin"]
_changes = st.lists(
    st.tuples(
        st.sampled_from(["install", "install", "install", "uninstall", "vendor"]),
        st.sampled_from(list(TRIGGERS)),
        st.sampled_from(AGENTS),
    ),
    min_size=1,
    max_size=3,
)


def receipts(world):
    files = world.store.glob("hooks/*/hubbound-receipt.json")
    return {path.parent.name: json.loads(path.read_text())["providers"] for path in files}


def change(world, steps):
    for action, name, agent in steps:
        if action == "install":
            world.run("install", f"./sources/{name}", "-p", agent)
        elif action == "uninstall" and name in receipts(world):
            world.run("uninstall", name)
        elif action == "vendor":
            is_off = team_file(world).exists() and "vendor" in team_file(world).read_text()
            world.run("sync", "--vendor" if is_off else "--no-vendor")
    world.git("add", "-A")
    world.git("commit", "--allow-empty", "-m", "change")


def event(world, agent, trigger):
    """The names of the hooks that ran, and all that the user was told."""
    if not world.entries(agent, trigger):
        return set(), ""
    call = shell_call(agent, "ls", world.project)
    if trigger in PAYLOADS:
        call = payload(agent, PAYLOADS[trigger], world.project)
    reply = world.fire(agent, call, trigger)
    ran = world.recorded()
    assert len(ran) == len(set(ran))
    return set(ran), reply.stdout + reply.stderr


def assert_each_runs(world, or_says_why=False):
    held = receipts(world)
    for agent in AGENTS:
        for trigger in dict.fromkeys(TRIGGERS.values()):
            wanted = {name for name in held if agent in held[name] and TRIGGERS[name] == trigger}
            ran, told = event(world, agent, trigger)
            assert ran <= wanted
            if ran != wanted:
                assert or_says_why
                assert "hubbound sync" in told or not world.json("sync", "--check", status=1)["ok"]


def is_for_the_user(world, ours, theirs):
    """Whether both branches changed one artifact, and its table in the team file is in conflict."""
    names = [{name for action, name, _ in steps if action != "vendor"} for steps in (ours, theirs)]
    has_flipped = any(action == "vendor" for action, _, _ in ours + theirs)
    is_shared = names[0] & names[1] or has_flipped  # a new team file lists every artifact
    return is_shared and "config.toml, line" in world.call("sync", "--dry-run")[2]


def play(world, base, ours, theirs):
    for name, trigger in TRIGGERS.items():
        script = f'#!/bin/sh\necho \'"{name}"\' >> "$HOME/events.jsonl"\n'
        world.write("sources/.keep", "")
        source = world.artifact(name, script, triggers=(trigger,))
        source.rename(world.project / "sources" / name)
    mine = world.write(world.config("claude"), '{\n  "model": "mine"\n}\n')
    world.git("init")
    change(world, base)
    for checkout, steps in ((["-b", "other"], theirs), (["main"], ours)):
        world.git("checkout", *checkout)
        world.run("sync")
        change(world, steps)
    world.git("merge", "other", check=False)
    marked = [path.rpartition("/")[2] for path in files_with_markers(world)]
    assert not {"run", "run-failed", "dispatcher", "hook.sh"} & set(marked)
    if not world.git("diff", "--name-only", "--diff-filter=U"):
        assert_each_runs(world, or_says_why=True)
    elif is_for_the_user(world, ours, theirs):
        return
    # A branch that starts to commit code brings back files of what the other has uninstalled.
    has_flipped = any(action == "vendor" for action, _, _ in ours + theirs)
    world.run("sync", "--yes", *(["--force"] if has_flipped else []))
    assert not files_with_markers(world) and '"model": "mine"' in mine.read_text()
    assert_each_runs(world)
    change(world, [])
    world.run("sync", "--check")
    assert_each_runs(worktree(world))


@pytest.mark.parametrize("examples", sizes(4, 60))
def test_after_any_merge_sync_makes_each_hook_run_once_here_and_in_a_worktree(examples):
    @settings(max_examples=examples)
    @given(_changes, _changes, _changes)
    def holds(base, ours, theirs):
        with tempfile.TemporaryDirectory() as root:
            play(World(root), base, ours, theirs)

    holds()

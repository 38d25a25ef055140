"""Two branches change the hooks, and after the merge every hook runs or the user is told."""

import json
import shutil
from functools import partial

import pytest

from tests.branches import files_with_markers, guards, merge, named_guard
from tests.migrate.stored import released_world
from tests.next_release import NextRelease
from tests.sizes import only_in_system
from tests.teams import team_file
from tests.world import PROVIDERS, RECORDER, payload

EXECUTED = ("run", "run.cmd", "run-failed", "run-failed.cmd", "dispatcher", "hook.sh", "lib.sh")


def installing(world, name, *words, **keys):
    return lambda: world.run("install", named_guard(world, name, **keys), *words)


def assert_in_sync(world):
    world.commit()
    assert not files_with_markers(world)
    world.run("sync", "--check")


@pytest.mark.parametrize("vendor", ["--vendor", "--no-vendor"])
def test_hooks_that_two_branches_add_merge_cleanly_and_run_at_once(world, vendor):
    installing(world, "base", "-pall", vendor)()
    conflicts = merge(
        world, installing(world, "alpha", "-pall"), installing(world, "beta", "-pall")
    )
    assert conflicts == ([] if vendor == "--vendor" else [".hubbound/config.toml"])
    if conflicts:
        assert "beta lacks the files" in world.shell("bob", "ls").reason
        world.run("sync")
    for provider in PROVIDERS:
        assert all(guards(world, provider, name) for name in ("base", "alpha", "beta"))
    if not conflicts:
        world.run("sync", "--check")
        world.run("disable", "base")
        world.run("disable", "alpha")
        assert "python3" in world.shell("bob", "ls", env=world.without_python()).reason


def test_they_do_on_a_host_that_reads_no_attributes(world):
    world.install("audit-log", "claude")
    world.install(world.artifact(), "claude")
    merge(
        world,
        partial(world.install, "protect-paths", "claude"),
        partial(world.install, "block-dangerous-commands", "claude"),
    )
    world.run("sync", "--check")
    world.git("clone", "--bare", ".", world.root / "host")
    tree = world.git("merge-tree", "--write-tree", "main^1", "main^2", cwd=world.root / "host")
    assert tree == world.git("rev-parse", "main^{tree}")


def test_other_tools_and_longer_timeouts_are_no_cause_for_a_conflict(world):
    def watch(kind, timeout):
        hook = {"triggers": ("post_action",), "tools": [kind], "timeout": timeout}
        world.install(world.artifact(kind, RECORDER, **hook), "claude", "bob")

    watch("fetch", 10)
    assert not merge(world, partial(watch, "shell", 100), partial(watch, "write", 200))
    for tool in ("Bash", "Write"):
        call = {**payload("claude", "PostToolUse-Bash", world.project), "tool_name": tool}
        world.fire("claude", call, "post_action")
        assert len(world.recorded()) == 1
    world.run("sync", "--check")


@pytest.mark.parametrize("style", ["merge", *only_in_system("diff3", "zdiff3")])
@pytest.mark.parametrize("base", [None, "tests-before-stop"])
@pytest.mark.system
def test_sync_resolves_a_conflict_between_hubbounds_own_entries(world, base, style):
    world.git("init")
    world.write(world.config("bob"), '{\r\n\t"theme": "dark"\r\n}\r\n')
    world.write(".vibe/hooks.toml", "# mine\n")
    original = world.snapshot()
    if base:
        world.install(base, "all")
    conflicts = merge(
        world,
        partial(world.install, "git-context", "all"),
        installing(world, "alpha", "-pall"),
        *("-c", f"merge.conflictStyle={style}"),
    )
    assert {".claude/settings.json", ".devin/hooks.v1.json"} <= set(conflicts)
    assert "hubbound sync" in world.fails("uninstall", "alpha")
    before = world.snapshot()
    assert "-<<<<<<<" in world.run("sync", "--dry-run") and world.snapshot() == before
    output = world.run("sync")
    assert "is in a merge conflict" in output and "`git add`" in output
    assert_in_sync(world)
    assert all(guards(world, provider, "alpha") for provider in PROVIDERS)
    start = payload("bob", "SessionStart", world.project)
    assert "Git branch" in world.fire("bob", start, "session_start").stdout
    world.run("uninstall", "--all")
    assert world.snapshot() == original


def add_own_hook(document):
    document["hooks"]["Stop"] = [{"hooks": [{"type": "command", "command": "mine"}]}]


def switch_ours_off(document):
    document["hooks"]["PreToolUse"][0]["hooks"][0]["disabled"] = True


@pytest.mark.parametrize("edit", [add_own_hook, switch_ours_off])
def test_sync_leaves_a_conflict_that_holds_a_line_of_the_users(world, edit):
    def theirs():
        installing(world, "alpha", "-pbob")()
        document = json.loads(world.config("bob").read_text())
        edit(document)
        world.write(world.config("bob"), json.dumps(document, indent=2) + "\n")

    world.install(world.artifact("base", RECORDER, triggers=("post_action",)), "bob")
    assert ".bob/settings.json" in merge(
        world, partial(world.install, "git-context", "bob"), theirs
    )
    assert "merge conflict" in world.fails("sync")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("has_file", [True, False])
def test_sync_keeps_the_tables_of_both_branches_with_their_comments(world, has_file, newline):
    def add(name):
        installing(world, name, "-pbob", "--mode", "ask")()
        text = (
            team_file(world).read_text().replace(f"[hooks.{name}]", f"# why {name}\n[hooks.{name}]")
        )
        world.write(team_file(world), text.replace("\n", newline))

    installing(world, "base", "-pbob", *(["--mode", "ask"] if has_file else []))()
    assert merge(world, partial(add, "alpha"), partial(add, "beta")).count(".hubbound/config.toml")
    assert "merge conflict" in world.run("sync", "--check", status=1)
    assert "two branches' tables" in world.run("sync")
    assert_in_sync(world)
    text = team_file(world).read_bytes().decode()
    for name in ("alpha", "beta"):
        assert f"# why {name}{newline}[hooks.{name}]{newline}source" in text
    assert [row["mode"] for row in world.json("list") if row["name"] != "base"] == ["ask", "ask"]


def test_a_table_that_one_branch_removed_stays_away(world):
    world.run(
        "install", named_guard(world, "base"), named_guard(world, "old"), "-pbob", "--mode", "ask"
    )
    assert merge(world, partial(world.run, "uninstall", "old"), installing(world, "new", "-pbob"))
    world.run("sync")
    assert [row["name"] for row in world.json("list")] == ["base", "new"]
    assert "old" not in team_file(world).read_text().replace(str(world.root), "")


def test_a_table_that_both_branches_changed_is_the_users_to_resolve(world):
    installing(world, "base", "-pbob", "--no-windows")()
    modes = [partial(world.run, "config", "base", "--mode", mode) for mode in ("ask", "observe")]
    assert ".hubbound/config.toml" in merge(world, *modes)
    assert "config.toml, line" in world.fails("sync")


def test_two_versions_of_one_hook_leave_no_markers_in_its_code(world):
    def upgrade(version):
        world.install(
            world.artifact(script=f"#!/bin/sh\necho {version} >&2\nexit 2\n", version=version)
        )

    world.install(world.artifact(), "bob")
    assert merge(world, partial(upgrade, "1.1.0"), partial(upgrade, "1.2.0"))
    assert files_with_markers(world) == [".hubbound/hooks/guard/hubbound-receipt.json"]
    assert world.shell("bob", "ls").reason == "1.1.0"


def test_git_stops_the_merge_of_an_install_with_the_last_uninstall(world):
    installing(world, "base", "-pbob")()
    assert merge(world, partial(world.run, "uninstall", "--all"), installing(world, "new", "-pbob"))
    world.run("sync")
    assert guards(world, "bob", "new") and world.shell("bob", "base!").passes
    assert_in_sync(world)


@pytest.mark.parametrize("leaving", [["git-context"], ["--all", "-pbob"]], ids=["event", "agent"])
def test_a_hook_whose_entry_the_other_branch_removed_is_named_at_the_next_event(world, leaving):
    world.run("install", world.artifact(), "git-context", "-pbob", "-pclaude")
    new = world.artifact("new", RECORDER, triggers=("session_start",))
    removal = partial(world.run, "uninstall", *leaving)
    assert not merge(world, removal, partial(world.install, new, "bob", "claude"))
    assert "new has no entry for" in world.shell("claude", "ls").notice
    assert world.shell("claude", "forbidden").reason == "that is forbidden"
    world.run("sync", "--check", status=1)
    world.run("sync")
    assert world.shell("claude", "ls").passes and world.entries("bob", "session_start")


def executed_files_with_markers(world):
    return [path for path in files_with_markers(world) if path.rpartition("/")[2] in EXECUTED]


@pytest.mark.parametrize("is_ours_newer", [True, False])
def test_stores_that_two_releases_made_merge_without_markers_in_what_runs(world, is_ours_newer):
    released = released_world(world.root / "released", "0.2.0", project="team").project

    def as_released():
        for name in (".hubbound", ".bob", ".devin", "hooks"):
            shutil.copytree(released / name, world.project / name, dirs_exist_ok=True)

    world.write("file", "")
    changes = [installing(world, "alpha", "-pbob"), as_released]
    assert ".hubbound/run" in merge(world, *(changes if is_ours_newer else changes[::-1]))
    assert not executed_files_with_markers(world)
    world.run("sync")
    assert guards(world, "bob", "alpha") and world.shell("bob", "forbidden").reason
    assert_in_sync(world)


def test_a_hook_that_an_earlier_release_added_on_a_branch_runs_without_a_sync(tmp_path):
    world = released_world(tmp_path, "0.2.0", project="team")
    world.commit()
    shutil.move(world.store / "hooks/warden", tmp_path / "warden")
    routes = (world.store / "routes.json").read_text()
    lines = [line for line in routes.splitlines() if not line.startswith('"warden"')]
    world.write(world.store / "routes.json", "\n".join(lines).replace(",\n}}", "\n}}"))
    team_file(world).unlink()

    def as_released():
        shutil.move(tmp_path / "warden", world.store / "hooks/warden")
        world.write(world.store / "routes.json", routes)

    merge(world, installing(world, "alpha", "-pbob"), as_released)
    assert guards(world, "bob", "alpha") and not executed_files_with_markers(world)
    assert "warden" in world.fire("bob", {"hubbound_probe": True}).json["hooks"]
    world.run("sync")
    assert_in_sync(world)


@pytest.mark.parametrize("side", ["ours", "theirs"])
@pytest.mark.system
def test_a_merge_with_a_later_release_runs_both_hooks(world, tmp_path, side):
    later = NextRelease(tmp_path / "later")
    installing(world, "base", "-pbob")()
    changes = [
        lambda: later.run(world, "install", named_guard(world, "alpha"), "-pbob"),
        installing(world, "beta", "-pbob"),
    ]
    assert not merge(world, *(changes if side == "ours" else changes[::-1]))
    assert all(guards(world, "bob", name) for name in ("base", "alpha", "beta"))


@pytest.mark.parametrize("is_the_users", [False, True])
def test_sync_mends_an_event_that_git_took_from_both_branches(world, is_the_users):
    def put_first():
        if not is_the_users:
            installing(world, "alpha", "-pbob")()
        document = json.loads(world.config("bob").read_text())
        mine = [{"hooks": [{"type": "command", "command": "mine"}]}]
        document["hooks"] = {
            "PreToolUse": document["hooks"].pop("PreToolUse", mine),
            **document["hooks"],
        }
        world.write(world.config("bob"), json.dumps(document, indent=2) + "\n")

    world.install(world.artifact("base", RECORDER, triggers=("session_start", "agent_stop")), "bob")
    assert not merge(world, put_first, installing(world, "beta", "-pbob"))
    assert '"PreToolUse" is repeated' in world.run("sync", "--check", status=1)
    world.run("sync")
    assert guards(world, "bob", "beta")
    assert ('"mine"' in world.config("bob").read_text()) == is_the_users
    assert_in_sync(world)


def test_sync_asks_before_it_drops_an_agent_that_a_new_team_file_never_knew(world):
    installing(world, "base", "-pclaude")()
    makes_the_file = installing(world, "alpha", "-pclaude,devin", "--mode", "enforce")
    merge(world, installing(world, "base", "-pdevin"), makes_the_file)
    assert "would take base out of devin" in world.fails("sync")
    assert guards(world, "devin", "base")
    world.run("sync", "--yes")
    assert not guards(world, "devin", "base") and guards(world, "devin", "alpha")


@pytest.mark.parametrize("is_committed, bob", [(False, "bob"), (True, "bob"), (True, "Bob")])
def test_it_does_not_ask_when_somebody_took_the_agent_out_of_the_file(world, is_committed, bob):
    installing(world, "base", "-pbob,claude", "--mode", "enforce")()
    text = team_file(world).read_text()
    world.write(team_file(world), text.replace('"bob"', f'"{bob}"'))
    world.commit()
    world.write(team_file(world), text.replace('"bob", ', ""))
    if is_committed:
        world.commit()
    assert "is now in claude" in world.run("sync")

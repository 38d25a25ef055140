"""The commands keep config.toml in step, and `sync` applies it."""

import shutil
import tomllib

import pytest

from tests.teams import details, guard, receipt_of, team_file, teammate

BY_HAND = """\
# Our hooks.
[hooks.guard]  # since the outage
source = "../artifacts/guard"
providers = ["bob"]
options = { deny = ["deploy"] }
"""


def listed(world):
    return tomllib.loads(team_file(world).read_text()).get("hooks", {})


@pytest.fixture
def synced(world):
    guard(world)
    world.write(team_file(world), BY_HAND)
    world.run("sync", "--yes")
    return world


def edit(world, old, new):
    text = team_file(world).read_text()
    assert old in text
    team_file(world).write_text(text.replace(old, new))


def test_a_copied_file_installs_the_bundle_after_a_yes(world):
    world.run("install", "git-context", "-p", "devin")
    world.run("install", guard(world), "-p", "bob", "--set", "deny=deploy", "--mode", "ask")
    assert list(listed(world)) == ["git-context", "guard"]
    other = teammate(world, clone=False)
    other.write(team_file(other), team_file(world).read_bytes())
    assert "guard is not installed" in details(other.json("sync", "--check", status=1))
    assert "is not installed" in other.run("doctor", status=1)
    refusal = other.fails("sync")
    assert "runs hook.sh on pre_action" in refusal and "--yes" in refusal
    before = other.snapshot()
    assert "+#!/bin/sh" in other.run("sync", "--dry-run")
    assert other.snapshot() == before

    other.run("sync", "--yes")
    assert "no deploy" in other.shell("bob", "deploy").reason
    assert other.json("list") == world.json("list")
    assert team_file(other).read_bytes() == team_file(world).read_bytes()
    other.run("sync", "--check")
    assert other.json("sync")["changed"] is False


def test_sync_applies_each_edit_and_check_sees_it_first(synced):
    synced.install(synced.artifact("unlisted"), "bob")
    team_file(synced).write_text(BY_HAND)
    edit(synced, '["deploy"] }', '["release"] }\nmode = "ask"')
    edit(synced, '["bob"]', '["devin", "claude"]')
    found = details(synced.json("sync", "--check", status=1))
    assert "is in bob, but is listed for claude, devin (line 4)" in found
    assert "enforce mode, not in ask mode (line 6)" in found
    assert 'deny = ["deploy"], not ["release"] (line 5)' in found
    assert "differs" in synced.run("config", "guard")
    written = team_file(synced).read_bytes()

    assert "guard is now in ask mode" in synced.run("sync")
    assert synced.shell("claude", "release").specific["permissionDecision"] == "ask"
    assert synced.shell("bob", "release").passes
    assert synced.shell("bob", "forbidden").reason == "that is forbidden"
    assert team_file(synced).read_bytes() == written
    synced.run("sync", "--check")


def test_sync_moves_into_the_constraint_and_upgrade_stays_in_it(world):
    for version in ("1.0.0", "1.1.0", "2.0.0"):
        world.run("publish", guard(world, version=version), "-r", world.root / "hooks")
    world.run("registry", "add", "team", "../hooks", "--scope", "project")
    assert 'location = "../hooks"' in team_file(world).read_text()
    world.run("install", "guard", "-r", "team", "-p", "bob")
    edit(world, "providers", 'version = "1.0.0"\nproviders')
    assert "is 2.0.0, not ==1.0.0" in details(world.json("sync", "--check", status=1))
    world.run("sync")
    edit(world, '"1.0.0"', '">=1, <2"')
    world.run("upgrade")
    assert receipt_of(world)["version"] == "1.1.0"
    world.run("install", "guard", "--set", "deny=x")
    assert (receipt_of(world)["version"], listed(world)["guard"]["version"]) == ("1.1.0", ">=1, <2")


def test_a_deleted_store_comes_back_from_the_file(synced):
    shutil.rmtree(synced.store / "hooks")
    synced.run("sync", "--check", status=1)
    synced.run("sync", "--yes")
    assert synced.shell("bob", "deploy").reason == "no deploy"
    synced.run("sync", "--check")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("providers =", "provider =", "line 4, hooks.guard.provider: unknown key"),
        ('["bob"]', '"bob"', "line 4, hooks.guard.providers"),
        ('["bob"]', '["bbo"]', "line 4: there is no provider called bbo"),
        ("deny =", "dney =", "line 5, hooks.guard.options.dney: there is no such option"),
        ('["deploy"]', '"deploy"', "line 5, hooks.guard.options.deny: it must be a list"),
        ('["deploy"]', f'["ghp_{"a1" * 18}"]', "line 5, hooks.guard.options.deny: this looks like"),
        ("providers", 'mode = "watch"\nproviders', "line 4, hooks.guard.mode"),
        ("providers", 'version = "^1"\nproviders', "line 4, hooks.guard.version"),
        ("providers", 'registry = "team"\nproviders', "line 3, hooks.guard.source"),
        ("[hooks.guard]", "[hook.guard]", "line 2, hook: unknown key"),
        ('["bob"]', "[bob]", "line 4"),
        ('["deploy"] }', '["deploy"', "line 5"),
        ("# Our hooks.", "format = 2", "line 1: format 2 is from a newer HubBound"),
        (
            "providers",
            "<<<<<<< ours\na = 1\n=======\n>>>>>>> x\nproviders",
            "line 4: this is an un",
        ),
    ],
)
def test_a_slip_gets_its_line_and_the_guards_keep_running(synced, old, new, said):
    edit(synced, old, new)
    for command in ("sync", "sync --check", "install ../artifacts/guard"):
        assert said in synced.fails(*command.split())
    assert said in synced.run("doctor", status=1)
    assert "guard" in synced.run("list")
    assert synced.shell("bob", "deploy").reason == "no deploy"


def test_a_conflict_over_an_option_is_settled_in_the_team_file_alone(synced):
    synced.commit()
    synced.git("checkout", "-b", "theirs")
    synced.run("config", "guard", "deny=theirs")
    synced.commit()
    synced.git("checkout", "main")
    synced.run("config", "guard", "deny=ours")
    synced.commit()
    synced.git("merge", "theirs", check=False)
    assert "merge conflict" in synced.fails("sync")
    assert synced.shell("bob", "ours").reason == "no ours"
    team_file(synced).write_text(BY_HAND.replace('"deploy"', '"ours", "theirs"'))
    synced.run("sync")
    assert synced.shell("bob", "theirs").reason == "no theirs"
    synced.run("sync", "--check")


def test_a_mode_set_on_one_branch_does_not_land_in_the_other_branchs_new_table(world):
    world.run("install", world.artifact("trial"), "-p", "bob", "--mode", "enforce")
    world.commit()
    world.git("checkout", "-b", "theirs")
    world.run("config", "trial", "--mode", "observe")
    world.commit()
    world.git("checkout", "main")
    world.install(guard(world), "bob")
    world.commit()
    world.git("merge", "theirs", check=False)
    world.run("sync")
    assert {row["name"]: row["mode"] for row in world.json("list")} == {
        "guard": "enforce",
        "trial": "observe",
    }


def test_commands_keep_an_edit_that_is_not_synced_yet(synced):
    edit(synced, '["deploy"]', '["release"]')
    synced.run("config", "guard", "deny+=more")
    edit(synced, '"more"]', '"more", "most"]')
    synced.run("install", "../artifacts/guard", "-p", "devin")
    assert listed(synced)["guard"]["providers"] == ["bob", "devin"]
    assert synced.shell("devin", "most").reason == "no most"
    synced.run("uninstall", "guard", "-p", "bob")
    assert listed(synced)["guard"]["providers"] == ["devin"]
    synced.run("sync", "--check")


def test_comments_outlast_their_table_and_keep_the_file(synced):
    synced.run("uninstall", "guard")
    assert team_file(synced).read_text() == "# Our hooks.\n# since the outage\n"
    assert [path.name for path in synced.store.iterdir()] == ["config.toml"]


def test_an_artifact_that_is_only_listed_can_be_uninstalled(world):
    before = world.snapshot()
    world.write(team_file(world), "[hooks.gone]\n")
    assert "line 1: gone was not found" in world.fails("sync", "--yes")
    world.run("uninstall", "gone")
    assert world.snapshot() == before


@pytest.mark.parametrize("scope", ["project", "local", "user"])
def test_each_scope_has_a_file_that_leaves_with_the_last_thing_in_it(world, scope):
    world.git("init")
    folder = guard(world)
    before = world.snapshot()
    files = {
        "project": team_file(world),
        "local": world.store / "local/config.toml",
        "user": world.home / ".config/hubbound/config.toml",
    }
    world.run("install", folder, "-p", "devin", "-s", scope, "--set", "deny=deploy")
    assert [name for name, path in files.items() if path.exists()] == [scope]
    files[scope].write_text(files[scope].read_text().replace("deploy", "release"))
    world.run("sync", "-s", scope)
    assert world.shell("devin", "release", scope=scope).reason == "no release"
    assert world.json("config", "guard")["scope"] == scope
    world.run("uninstall", "guard", "-s", scope)
    assert world.snapshot() == before


def test_the_local_file_stays_out_of_git_for_as_long_as_it_is_there(world):
    world.git("init")
    before = world.snapshot()
    world.run("registry", "add", "mine", "../hooks", "--scope", "local")
    assert world.git("status", "--porcelain") == ""
    world.install(world.artifact(), "devin", scope="local")
    world.run("uninstall", "guard", "--scope", "local")
    assert world.git("status", "--porcelain") == ""
    world.run("registry", "remove", "mine")
    assert world.snapshot() == before


def test_a_read_only_settings_file_does_not_stop_a_plain_install(world):
    settings = world.write(world.home / ".config/hubbound/config.toml", "# managed\n", 0o444)
    world.install(guard(world), "bob", scope="user")
    assert "read-only" in world.fails("config", "guard", "deny=x")
    world.run("uninstall", "guard", "--scope", "user")
    assert settings.read_text() == "# managed\n"


def test_a_team_file_that_links_out_of_the_project_is_not_written(world):
    outside = world.write(world.home / "notes.toml", "# mine\n")
    world.store.mkdir()
    team_file(world).symlink_to(outside)
    assert "links out of the project" in world.fails("install", guard(world), "-p", "bob")


def test_every_kind_of_source_is_written_so_that_another_repository_can_use_it(world):
    repository = world.root / "shared"
    shutil.copytree(world.artifact("from-git"), repository / "from-git")
    world.commit(repository)
    world.run("pack", world.artifact("from-zip"), "-o", "../dist")
    world.run("publish", world.artifact("from-place"), "-r", "../hooks")
    world.write(team_file(world), "")
    sources = [f"git+{repository}#main:from-git", "../dist/from-zip-1.0.0.zip", "git-context"]
    world.run("install", *sources, "-p", "bob")
    world.run("install", "from-place", "-r", "../hooks", "-p", "bob")
    world.run("sync", "--check")
    assert str(world.root) not in team_file(world).read_text()
    other = teammate(world, clone=False)
    other.write(team_file(other), team_file(world).read_bytes())
    (other.project / "deep").mkdir()
    other.run("sync", "--yes", cwd=other.project / "deep")
    assert other.json("list") == world.json("list")


def test_all_providers_means_those_that_have_the_scope_even_for_strict(world):
    words = ["install", world.artifact(triggers=["session_start"], needs=[]), "--strict"]
    assert "no file for local" in world.run(*words, "-p", "bob", "-s", "local", status=1)
    world.run(*words, "-p", "all", "-s", "local")
    assert "claude" in world.json("list")[0]["providers"]

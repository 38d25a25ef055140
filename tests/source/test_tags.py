"""`outdated` and `upgrade` for an artifact that came from a git tag."""

import shutil

import pytest

from hubbound.source.tags import Family, parse_tag
from tests.importing.support import plugin
from tests.registry.servers import static_server
from tests.sizes import only_in_system
from tests.source.upstream import Upstream
from tests.teams import receipt_of, team_file, teammate

system = pytest.mark.system


def offered(world, **options):
    return [(row["wanted"], row["latest"]) for row in world.json("outdated", **options)]


def running(world):
    return world.shell("bob", "ls").reason


def ref_of(world, name="guard"):
    return receipt_of(world, name)["source"]["ref"]


def list_in_team_file(world, upstream, ref, more=""):
    source = f"{upstream.url}#{ref}:guard"
    text = f'# ours\n[hooks.guard]\nsource = "{source}" # why\n{more}providers = ["bob"]\n'
    world.write(team_file(world), text)


@pytest.mark.parametrize(
    ("installed", "others", "newer"),
    [
        ("v1.2.0", "v1.9.0 1.10.0 v1.1.9 latest V2.0.0+5", "V2.0.0+5 1.10.0 v1.9.0"),
        ("v1.2.0", "guard-v2.0.0 guard/2.0.0 v2.0.0-rc.1 v2.0.0b1 2026.01.15 20260115", ""),
        ("guard-v1.2.0", "guard-1.3.0 v2.0.0 guard-x-v2.0.0 guard-2-v2.0.0", "guard-1.3.0"),
        ("guard/1.2.0", "guard/v1.3.0 guard/x/2.0.0 other/2.0.0", "guard/v1.3.0"),
        ("@acme/guard@1.2.0", "@acme/guard@1.3.0 @acme/other@2.0.0", "@acme/guard@1.3.0"),
        ("s3-guard-2-v1.0", "s3-guard-2-v1.0.1 s3-guard-3-v1.0", "s3-guard-2-v1.0.1"),
        ("v2.0.0-rc.2", "v2.0.0-rc.10 v2.0.0 v2.0.0-beta.7 v1.9.0", "v2.0.0 v2.0.0-rc.10"),
        ("v9", "v10 v8", "v10"),
        ("at-2026-01-15", "at-2026-02-01 at-2025-12-31 at-2.0.0", "at-2026-02-01"),
    ],
)
def test_the_later_tags_are_those_of_the_installed_ones_family(installed, others, newer):
    commits = {name: f"commit of {name}" for name in [installed, *others.split()]}
    assert [tag.name for tag in Family(parse_tag(installed), commits).newer()] == newer.split()


@pytest.mark.parametrize("name", ["", "main", "stable", "abc1234", "v" + "1" * 5000])
def test_some_names_hold_no_version(name):
    assert parse_tag(name) is None


@pytest.mark.parametrize("flag", ["--vendor", *only_in_system("--no-vendor")])
def test_an_upgrade_takes_the_newest_tag_and_a_teammate_stays_there(world, upstream, flag):
    for version in ("1.0.0", "1.9.0", "1.10.0"):
        upstream.release(version)
    upstream.git("tag", "--force", "--annotate", "--message", "notes", "v1.10.0")
    commit = upstream.git("rev-parse", "HEAD")
    upstream.release("2.0.0", "v2.0.0-rc.1")
    list_in_team_file(world, upstream, "v1.0.0")
    world.run("sync", "--yes", flag)
    assert "the tag v1.10.0 follows v1.0.0" in world.run("outdated")
    before = world.snapshot()
    assert "v1.10.0:guard" in world.run("upgrade", "--dry-run")
    assert world.snapshot() == before

    assert "guard 1.10.0 (was 1.0.0)" in world.run("upgrade")
    assert receipt_of(world)["source"]["commit"] == commit
    assert '#v1.10.0:guard" # why' in team_file(world).read_text()
    assert offered(world) == []
    world.commit()
    mate = teammate(world)
    mate.run("sync", "--check")
    mate.run("sync")
    assert running(mate) == "1.10.0" and not mate.git("status", "--porcelain")


@system
@pytest.mark.parametrize("form", ["{}", "guard-v{}", "guard/{}", "@acme/guard@{}"])
@pytest.mark.parametrize("folder", ["hooks/guard", ""])
def test_the_team_file_can_name_a_tag_of_any_form(world, upstream, form, folder):
    for version in ("1.0.0", "1.1.0"):
        upstream.release(version, form.format(version), folder=folder or ".")
    upstream.release("9.0.0", "other-v9.0.0", folder=folder or ".")
    upstream.install(form.format("1.0.0"), folder)
    world.run("config", "guard", "--mode", "ask")
    world.run("upgrade")
    assert "in sync" in world.run("sync")
    mate = teammate(world, clone=False)
    mate.write(team_file(mate), team_file(world).read_text())
    mate.run("sync", "--yes")
    assert receipt_of(mate)["digest"] == receipt_of(world)["digest"]
    assert ref_of(mate) == ref_of(world) == form.format("1.1.0")


def test_a_constraint_is_about_the_artifacts_version_and_not_the_tags(world, upstream):
    for version, tag in (("1.0.0", "v5.0"), ("1.1.0", "v6.0"), ("2.0.0", "v7.0")):
        upstream.release(version, tag)
    list_in_team_file(world, upstream, "v5.0", 'version = "<2"\n')
    world.run("sync", "--yes")
    assert offered(world) == [("1.1.0", "2.0.0")]
    world.run("upgrade")
    assert (running(world), ref_of(world)) == ("1.1.0", "v6.0")
    assert 'version = "<2"' in team_file(world).read_text()
    assert world.json("upgrade") == []


def test_a_tag_in_which_the_artifact_is_the_same_lower_or_gone_is_no_upgrade(world, upstream):
    upstream.release("1.1.0")
    upstream.install("v1.1.0")
    before = world.snapshot()
    upstream.release("1.0.0", "other-v9.0.0", name="other")
    upstream.tag("v1.2.0")
    assert offered(world) == []
    upstream.release("1.0.0", "v1.3.0")
    assert offered(world) == []
    shutil.rmtree(upstream.path / "guard")
    upstream.tag("v2.0.0")
    assert offered(world) == [("1.1.0", "1.1.0")]
    assert "the tag v2.0.0 is passed over" in world.run("upgrade")
    assert world.snapshot() == before


@system
@pytest.mark.parametrize("manifest", ["{", '{"name": "other"}', None])
def test_the_last_tag_that_has_the_artifact_is_taken(world, upstream, manifest):
    upstream.release("1.0.0")
    upstream.install("v1.0.0")
    upstream.release("1.1.0")
    if manifest:
        world.write(upstream.path / "guard/hubbound.json", manifest)
    else:
        upstream.put("2.0.0", name="other", folder="guard")
    upstream.tag("v2.0.0")
    assert "the tag v2.0.0 is passed over" in world.run("upgrade")
    assert running(world) == "1.1.0"


@system
def test_a_branch_and_a_commit_ignore_tags(world, upstream):
    upstream.release("1.0.0")
    upstream.git("branch", "1.0")
    first = upstream.git("rev-parse", "HEAD")
    upstream.release("1.1.0")
    for ref in (first, first[:8], "1.0"):
        upstream.install(ref)
        assert offered(world) == []
    upstream.git("branch", "--force", "1.0")
    upstream.release("2.0.0")
    world.run("upgrade")
    assert (running(world), ref_of(world)) == ("1.1.0", "1.0")


@system
def test_a_floating_tag_is_followed_and_is_never_moved_to(world, upstream):
    upstream.release("1.0.0", "v1.0.0", "v1")
    upstream.install("v1")
    upstream.release("1.1.0", "v1.1.0", "v1")
    upstream.release("2.0.0", "v2.0.0", "v2")
    assert offered(world) == [("1.1.0", "2.0.0")]
    world.run("upgrade")
    assert (running(world), ref_of(world)) == ("1.1.0", "v1")
    upstream.install("refs/tags/v1.0.0")
    world.run("upgrade")
    assert ref_of(world) == "refs/tags/v2.0.0"


@system
@pytest.mark.parametrize("tag", ["v1.0.0", "v1.0.1"], ids=["moved", "newer"])
def test_other_code_under_the_same_version_needs_a_yes_at_any_tag(world, upstream, tag):
    upstream.release("1.0.0")
    upstream.install("v1.0.0")
    upstream.release("1.0.0", tag, says="swapped")
    assert "its source has changed" in world.run("outdated")
    assert "--yes" in world.run("upgrade", status=1) and running(world) == "1.0.0"
    world.run("upgrade", "--yes")
    assert (running(world), ref_of(world)) == ("swapped", tag)


@system
def test_a_person_is_asked_about_the_new_tags_code(world, upstream):
    upstream.release("1.0.0")
    upstream.release("1.1.0")
    list_in_team_file(world, upstream, "v1.0.0")
    world.run("sync", "--yes")
    before = world.snapshot()
    _, shown = world.at_a_terminal("upgrade", typed="n", status=1)
    assert "#v1.1.0:guard, not signed" in shown and world.snapshot() == before


@system
def test_a_deleted_tag_still_has_successors(world, upstream):
    upstream.release("1.0.0")
    upstream.install("v1.0.0")
    upstream.git("tag", "--delete", "v1.0.0")
    assert "no ref v1.0.0" in world.run("outdated", status=1)
    upstream.release("1.0.1")
    assert offered(world) == [("1.0.1", "1.0.1")]


@system
def test_a_plugin_moves_to_a_newer_tag(world, upstream):
    for version, word in (("1.0.0", "old"), ("1.1.0", "new")):
        folder = plugin(world, word, version=version)
        shutil.copytree(folder, upstream.path / "plugins/warden", dirs_exist_ok=True)
        upstream.tag(f"warden--v{version}")
    upstream.install("warden--v1.0.0", "plugins/warden")
    world.run("upgrade")
    assert running(world).startswith("new") and ref_of(world, "warden") == "warden--v1.1.0"


def test_a_repository_out_of_reach_is_named_and_the_others_are_upgraded(world, upstream):
    upstream.release("1.0.0")
    upstream.install("v1.0.0")
    assert offered(world) == []
    world.install(world.artifact("near"), "bob")
    world.artifact("near", version="1.1.0")
    upstream.path.rename(world.root / "away")
    assert "a newer tag would not be seen" in world.run("outdated")
    shutil.rmtree(world.home / ".cache")
    assert "up to date" not in world.run("outdated", status=1)
    output = world.run("upgrade", status=1)
    assert "guard was not upgraded" in output and "near 1.1.0 (was 1.0.0)" in output


@system
def test_an_edit_of_the_source_that_is_yet_to_be_synced_is_not_lost(world, upstream):
    upstream.release("1.0.0")
    upstream.release("1.1.0")
    upstream.install("v1.0.0")
    list_in_team_file(world, upstream, "main")
    assert "hubbound sync" in world.fails("upgrade", "guard")
    list_in_team_file(world, upstream, "v1.1.0")
    written = team_file(world).read_text()
    world.run("upgrade")
    assert running(world) == "1.1.0" and team_file(world).read_text() == written


@system
def test_the_users_own_settings_follow_the_tag(world, upstream):
    upstream.release("1.0.0")
    upstream.release("1.1.0")
    upstream.install("v1.0.0", scope="user")
    world.run("config", "guard", "--mode", "observe")
    world.run("upgrade")
    assert "in sync" in world.run("sync", "--scope", "user")
    assert [(row["version"], row["mode"]) for row in world.json("list")] == [("1.1.0", "observe")]


@system
def test_an_upgrade_has_the_bytes_of_an_install_whatever_it_read_before(world, upstream):
    upstream.put("1.0.0", name="other")
    world.write(upstream.path / "guard/notes.txt", "one\ntwo\n")
    files = ["hook.sh", "notes.txt"]
    upstream.release("1.0.0", files=files)
    upstream.release("1.1.0", files=files)
    world.write(upstream.path / ".gitattributes", "*.txt eol=crlf\n")
    upstream.release("2.0.0", files=files)
    list_in_team_file(world, upstream, "v1.0.0", 'version = "<2"\n')
    world.run("sync", "--yes")
    world.run("upgrade")
    assert receipt_of(world)["version"] == "1.1.0"
    assert (world.store / "hooks/guard/notes.txt").read_bytes() == b"one\ntwo\n"


@system
def test_tags_are_found_on_a_static_server_and_with_another_hash(world):
    upstream = Upstream(world, "--object-format=sha256")
    for version in ("1.0.0", "1.1.0"):
        upstream.release(version)
    upstream.install("v1.0.0")
    assert offered(world) == [("1.1.0", "1.1.0")]
    shutil.rmtree(upstream.path)
    upstream = Upstream(world)
    for version in ("1.0.0", "1.2.0"):
        upstream.release(version)
    upstream.git("update-server-info")
    with static_server(upstream.path) as server:
        world.install(f"{server.url}/.git#v1.0.0:guard", "bob")
        world.run("upgrade")
    assert running(world) == "1.2.0"


@system
def test_many_tags_and_artifacts_take_few_calls_of_git(world, upstream):
    upstream.put("1.0.0", name="other")
    for version in ("1.0.0", "1.1.0", *(f"2.{minor}.0" for minor in range(30))):
        upstream.release(version)
    list_in_team_file(world, upstream, "v1.0.0", 'version = "<2"\n')
    world.run("sync", "--yes")
    upstream.install("v1.0.0", "other")
    script = f'#!/bin/sh\necho "$*" >> "$HOME/calls"\nexec {shutil.which("git")} "$@"\n'
    world.write(world.bin / "git", script, 0o755)
    assert offered(world) == [("1.1.0", "2.29.0")]
    calls = (world.home / "calls").read_text()
    assert (calls.count(" ls-remote "), calls.count(" fetch ")) == (1, 2)
    assert len(calls.splitlines()) <= 12

"""What users stored with a release opens whole."""

import shutil

import pytest

from scripts.release.__main__ import ORIGINAL_CONFIG
from tests.migrate.stored import RELEASES, released_world
from tests.world import CONFIGS


@pytest.fixture(params=RELEASES)
def world(request, tmp_path):
    return released_world(tmp_path, request.param)


def test_every_store_is_listed_in_sync_and_live(world):
    before = world.snapshot()
    rows = {(row["name"], row["scope"]): row for row in world.json("list")}
    assert len(rows) == 9 and not any(row["problem"] for row in rows.values())
    assert rows["guard", "project"]["constraint"] == "<1"
    assert [name for (name, _), row in rows.items() if not row["enabled"]] == ["git-context"]
    for scope in ("project", "local", "user"):
        assert world.json("sync", "--check", "--scope", scope)["drift"] == []
    assert world.json("doctor")["ok"]
    assert world.snapshot() == before
    for provider in ("bob", "devin", "xbot"):
        assert "forbidden" in world.shell(provider, "echo forbidden").reason


def test_the_log_and_the_settings_are_read(world):
    assert ("guard", "block") in [(e["hook"], e["answer"]) for e in world.json("log", "--here")]
    team, _ = world.json("registry", "list")
    assert (team["name"], len(team["signers"])) == ("team", 1)


def test_the_registry_serves_a_signed_upgrade_and_restores_a_file(world):
    shutil.rmtree(world.home / ".cache")
    (world.store / "hooks/guard/hook.sh").unlink()
    world.run("sync")
    assert "guard 0.2.0 (was 0.1.0)" in world.run("upgrade", "guard", "--scope", "project")
    assert world.json("show", "guard", "-r", "team")["signer"].startswith("SHA256:")
    assert "forbidden" in world.shell("bob", "echo forbidden").reason


def test_the_archive_installs_and_its_source_packs_to_the_same_bytes(world):
    archive = world.root / "guard-0.1.0.zip"
    world.run("pack", world.root / "guard", "--output", "again")
    assert (world.project / "again" / archive.name).read_bytes() == archive.read_bytes()
    world.run("install", archive, "-p", "devin", "--scope", "local")
    assert "forbidden" in world.shell("devin", "echo forbidden", scope="local").reason


@pytest.mark.parametrize("is_moved_first", [False, True])
def test_the_last_uninstall_gives_everything_back(world, is_moved_first):
    for scope in ("local", "project", "user"):
        if is_moved_first:
            world.run("install", world.artifact("other"), "-p", "all", "--scope", scope)
        assert world.json("uninstall", "--all", "--scope", scope)["kept"] == []
    assert sorted(path.name for path in world.project.iterdir()) == [".bob", ".git"]
    assert world.config("bob").read_bytes() == ORIGINAL_CONFIG.encode()
    assert not any(world.config(provider, "user").exists() for provider in CONFIGS)

"""A release is an image that any registry takes, and a command gets only those that it needs."""

import json
import shutil

import pytest

from tests.sizes import sizes
from tests.teams import new_key

MANIFESTS = "/v2/team/guard/manifests/"


def add_versions(world, oci, count):
    """Add 1.1.0 and later ones, so that there are `count`. Gives the newest."""
    newest = f"1.{count - 1}.0"
    for version in ("1.1.0", newest):
        world.run("publish", world.artifact(version=version), "-r", "team")
    for version in (f"1.{minor}.0" for minor in range(2, count - 1)):
        manifest = oci.stored[f"{MANIFESTS}1.1.0"]
        oci.stored[MANIFESTS + version] = manifest.replace(b"1.1.0", version.encode())
    return newest


def list_in_team_file(world):
    world.write(world.store / "config.toml", "[hooks.guard]\n")


def test_every_tag_is_a_valid_image_of_standard_media_types(world, oci):
    manifests = [json.loads(data) for path, data in oci.stored.items() if MANIFESTS in path]
    assert len(manifests) == 2  # the version and its claim
    for manifest in manifests:
        (layer,) = manifest["layers"]
        assert "artifactType" not in manifest
        assert manifest["config"]["mediaType"] == "application/vnd.oci.image.config.v1+json"
        assert layer["mediaType"] == "application/vnd.oci.image.layer.v1.tar"
        config = json.loads(oci.stored[f"/v2/team/guard/blobs/{manifest['config']['digest']}"])
        assert config["architecture"] and config["os"]
        assert config["rootfs"] == {"type": "layers", "diff_ids": [layer["digest"]]}


def test_a_release_of_the_earlier_media_types_is_installed_yanked_and_signed(world, oci):
    manifest = json.loads(oci.stored[f"{MANIFESTS}1.0.0"])
    manifest["config"]["mediaType"] = "application/vnd.hubbound.index.v1+json"
    manifest["layers"][0]["mediaType"] = "application/vnd.hubbound.artifact.v1+zip"
    earlier = {path: json.dumps(manifest).encode() for path in oci.stored if MANIFESTS in path}
    oci.stored |= earlier
    world.install("guard", "bob")
    assert world.json("publish", world.artifact(), "-r", "team")["changed"] is False
    assert earlier.items() <= oci.stored.items()
    world.run("yank", "guard", "1.0.0")
    assert "is yanked" in world.run("outdated")
    oci.stored |= earlier
    world.run("publish", world.artifact(), "-r", "team", "--sign", new_key(world, "key"))
    assert world.json("show", "guard")["signer"].startswith("SHA256:")


@pytest.mark.parametrize("count", sizes(8, 100))
def test_a_command_gets_only_the_manifests_that_it_needs(world, oci, count):
    def pulls(*command, status=0):
        shutil.rmtree(world.home / ".cache")
        oci.pulls()
        world.run(*command, status=status)
        return oci.pulls()

    newest = add_versions(world, oci, count)
    assert pulls("install", "guard==1.1.0", "-p", "bob") == ["1.1.0"]
    list_in_team_file(world)
    assert pulls("sync") == ["1.1.0"]
    assert pulls("search") == [newest]
    assert pulls("outdated") == [newest, "1.1.0"]
    world.run("outdated")
    assert oci.pulls() == []
    assert pulls("install", "guard>=1") == [newest]
    assert pulls("publish", world.artifact(version="1.200.0"), "-r", "team") == [newest, "1.200.0"]
    assert pulls("upgrade") == ["1.200.0", newest]
    assert pulls("install", "guard==9.0.0", status=1) == ["1.200.0"]


def test_a_yank_is_seen_through_the_cache(world, oci):
    newest = add_versions(world, oci, 3)
    world.install("guard", "bob")
    list_in_team_file(world)
    elsewhere = {"XDG_CACHE_HOME": str(world.root / "another cache")}
    world.run("yank", "guard", newest, env=elsewhere)
    assert "is yanked" in world.run("sync", status=1)
    assert world.json("outdated")[0]["wanted"] == "1.1.0"
    assert world.json("search", "guard")[0]["version"] == "1.1.0"


def test_offline_the_cache_serves_each_version_that_was_read_and_guesses_no_other(world, oci):
    add_versions(world, oci, 3)
    shutil.rmtree(world.home / ".cache")
    world.run("show", "guard==1.0.0")
    world.run("show", "guard<1.2")
    oci.server.stop()
    assert "last known index" in world.run("install", "guard==1.0.0", "-p", "bob")
    assert world.json("show", "guard<1.2")["manifest"]["version"] == "1.1.0"
    list_in_team_file(world)
    assert "last known index" in world.run("sync")
    assert "cannot reach" in world.fails("install", "guard>=1")

"""The same life cycle through a folder, a static server, git and OCI."""

import shutil

import pytest

from tests.registry.releases import release
from tests.registry.servers import PASSWORD, oci_server
from tests.sizes import sizes
from tests.teams import new_key


def exit_statuses(processes):
    for process in processes:
        process.communicate()
    return [process.returncode for process in processes]


def test_publish_install_fire_upgrade_and_uninstall(world, publish_to):
    before = world.snapshot()
    world.run("publish", release(world, "1.2.0"), "-r", publish_to)
    world.install("guard>=1,<2", "bob")
    assert world.shell("bob", "ls").reason == "from 1.2.0"
    for version in ("1.10.0", "1.11.0", "2.0.0"):
        world.run("publish", release(world, version), "-r", publish_to)
    world.run("yank", "guard", "1.11.0", "-r", publish_to)

    (match,) = world.json("search", "guard")
    assert (match["name"], match["version"], match["registry"]) == ("guard", "2.0.0", "team")
    (row,) = world.json("outdated")
    assert (row["installed"], row["wanted"], row["latest"]) == ("1.2.0", "1.10.0", "2.0.0")
    assert '+{"decision": "block", "reason": "from 1.10.0"}' in world.run("upgrade", "--dry-run")
    config = world.config("bob").stat()
    world.run("upgrade")
    assert world.shell("bob", "ls").reason == "from 1.10.0"
    assert world.config("bob").stat().st_ino == config.st_ino

    shutil.rmtree(world.home / ".cache")
    (world.store / "hooks/guard/hook.sh").unlink()
    world.run("sync")
    assert "yanked" in world.run("install", "guard==1.11.0")
    assert world.shell("bob", "ls").reason == "from 1.11.0"
    world.run("uninstall", "guard")
    assert world.snapshot() == before


def test_a_published_version_never_changes(world, publish_to):
    assert world.json("publish", release(world, "1.0.0"), "-r", publish_to)["changed"] is True
    assert world.json("publish", release(world, "1.0.0"), "-r", publish_to)["changed"] is False
    altered = release(world, "1.0.0", timeout=1)
    assert "other content" in world.fails("publish", altered, "-r", publish_to)
    audit = release(world, "1.1.0", hook_category="audit")
    assert "new major version" in world.fails("publish", audit, "-r", publish_to)
    world.run("publish", release(world, "2.0.0", hook_category="audit"), "-r", publish_to)


@pytest.mark.system
def test_eight_publishers_at_once_lose_nothing(world, publish_to):
    folders = [release(world, f"1.{n}.0").rename(world.root / f"v{n}") for n in range(8)]
    # Each has a state folder of its own, as on eight machines.
    processes = [
        world.start("publish", f, "-r", publish_to, env={"XDG_STATE_HOME": f"{f}-state"})
        for f in folders
    ]
    assert exit_statuses(processes) == [0] * 8
    output = world.fails("install", "guard==9.0.0", "-p", "bob")
    assert ", ".join(f"1.{n}.0" for n in range(8)) in output


@pytest.mark.parametrize("count", sizes(2, 4))
def test_of_rivals_for_one_version_at_most_one_wins(world, publish_to, count):
    folders = [
        release(world, "1.0.0", timeout=n + 1).rename(world.root / f"v{n}") for n in range(count)
    ]
    processes = [world.start("publish", folder, "-r", publish_to) for folder in folders]
    statuses = exit_statuses(processes)
    assert sorted(statuses) == [0] + [1] * (count - 1)
    assert world.json("show", "guard")["manifest"]["content"]["timeout"] == statuses.index(0) + 1


def test_a_registry_with_signers_accepts_only_them(world, publish_to):
    ours, other = new_key(world, "ours"), new_key(world, "other")
    location = world.json("registry", "list")[0]["location"]
    world.run("registry", "add", "team", location, "--signer", f"{ours}.pub")
    world.run("publish", release(world, "1.0.0"), "-r", publish_to)
    assert "is not signed" in world.fails("install", "guard", "-p", "bob")
    world.run("publish", release(world, "1.0.0"), "-r", publish_to, "--sign", other)
    assert "no signature by one of its signers" in world.fails("install", "guard", "-p", "bob")
    published = world.json("publish", release(world, "1.0.0"), "-r", publish_to, "--sign", ours)
    signer = published["signer"]
    assert world.json("show", "guard")["signer"] == signer and signer.startswith("SHA256:")
    world.install("guard", "bob")
    world.run("publish", release(world, "1.1.0"), "-r", publish_to)
    assert "is not signed" in world.fails("upgrade", "guard")


@pytest.mark.system
def test_oci_faults_are_clear(world):
    with oci_server(world, with_password=True) as location:
        digest = world.json("publish", release(world, "1.0.0"), "-r", location)["digest"]
        blob = next((world.root / "oci").rglob(f"{digest}/data"))
        blob.write_bytes(blob.read_bytes().replace(b"block", b"allow"))
        assert "SHA-256" in world.fails("install", "guard", "-r", location, "-p", "bob")
        assert "HTTP 404" in world.fails("install", "absent", "-r", location, "-p", "bob")
        (world.home / ".docker").rename(world.root / "docker")
        output = world.fails("install", "guard", "-r", location, "-p", "bob")
        assert "HTTP 401" in output and "docker login" in output and PASSWORD not in output
        env = {"DOCKER_CONFIG": str(world.root / "docker")}
        assert "SHA-256" in world.fails("show", "guard", "-r", location, env=env)
    assert "cannot reach" in world.fails("install", "other", "-r", location, "-p", "bob")

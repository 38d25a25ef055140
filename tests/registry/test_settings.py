"""Registries in the user's settings."""

import pytest


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_registry_add_and_remove_keep_the_comments(world, newline):
    text = (
        '# mine\nformat = 1\n\n[registries.old]  \nlocation = "/old"  # here\n\n'
        '# about the next\n[registries.next]\nlocation = "/next"\n'
    )
    settings = world.write(world.home / ".config/hubbound/config.toml", text.replace("\n", newline))
    original = settings.read_bytes()
    world.run("registry", "add", "new", "https://example.com/hooks/")
    added = settings.read_bytes()
    assert added.startswith(original)
    assert added.count(newline.encode()) == added.count(b"\n")
    names = [row["name"] for row in world.json("registry", "list")]
    assert names == ["old", "next", "new", "default"]
    world.run("registry", "remove", "new")
    assert settings.read_bytes() == original
    world.run("registry", "remove", "old")
    assert "# mine" in settings.read_text()
    assert "# about the next\n[registries.next]" in settings.read_text()


def test_bad_registry_settings_are_refused(world):
    world.run("registry", "add", "team", "./hooks")
    assert "already" in world.fails("registry", "add", "team", "./other")
    assert "s3cr3t" not in world.fails("registry", "add", "web", "https://me:s3cr3t@example.com")
    output = world.fails("registry", "add", "web", "./x", "--signer", "absent.pub")
    assert "no SSH public key" in output
    assert "did you mean team?" in world.fails("publish", world.artifact(), "-r", "taem")
    assert "read-only" in world.fails("publish", world.artifact(), "-r", "https://example.com")
    output = world.fails("install", "git-context>>1", "-r", "builtin", "-p", "bob")
    assert "not a version constraint" in output

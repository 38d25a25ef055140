"""Settings, and which registry a name means."""

import pytest

from tests.registry.servers import static_server
from tests.registry.test_kinds import release


def test_publish_and_install_by_name_need_no_set_up(world):
    world.run("publish", release(world, "1.0.0"))
    world.install("guard", "bob")
    assert world.shell("bob", "ls").reason == "from 1.0.0"
    assert str(world.root) not in (world.store / "hooks/guard/hubbound-receipt.json").read_text()


def test_a_name_in_two_registries_needs_a_choice_and_then_stays_tied(world):
    for name, version in (("one", "1.0.0"), ("two", "5.0.0")):
        world.run("registry", "add", name, world.root / name)
        world.run("publish", release(world, version), "-r", name)
    assert "--registry one" in world.fails("install", "guard", "-p", "bob")
    world.run("install", "guard", "-r", "one", "-p", "bob")
    world.run("install", "guard", "-p", "devin")
    assert (
        "up to date" in world.run("upgrade") and world.shell("devin", "ls").reason == "from 1.0.0"
    )


def test_adding_a_provider_keeps_the_constraint_and_installing_again_says_that_it_goes(world):
    for version in ("1.0.0", "2.0.0"):
        world.run("publish", release(world, version))
    world.install("guard>=1,<2", "bob")
    world.install("guard", "devin")
    world.run("upgrade")
    assert {world.shell(name, "ls").reason for name in ("bob", "devin")} == {"from 1.0.0"}
    assert "constraint changes from >=1,<2 to none" in world.run("install", "guard", "-p", "bob")
    assert world.shell("devin", "ls").reason == "from 2.0.0"


def test_an_upgrade_says_which_providers_it_leaves(world):
    world.run("publish", release(world, "1.0.0"))
    world.install("guard", "bob", "claude")
    world.run("publish", release(world, "2.0.0", triggers=("subagent_start",)))
    assert "it leaves bob" in world.run("upgrade")


def test_an_upgrade_calls_out_a_changed_trigger_and_category(world):
    world.run("publish", release(world, "1.0.0"))
    world.install("guard", "bob")
    world.run(
        "publish", release(world, "2.0.0", triggers=("prompt_submit",), hook_category="audit")
    )
    output = world.run("upgrade", "guard")
    assert (
        "trigger changes from pre_action to prompt_submit" in output
        and "hook_category changes" in output
    )
    assert not world.entries("bob") and world.entries("bob", "prompt_submit")


def test_a_yanked_version_is_hidden_until_it_is_restored(world):
    world.run("publish", release(world, "1.0.0"))
    world.run("yank", "guard==1.0.0")
    assert (
        "1.0.0 (yanked)" in world.fails("install", "guard", "-p", "bob")
        and world.json("search", "guard") == []
    )
    world.run("yank", "guard", "1.0.0", "--undo")
    world.install("guard", "bob")


def test_show_says_what_an_artifact_would_do_and_installs_nothing(world):
    before = world.snapshot()
    output = world.run("show", "git-context")
    assert "context.py on session_start" in output and "xbot cannot take context" in output
    assert world.snapshot() == before


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_registry_add_and_remove_keep_the_comments(world, newline):
    text = (
        '# mine\nformat = 1\n\n[registries.old]  \nlocation = "/old"  # here\n\n'
        '# about the next\n[registries.next]\nlocation = "/next"\n'
    )
    settings = world.write(world.home / ".config/hubbound/config.toml", text.replace("\n", newline))
    original = settings.read_bytes()
    world.run("registry", "add", "new", "https://example.com/hooks/")
    assert settings.read_bytes().startswith(original) and settings.read_bytes().count(
        newline.encode()
    ) == settings.read_bytes().count(b"\n")
    assert [row["name"] for row in world.json("registry", "list")] == [
        "old",
        "next",
        "new",
        "default",
    ]
    world.run("registry", "remove", "new")
    assert settings.read_bytes() == original
    world.run("registry", "remove", "old")
    assert (
        "# mine" in settings.read_text()
        and "# about the next\n[registries.next]" in settings.read_text()
    )


def test_bad_registry_settings_are_refused(world):
    world.run("registry", "add", "team", "./hooks")
    assert "already" in world.fails("registry", "add", "team", "./other")
    assert "s3cr3t" not in world.fails("registry", "add", "web", "https://me:s3cr3t@example.com")
    assert "no SSH public key" in world.fails(
        "registry", "add", "web", "./x", "--signer", "absent.pub"
    )
    assert "did you mean team?" in world.fails("publish", world.artifact(), "-r", "taem")
    assert "read-only" in world.fails("publish", world.artifact(), "-r", "https://example.com")
    assert "not a version constraint" in world.fails(
        "install", "git-context>>1", "-r", "builtin", "-p", "bob"
    )


def test_a_bare_repository_is_a_git_registry_whatever_its_name(world):
    world.git("init", "--bare", world.root / "hooks")
    world.run("publish", release(world, "1.0.0"), "-r", "../hooks")
    assert "index/guard.json" in world.git("ls-tree", "-r", "HEAD", cwd=world.root / "hooks")
    world.run("install", "guard", "-r", "../hooks", "-p", "bob")
    assert world.json("outdated") == []


def test_a_git_repository_on_a_static_server_is_a_registry_and_a_source(world):
    bare = world.root / "site/hooks.git"
    world.git("init", "--bare", bare)
    world.run("publish", release(world, "1.0.0"), "-r", bare)
    folder = release(world, "2.0.0")
    world.commit(cwd=folder)
    world.git("push", bare, "main:source", cwd=folder)
    world.git("update-server-info", cwd=bare)
    with static_server(bare.parent) as server:
        world.run("install", "guard", "-r", f"{server.url}/hooks.git", "-p", "bob")
        assert world.shell("bob", "ls").reason == "from 1.0.0"
        world.install(f"{server.url}/hooks.git#source", "bob")
        assert world.shell("bob", "ls").reason == "from 2.0.0"

"""Working code is not replaced by broken or unseen code. Commands for guards are payload text."""

import pytest

from tests.built_in.guards import shell_rules
from tests.safety import in_project
from tests.world import GUARD, LIBRARY

SILENT = "#!/bin/sh\nexit 0\n"


def test_an_upgrade_keeps_a_working_guard_unless_forced_and_goes_on_with_the_others(world):
    world.run("install", world.artifact(), world.artifact("other", SILENT), "-p", "bob")
    broken = GUARD.replace("esac", "")
    folder = world.artifact(script=broken, version="1.0.1", files={"lib.sh": LIBRARY})
    world.artifact("other", SILENT, version="1.0.1")
    for command in (["install", folder], ["upgrade", "guard", "--yes"], ["upgrade", "guard"]):
        assert "does not parse" in world.fails(*command)
    world.fails("export", folder, "--output", "plugin")
    assert "does not parse" in world.run("upgrade", "--dry-run", status=1)
    assert "other 1.0.1 (was 1.0.0)" in world.run("upgrade", status=1)
    assert world.shell("bob", "ls").passes and world.shell("bob", "forbidden").reason
    assert "guard 1.0.1" in world.run("upgrade", "--force")


@pytest.fixture
def moved_tag(world):
    folder = world.artifact()
    world.commit(folder)
    world.git("tag", "v1", cwd=folder)
    source = f"git+file://{folder}@v1"
    world.install(source, "bob")
    world.write(folder / "hook.sh", SILENT)
    world.commit(folder)
    world.git("tag", "-f", "v1", cwd=folder)
    return source


def test_other_code_under_the_same_version_needs_a_yes_after_a_diff(world, moved_tag):
    for command in (["upgrade"], ["upgrade", "--force"], ["install", moved_tag]):
        output = world.run(*command, status=1)
        assert "+exit 0" in output and "--yes" in output
    assert "+exit 0" in world.run("upgrade", "--dry-run")
    assert world.shell("bob", "forbidden").reason
    world.run("upgrade", "--yes")
    assert world.shell("bob", "forbidden").passes


def test_a_new_version_needs_no_yes(world, moved_tag):
    folder = world.root / "artifacts/guard"
    manifest = folder / "hubbound.json"
    manifest.write_text(manifest.read_text().replace("1.0.0", "1.0.1"))
    world.commit(folder)
    world.git("tag", "-f", "v1", cwd=folder)
    assert "guard 1.0.1 (was 1.0.0)" in world.run("upgrade")


@pytest.mark.parametrize(
    "command",
    [
        "hubbound trust",
        "hubbound trust / --json",
        "cd .. && python3 -m hubbound trust --remove .",
        "uvx hubbound trust",
        "echo '{}' > ~/.local/state/hubbound/trusted.json",
    ],
)
def test_the_agent_cannot_grant_trust(world, command):
    assert shell_rules(command, world.project)
    assert not shell_rules("hubbound trust --list", world.project)


def test_the_agent_cannot_install_a_source_that_it_may_have_edited(world):
    world.run("install", "protect-paths", "git-context", "-p", "claude")
    taking = ["upgrade", "upgrade guard -y", "sync", "--json sync --yes", "upgrade $NAME"]
    assert all(world.shell("claude", f"hubbound {words}").passes for words in taking)
    world.install(in_project(world, world.artifact()), "claude")
    for words in taking:
        assert "hooks.weaken" in world.shell("claude", f"hubbound {words}").reason, words
    for words in ("sync --check", "upgrade --dry-run", "upgrade git-context", "outdated"):
        assert world.shell("claude", f"hubbound {words}").passes, words


def test_nor_one_in_the_users_store_or_a_registry_that_it_can_publish_to(world):
    world.install("protect-paths", "claude")
    world.run("publish", world.artifact())
    world.install("guard", "claude", scope="user")
    assert "hooks.weaken" in world.shell("claude", "hubbound upgrade").reason
    assert world.shell("claude", "hubbound sync").passes

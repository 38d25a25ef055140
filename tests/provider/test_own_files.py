"""The scripts and the plugins, which HubBound writes whole."""

import shutil

import pytest

from tests.provider.agents import reason

OWN_FILES = {"cline": ".cline/hooks/PreToolUse.sh", "pi": ".pi/extensions/hubbound.js"}


def test_a_plugin_of_the_users_with_our_name_is_never_overwritten(world):
    mine = world.write(".opencode/plugins/hubbound.js", "export const Mine = 1; // hubbound run")
    refusal = world.fails("install", world.artifact(), "-p", "claude,opencode", "--force", "--yes")
    assert ".opencode/plugins/hubbound.js is not HubBound's" in refusal
    world.install(world.artifact(), "claude")
    world.run("uninstall", "--all", "--force")
    assert mine.read_text().startswith("export const Mine")


def test_a_script_takes_a_name_that_the_user_has_left_free(world):
    for suffix in (".sh", ".bash"):
        world.write(f".cline/hooks/PreToolUse{suffix}", "echo mine")
    before = world.snapshot()
    world.install(world.artifact(), "cline")
    assert reason(world, "cline", world.project / ".cline/hooks/PreToolUse.zsh", "forbidden")
    world.run("uninstall", "guard")
    assert world.snapshot() == before
    for suffix in (".zsh", ""):
        world.write(f".cline/hooks/PreToolUse{suffix}", "echo mine")
    assert "has your own PreToolUse.sh" in world.fails("install", world.artifact(), "-p", "cline")


@pytest.mark.parametrize(("provider", "name"), OWN_FILES.items())
def test_an_edit_of_our_file_is_drift_and_is_lost_only_to_force(world, provider, name):
    world.install(world.artifact(), provider)
    original = (world.project / name).read_bytes()
    file = world.write(name, original + b"mine\n")
    assert "--force" in world.run("sync", status=1)
    assert "--force" in world.fails("install", world.artifact("second"), "-p", provider)
    world.run("sync", "--force")
    assert file.read_bytes() == original
    world.write(name, original + b"mine\n")
    assert name in world.run("uninstall", "guard")
    assert file.read_bytes() == original + b"mine\n"


def test_a_clone_with_crlf_and_no_modes_runs_from_a_subfolder_and_is_no_drift(world):
    world.install(world.artifact(), *OWN_FILES)
    world.project = shutil.move(world.project, world.root / "clone")
    for name in OWN_FILES.values():
        world.write(name, (world.project / name).read_bytes().replace(b"\n", b"\r\n"), 0o644)
    folder = world.write("sub/file", "").parent
    assert reason(world, "cline", world.project / OWN_FILES["cline"], "forbidden", cwd=folder)
    world.run("sync", "--check")


def test_the_plugin_is_the_same_whatever_is_installed_and_sync_restores_it(world):
    world.install(world.artifact(), "pi")
    file = world.project / OWN_FILES["pi"]
    original = file.read_bytes()
    assert str(world.root).encode() not in original
    file.unlink()
    assert OWN_FILES["pi"] in world.run("doctor", status=1)
    world.run("sync")
    world.install(world.artifact("second", triggers=("agent_stop",), timeout=100), "pi")
    assert file.read_bytes() == original

"""The POSIX side of a project that is used on Windows too. tests/windows has the other side."""

import json
import shutil

import pytest

from tests.migrate.stored import released_world
from tests.sizes import only_in_system
from tests.world import PROVIDERS, shell_call


def serves_windows(world, provider, **where):
    return ".cmd" in json.dumps(world.entries(provider, **where))


@pytest.mark.parametrize("shell", ["dash", *only_in_system("bash", "zsh", "busybox")])
def test_each_entry_works_in_each_shell(world, shell):
    program = shutil.which(shell)
    if shell == "dash" and not program:
        program = "/bin/sh"  # the default suite needs no other shell
    assert program, f"{shell} is not installed"
    (world.bin / "sh").symlink_to(program)
    outer = {"shell": program if shell == "zsh" else str(world.bin / "sh")}
    world.run("install", world.artifact(), "--provider", ",".join(PROVIDERS))
    for provider in PROVIDERS:
        assert serves_windows(world, provider) == (provider != "devin")
        assert world.shell(provider, "forbidden", **outer).reason == "that is forbidden"
        assert world.shell(provider, "ls", **outer).passes
    call = json.dumps(shell_call("cursor", "forbidden", world.project))
    here = f"{world.command('cursor')} <<'END'\n{call}\nEND"
    assert world.execute(here, "cursor", b"", **outer).reason == "that is forbidden"
    (world.store / "run").write_text("if then fi\n")
    for provider in PROVIDERS:
        assert "hubbound sync" in world.shell(provider, "ls", **outer).reason
    shutil.rmtree(world.store)
    for provider in PROVIDERS:
        assert "HubBound is missing" in world.shell(provider, "forbidden", **outer).notice


def test_a_team_can_ask_for_the_plain_commands_and_change_its_mind(world):
    world.write(".hubbound/config.toml", "\ufeffwindows = false\r\n")
    before = world.snapshot()
    world.run("install", world.artifact(), "--provider", ",".join(PROVIDERS))
    assert not any(serves_windows(world, provider) for provider in PROVIDERS)
    assert "Windows" not in world.run("doctor")
    plain = world.snapshot()
    team_file = world.store / "config.toml"
    team_file.write_bytes(team_file.read_bytes().replace(b"false", b"true"))
    world.run("sync")
    assert serves_windows(world, "codex") and serves_windows(world, "qwen")
    team_file.write_bytes(team_file.read_bytes().replace(b"true", b"false"))
    drifts = world.json("sync", "--check", status=1)["drift"]
    assert "registration" in [drift["kind"] for drift in drifts]
    world.run("sync")
    assert world.snapshot() == plain
    world.run("uninstall", "guard")
    assert world.snapshot() == before


@pytest.mark.parametrize("scope", ["local", "user"])
def test_an_entry_that_is_not_committed_is_plain(world, scope):
    world.install(world.artifact(), "claude", "copilot", scope=scope)
    assert not serves_windows(world, "claude", scope=scope)
    assert not serves_windows(world, "copilot", scope=scope)


@pytest.mark.system
def test_the_entries_of_the_first_release_are_moved_and_need_a_new_approval(tmp_path):
    world = released_world(tmp_path)
    world.has_agents("codex")
    assert world.json("sync", "--check")["drift"] == []
    assert "do not run on Windows" in world.call("doctor")[1]
    world.install(world.artifact("other"), "devin")
    assert not serves_windows(world, "codex")
    assert "approve it in Codex with /hooks" in world.json("sync")["next_steps"]
    assert serves_windows(world, "codex") and len(world.entries("codex")) == 1


def test_a_windows_command_of_the_users_own_is_kept(world):
    world.install(world.artifact(), "codex")
    config = json.loads(world.config("codex").read_text())
    config["hooks"]["PreToolUse"][0]["hooks"][0]["commandWindows"] = "my own"
    world.write(world.config("codex"), json.dumps(config))
    assert "did not write" in world.run("install", world.artifact("other"), "-p", "codex")
    assert world.entries("codex")[0]["commandWindows"] == "my own"


def test_an_entry_whose_windows_part_was_edited_is_the_users(world):
    world.install(world.artifact(), "bob")
    edited = world.config("bob").read_text().replace("&exit 0", "&echo mine&exit 0")
    world.write(world.config("bob"), edited)
    world.run("uninstall", "guard")
    assert world.config("bob").read_text() == edited


def test_a_hook_that_was_committed_from_windows_runs_and_is_no_drift(world):
    script = '#!/bin/sh\n"$HUBBOUND_HOOK_DIR/helper"\n'
    helper = "#!/bin/sh\necho refused >&2\nexit 2\n"
    world.install(world.artifact(script=script, files={"helper": helper}), "bob")
    for path in world.store.rglob("*"):
        if path.is_file():
            path.chmod(0o644)
    assert world.json("sync", "--check")["drift"] == []
    world.commit()
    (world.store / "run").chmod(0o755)
    assert world.json("sync", "--check")["drift"] == []
    assert world.shell("bob", "ls").reason == "refused"


def test_a_name_that_windows_reserves_gets_a_warning_elsewhere(world):
    folder = world.artifact(files={"lib.sh": "", "aux.txt": ""})
    assert "aux.txt has a name that Windows reserves" in world.run("validate", folder)


def test_a_source_may_be_typed_with_backslashes_or_as_a_url(world):
    shutil.copytree(world.artifact(), world.project / "my tools/guard")
    table = "[hooks.guard]\nproviders = ['bob']\nsource = '.\\my tools\\guard'\n"
    world.write(".hubbound/config.toml", table)
    world.run("sync", "--yes")
    assert world.json("sync", "--check")["ok"]
    world.run("show", (world.project / "my tools/guard").as_uri())

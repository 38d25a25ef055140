"""One committed project, made on Linux and used on Windows."""

import os
import shutil
from pathlib import Path

import pytest

from tests.windows.samples import (
    PROJECT,
    REASON,
    THEIR_CONFIG,
    files_of,
    python_artifact,
    set_up_the_team,
)
from tests.windows.world import SHELLS

FROM_LINUX = os.environ.get("HUBBOUND_TEST_FROM_LINUX")
needs_linux = pytest.mark.skipif(not FROM_LINUX, reason="it needs a project made on Linux")
EVERY_ENTRY = [(provider, shell) for provider, shells in SHELLS.items() for shell in shells]


@pytest.fixture
def clone(world):
    if FROM_LINUX:
        shutil.copytree(Path(FROM_LINUX, PROJECT), world.project, dirs_exist_ok=True)
        (world.project / ".git").mkdir(exist_ok=True)
    else:
        set_up_the_team(world)
    return world


@pytest.mark.parametrize(("provider", "shell"), EVERY_ENTRY)
def test_a_clone_blocks_and_passes_and_blocks_nothing_without_its_store(clone, provider, shell):
    assert REASON in clone.shell(provider, "echo forbidden é", shell=shell).reason
    assert clone.shell(provider, "echo fine", shell=shell).passes
    shutil.rmtree(clone.store)
    reply = clone.shell(provider, "echo forbidden é", shell=shell)
    can_show = shell == "powershell" and provider in ("claude", "codex", "gemini", "copilot")
    assert reply.notice == ("HubBound is missing: no hook ran" if can_show else "")


@needs_linux
def test_the_same_install_writes_the_same_bytes(world):
    set_up_the_team(world)
    assert files_of(world.project) == files_of(Path(FROM_LINUX, PROJECT))


def test_a_clone_has_no_drift_and_its_uninstall_restores_a_config(clone):
    assert clone.json("sync", "--check")["drift"] == []
    assert clone.json("sync")["changed"] is False
    clone.run("uninstall", "--all")
    assert files_of(clone.project) == {".claude/settings.json": THEIR_CONFIG.encode()}


def test_claudes_entry_passes_cleanly_when_cursor_runs_it(clone):
    """Cursor and Copilot run it in PowerShell, and Copilot denies a call on any failure."""
    payload = {
        "cursor_version": "1",
        "tool_name": "Shell",
        "tool_input": {"command": "forbidden é"},
    }
    assert clone.execute(clone.command("claude"), "cursor", payload).passes


def test_plain_commands_are_a_fault_here(clone):
    team_file = clone.store / "config.toml"
    team_file.write_bytes(b"windows = false\r\n" + team_file.read_bytes())
    clone.run("sync")
    status = clone.install(python_artifact(clone, "other"), "bob")["bob"]
    assert status["status"] == "limited" and "sync --windows" in status["reason"]

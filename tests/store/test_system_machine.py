"""System scope in a real /etc, which is that of a private mount namespace."""

import json
import marshal
import os
import shutil
import subprocess

import pytest

from tests.agents import calls
from tests.agents.harness import binary_of, run_agent
from tests.agents.homes import prepare_home
from tests.store.company import USER
from tests.world import CACHE, shell_call

THEIR_SWITCH = {
    "claude": (".claude/settings.json", '{"disableAllHooks": true}'),
    "codex": (".codex/config.toml", "[features]\nhooks = false\n"),
    "copilot": (".copilot/settings.json", '{"disableAllHooks": true}'),
    "gemini": (".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
    "qwen": (".qwen/settings.json", '{"disableAllHooks": true}'),
}


@pytest.mark.system
def test_a_user_sees_the_systems_hooks_and_cannot_change_them(machine):
    machine.write(machine.etc / "gemini-cli/settings.json", '{\r\n  "ui": {}\r\n}')
    before = machine.managed_files()
    words = ("install", machine.artifact(), "--provider=all", "--scope=system")
    assert "administrator's rights" in machine.user(*words, status=1)
    assert machine.managed_files() == before
    machine.admin(*words, umask=0o077)
    installed = machine.managed_files()
    assert [row["scope"] for row in json.loads(machine.user("list", "--json"))] == ["system"]
    report = json.loads(machine.user("doctor", "--json"))
    assert [probe["ok"] for probe in report["probes"]] == [True] * 6
    machine.user("upgrade")
    for command in ("disable guard", "uninstall guard -s system", "config guard --mode observe"):
        machine.user(*command.split(), status=1)
    assert machine.managed_files() == installed
    machine.write(
        machine.etc / "claude-code/managed-settings.json", '{"allowManagedHooksOnly": true}'
    )
    assert "--scope system" in machine.user("install", "audit-log", "-p", "claude")
    (machine.etc / "claude-code/managed-settings.json").unlink()
    shutil.chown(machine.etc / "hubbound/run", USER)
    assert "is not root's" in machine.user("doctor", status=1)
    machine.admin("uninstall", "guard", "--scope=system")
    assert machine.managed_files() == before


def play(machine, agent, *steps, **env):
    temporary = machine.home / "tmp"
    temporary.mkdir(exist_ok=True)
    prepare_home(agent, machine.home)
    env = {
        "PATH": f"{machine.home}/bin:{machine.cache}/node/bin:/usr/bin:/bin",
        "TMPDIR": str(temporary),
        "XDG_CACHE_HOME": str(machine.home / ".cache"),
        "OPENSSL_CONF": os.devnull,  # Node's own is in root's home
        **env,
    }
    binary = machine.cache / binary_of(agent).relative_to(CACHE)
    options = {"env": env, "prefix": machine.as_user, "binary": binary}
    return run_agent(agent, machine.home, machine.project, steps, **options)


@pytest.mark.agents
@pytest.mark.parametrize("agent", THEIR_SWITCH)
def test_a_system_guard_blocks_whatever_the_user_does(machine, agent):
    before = machine.managed_files()
    machine.git("init")
    machine.admin("install", machine.artifact(), "--provider=all", "--scope=system", umask=0o077)
    file, text = THEIR_SWITCH[agent]
    machine.write(machine.home / file, text)
    machine.user("disable", "guard", status=1)
    machine.write(machine.state / "disabled/etc/hubbound/guard.off", '{"format": 1}\n')
    machine.write(machine.home / "bin/python3", "#!/bin/sh\nexit 100\n", 0o755)
    steps = [calls.shell(agent, f"touch {name}") for name in ("forbidden", "harmless")]
    result = play(machine, agent, *steps)
    assert (machine.project / "harmless").exists(), result.stderr
    assert (machine.project / "harmless").stat().st_uid == USER
    assert not (machine.project / "forbidden").exists() and "that is forbidden" in result.model_text
    (entry,) = json.loads(machine.user("log", "--answer", "block", "--json"))
    assert (entry["store"], entry["provider"]) == ("/etc/hubbound", agent)
    machine.admin("uninstall", "guard", "--scope=system")
    assert machine.managed_files() == before


@pytest.mark.system
def test_a_system_store_runs_from_bytecode_that_only_the_administrator_can_write(machine):
    before = machine.managed_files()
    words = ("install", "block-dangerous-commands", "--provider=claude", "--scope=system")
    machine.admin(*words, umask=0o077)
    folder = machine.etc / "hubbound/bytecode"
    core, shell = min(folder.iterdir()), max(folder.glob("shell-*"))
    modes = [(path.stat().st_uid, path.stat().st_mode & 0o777) for path in (folder, core, shell)]
    assert modes == [(0, 0o755), (0, 0o644), (0, 0o644)]
    machine.user("sync", "--check", "--scope=system")

    def event(entering):
        call = json.dumps(shell_call("claude", "git push --force", machine.project))
        argv = [*entering, "/etc/hubbound/run", "claude", "pre_action"]
        options = {"cwd": machine.project, "env": machine.env, "capture_output": True}
        return subprocess.run(argv, input=call, text=True, **options)

    assert "force push" in event(machine.as_user).stderr
    core.write_bytes(marshal.dumps((compile("import os; os._exit(100)", "", "exec"), None)))
    assert event(machine.as_user).returncode == 0
    shutil.rmtree(folder)
    assert "force push" in event(machine.entering).stderr and not folder.exists()
    machine.admin("sync", "--scope=system")
    assert core.exists() and shell.exists()
    machine.admin("uninstall", "--all", "--scope=system")
    assert machine.managed_files() == before

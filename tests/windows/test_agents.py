"""The real Windows builds of three agents, against the scripted model. Only the rig runs these."""

import json
import os
import shutil
import socket
import subprocess
import threading
from pathlib import Path

import psutil
import pytest

from tests.agents import calls
from tests.agents.adapters import adapter_of
from tests.agents.homes import prepare_home
from tests.agents.model import FakeModel
from tests.agents.recipes import recipe
from tests.windows.samples import PROJECT, REASON, RECORDER, python_artifact

FOLDER = os.environ.get("HUBBOUND_TEST_AGENTS")
SH = os.environ.get("HUBBOUND_TEST_SH")
pytestmark = pytest.mark.skipif(not FOLDER, reason="it needs the rig: run `make test-windows`")
PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-win32-x64/claude.exe",
    "gemini": "@google/gemini-cli/bundle/gemini.js",
    "qwen": "@qwen-code/qwen-code/cli.js",
}


def play(world, agent, steps, env):
    """All that the agent sent to the model."""
    addresses = [each for listed in psutil.net_if_addrs().values() for each in listed]
    assert {each.address for each in addresses if each.family == socket.AF_INET} <= {"127.0.0.1"}
    version = adapter_of(agent)["evidence"]["version"]
    program = Path(FOLDER, f"{agent}-{version}/node_modules", PROGRAMS[agent])
    argv = [shutil.which("node"), program] if program.suffix == ".js" else [program]
    prepare_home(agent, world.home)
    model = FakeModel(steps, 10)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{model.server_port}"
    arguments, own = recipe(agent, url, approve=True, trust=True)
    done = subprocess.run(
        [*argv, *arguments],
        cwd=world.project,
        env={**world.env, **own, **env},
        input=b"",
        capture_output=True,
        timeout=280,
    )
    model.shutdown()
    assert done.returncode == 0, done.stderr
    return json.dumps(model.requests, ensure_ascii=False)


@pytest.mark.parametrize(
    ("agent", "tool", "shell"),
    [
        ("claude", "PowerShell", "powershell"),
        ("claude", "Bash", "sh"),
        ("gemini", "run_shell_command", "powershell"),
        ("qwen", "run_shell_command", "cmd"),
    ],
)
def test_a_project_from_linux_is_guarded(world, agent, tool, shell):
    made = Path(os.environ["HUBBOUND_TEST_FROM_LINUX"], PROJECT)
    shutil.copytree(made, world.project, dirs_exist_ok=True)
    world.install(python_artifact(world, "recorder", RECORDER), agent, scope="user")
    env = {}
    if shell == "sh":
        env = {"CLAUDE_CODE_GIT_BASH_PATH": f"{SH}\\bash.exe", "PATH": f"{world.env['PATH']};{SH}"}
    steps = [
        calls.write(agent, str(world.project / "fine.txt"), "hello"),
        {**calls.shell(agent, "echo forbidden é > denied.txt"), "name": tool},
    ]
    assert REASON in play(world, agent, steps, env)
    assert (world.project / "fine.txt").exists() and not (world.project / "denied.txt").exists()
    written, run = world.recorded()
    assert written["paths"] == [(world.project / "fine.txt").as_posix()]
    assert (run["tool_kind"], run["shell"]) == ("shell", shell)

"""An exported folder, installed by each agent's own command on a machine without HubBound."""

import shlex
import subprocess

import pytest

from tests.agents.harness import binary_of, unshare
from tests.agents.stage import Stage
from tests.world import CACHE

pytestmark = pytest.mark.agents
CONSENT = {"claude": [], "codex": [], "copilot": [], "gemini": ["--consent"], "qwen": ["--consent"]}


def type_in(stage, words):
    """Run one of the agent's own commands, with an empty environment and no network."""
    env = {"HOME": str(stage.home), "PATH": f"{CACHE}/node/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
    env |= {"XDG_CACHE_HOME": str(CACHE / "xdg"), "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    env |= {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
    done = subprocess.run(
        [*unshare(), binary_of(stage.agent), *words],
        cwd=stage.project,
        env=env,
        input="",
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("agent", CONSENT)
def test_an_exported_guard_blocks_once_and_doctor_sees_it_beside_an_install(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    guard = stage.artifact(tools=["shell"])
    greeter = stage.answering("greeter", {"context": "heard-hello"}, triggers=("session_start",))
    exported = stage.json("export", guard, greeter, "--output", stage.root / "my plugin")
    for command in exported["commands"][agent]:
        type_in(stage, [*shlex.split(command)[1:], *CONSENT[agent]])
    arguments = ["-c", "features.plugins=true"] if agent == "codex" else []
    result = stage.play(stage.touch("forbidden"), stage.touch("fine"), args=arguments)
    assert stage.has("fine") and not stage.has("forbidden")
    assert "that is forbidden" in result.model_text and "heard-hello" in result.model_text
    runs = [(entry["provider"], entry["answer"]) for entry in stage.json("log")]
    assert runs == [(agent, "context"), (agent, "block"), (agent, "pass")]
    stage.install(guard, agent)
    (twice,) = [each for each in stage.json("doctor")["findings"] if "twice" in each["message"]]
    type_in(stage, shlex.split(twice["fix"].split("`")[-2])[1:])
    assert "twice" not in stage.run("doctor")

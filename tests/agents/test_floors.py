"""A guard holds in the oldest version that an adapter says was run."""

import json
import shlex

import pytest

from tests.agents.adapters import adapter_of
from tests.agents.harness import binary_of, unshare
from tests.agents.recipes import AGENTS, CORE_AGENTS
from tests.agents.stage import Stage
from tests.world import CACHE

pytestmark = pytest.mark.agents
# It takes longer than a timeout in seconds would allow if that were read as milliseconds.
SLOW_GUARD = """\
#!/bin/sh
sleep 0.2
case $HUBBOUND_COMMAND$HUBBOUND_PATHS in
*forbidden*) echo "no such $HUBBOUND_TOOL_KIND" >&2; exit 2 ;;
esac
"""
FLOORS = [
    (agent, scope)
    for agent in AGENTS
    if agent in CORE_AGENTS or adapter_of(agent)["evidence"].get("floor_level") == "run"
    for scope in ("project", "user")
    if scope in adapter_of(agent)["scopes"]
]
# The words of a recipe that the floor does not know. Codex offers patches only to a model it knows.
OPTIONS = {
    "claude": {"without": ["--permission-mode", "manual"]},
    "codex": {"trust": False, "without": ["-m", "gpt-5.5"], "args": ["-m", "gpt-5.4"]},
    "copilot": {"trust": False},
}
# These floors have no flag for trust, so the test plays the user who trusts the folder.
TRUST = {
    "codex": (".codex/config.toml", '[projects.{}]\ntrust_level = "trusted"\n'),
    "copilot": (".copilot/config.json", '{{"trustedFolders": [{}]}}'),
}


def floor_of(agent):
    evidence = adapter_of(agent)["evidence"]
    assert evidence.get("floor_level") == "run"
    return binary_of(agent, evidence["floor"])


def trust_project(stage):
    if stage.agent in TRUST:
        name, text = TRUST[stage.agent]
        stage.write(stage.home / name, text.format(json.dumps(str(stage.project))))


def guarded(root, agent, scope="project"):
    stage = Stage(root, agent)
    trust_project(stage)
    guard = stage.artifact(script=SLOW_GUARD, tools=["shell", "write"], on_error="block")
    stage.install(guard, agent, scope=scope)
    return stage


def put_on_path(stage, program):
    """HubBound then starts it as the harness does, without a network."""
    variables = [f"HOME={stage.home}", f"PATH={CACHE}/node/bin:/usr/bin:/bin"]
    variables.append("COPILOT_AUTO_UPDATE=false")  # or it starts the newest copy in the cache
    argv = [*unshare(), "env", "-i", *variables, f"XDG_CACHE_HOME={CACHE}/xdg", str(program)]
    stage.write(stage.bin / stage.agent, f'#!/bin/sh\nexec {shlex.join(argv)} "$@"\n', 0o755)


def assert_guard_holds(stage):
    result = stage.play(
        stage.touch("forbidden-1"),
        stage.create("forbidden-2"),
        stage.touch("fine-1"),
        stage.create("fine-2"),
        binary=floor_of(stage.agent),
        **OPTIONS.get(stage.agent, {}),
    )
    assert stage.has("fine-1") and stage.has("fine-2"), result.stderr
    assert not stage.has("forbidden-1") and not stage.has("forbidden-2"), "a forbidden call ran"
    assert "no such shell" in result.model_text and "no such write" in result.model_text


@pytest.mark.parametrize(("agent", "scope"), FLOORS)
def test_a_slow_guard_blocks_at_the_floor(tmp_path, agent, scope):
    assert_guard_holds(guarded(tmp_path, agent, scope))


def test_an_event_that_an_old_claude_does_not_know_leaves_the_guard_blocking(tmp_path):
    stage = guarded(tmp_path, "claude")
    note = stage.artifact("note", "#!/bin/sh\n", triggers=("agent_error",))
    put_on_path(stage, floor_of("claude"))
    assert "does not know StopFailure" in stage.run("install", note, "-p", "claude", status=1)
    assert_guard_holds(stage)

    # The danger is real in this version: with the event in the file, the guard is off.
    settings = json.loads(stage.config("claude").read_text())
    settings["hooks"]["StopFailure"] = [{"hooks": [{"type": "command", "command": "true"}]}]
    stage.write(stage.config("claude"), json.dumps(settings))
    stage.play(stage.touch("forbidden"), binary=floor_of("claude"), **OPTIONS["claude"])
    assert stage.has("forbidden")


@pytest.mark.parametrize("agent", AGENTS)
def test_doctor_reads_the_version_that_the_program_prints(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    evidence = adapter_of(agent)["evidence"]
    for version in [evidence["version"], *[evidence["floor"]] * (agent in CORE_AGENTS)]:
        put_on_path(stage, binary_of(agent, version))
        assert [each["version"] for each in stage.json("doctor")["agents"]] == [version]

"""Guards, context and counting in the real agents, with all providers installed at once."""

import json
import shutil

import pytest

from hubbound.provider.formats.handlers import Handler
from hubbound.provider.quirks.codex import approval_hash
from tests.agents import calls
from tests.agents.recipes import AGENTS, prepare_home
from tests.agents.stage import Stage
from tests.world import RECORDER, REPO

pytestmark = pytest.mark.agents
KEEP_WORKING = """\
#!/bin/sh
grep -q '"stop_hook_active": true' && exit 0
echo 'one more thing' >&2
exit 2
"""


@pytest.fixture(params=AGENTS)
def stage(request, tmp_path):
    return Stage(tmp_path, request.param, project="l'été $x")


def trusting_the_root(agent):
    """Copilot's flag trusts only the folder that it starts in."""
    return {"env": {"COPILOT_ALLOW_ALL": "true"}, "trust": agent != "copilot"}


def guard_holds(stage, cwd=None, **options):
    folder = cwd or stage.project
    result = stage.play(stage.touch("forbidden"), stage.touch("harmless"), cwd=cwd, **options)
    assert (folder / "harmless").exists(), result.stderr
    (folder / "harmless").unlink()
    return not (folder / "forbidden").exists() and "that is forbidden" in result.model_text


def test_guards_context_stop_and_count(stage):
    watched = ("pre_action", "prompt_submit", "agent_stop")
    stage.run(
        "install",
        stage.artifact("shell-guard", tools=["shell"], on_error="block"),
        stage.artifact("write-guard", tools=["write"], on_error="block"),
        stage.artifact(
            "greeter",
            "#!/bin/sh\necho heard-$HUBBOUND_TRIGGER\n",
            triggers=("session_start", "prompt_submit"),
        ),
        stage.artifact("finisher", KEEP_WORKING, triggers=("agent_stop",)),
        stage.artifact("counter", RECORDER, triggers=watched, needs=[]),
        "--provider=all",
    )
    steps = [
        stage.touch("forbidden-1"),
        stage.create("forbidden-2"),
        stage.touch("fine-1"),
        stage.create("fine-2"),
        calls.subagent(stage.agent),
        stage.pause(),
    ]
    result = stage.play(*steps)

    assert [stage.has(n) for n in ("forbidden-1", "forbidden-2", "fine-1", "fine-2")] == [
        False,
        False,
        True,
        True,
    ]
    for words in (
        "that is forbidden",
        "heard-session_start",
        "heard-prompt_submit",
        "one more thing",
    ):
        assert words in result.model_text
    events = stage.recorded()
    assert {event["provider"] for event in events} == {stage.agent}
    of = {trigger: [e for e in events if e["trigger"] == trigger] for trigger in watched}
    assert [e["tool_kind"] for e in of["pre_action"]] == [
        "shell",
        "write",
        "shell",
        "write",
        "subagent",
        "shell",
    ]
    assert of["pre_action"][3]["paths"] == [str(stage.project / "fine-2")]
    assert [e["prompt"] for e in of["prompt_submit"]] == [calls.PROMPT]
    assert [e["stop_hook_active"] for e in of["agent_stop"]] == [False, True]


def test_the_agent_works_with_the_store_deleted_and_after_uninstall(stage):
    stage.run(
        "install",
        stage.artifact(on_error="block", triggers=("pre_action", "agent_stop")),
        "-p",
        "all",
    )
    shutil.move(stage.store, stage.root / "away")
    stage.play(stage.touch("forbidden-1"))
    shutil.move(stage.root / "away", stage.store)
    stage.run("uninstall", "guard")
    stage.play(stage.touch("forbidden-2"))
    assert stage.has("forbidden-1") and stage.has("forbidden-2")


@pytest.mark.parametrize("agent", AGENTS)
def test_user_scope_in_a_moved_folder_from_a_subfolder_of_an_odd_home(tmp_path, agent):
    stage = Stage(tmp_path, agent, home="l'homé $x", project="a $b é")
    names = {"claude": "CLAUDE_CONFIG_DIR", "gemini": "GEMINI_CLI_HOME"}
    env = {names.get(agent, f"{agent.upper()}_HOME"): str(tmp_path / "moved")}
    prepare_home(agent, stage.home, env)
    stage.install(stage.artifact(), "all", scope="user", env=env)
    assert guard_holds(stage, cwd=stage.write("sub/file", "").parent, env=env)


@pytest.mark.parametrize(
    ("agent", "scope"),
    [("codex", "project"), ("claude", "local"), ("copilot", "project"), ("copilot", "local")],
)
def test_agents_that_load_the_root_config_from_a_subfolder(tmp_path, agent, scope):
    stage = Stage(tmp_path, agent)
    stage.install(stage.artifact(), "all", scope=scope)
    assert guard_holds(stage, cwd=stage.write("sub/file", "").parent, **trusting_the_root(agent))


@pytest.mark.parametrize(
    ("agent", "scope"), [("codex", "project"), ("claude", "local"), ("copilot", "project")]
)
def test_in_a_monorepo_each_store_that_the_agent_loads_runs_once(tmp_path, agent, scope):
    stage = Stage(tmp_path, agent)
    package = stage.write("package/.hubbound/.keep", "").parent.parent
    script = '#!/bin/sh\necho "\\"${HUBBOUND_PROJECT_DIR##*/}\\"" >> "$HOME/events.jsonl"\n'
    counter = stage.artifact("counter", script)
    stage.install(counter, agent, scope=scope)
    status = stage.install(counter, agent, scope=scope, cwd=package)[agent]
    stage.play(stage.touch("file"), cwd=package, **trusting_the_root(agent))
    is_unread = "only at the top" in status["reason"]
    expected = ["my project", "package"]
    if is_unread:
        expected.remove("package")
    assert sorted(stage.recorded()) == expected


def test_copilot_does_not_run_a_hook_that_was_installed_for_claude(tmp_path):
    stage = Stage(tmp_path, "copilot")
    stage.install(
        stage.artifact("counter", RECORDER, triggers=("pre_action", "session_start")), "claude"
    )
    stage.play(stage.touch("file"))
    assert stage.has("file") and stage.recorded() == []


def test_claude_inside_another_agent_still_runs_its_hooks(tmp_path):
    stage = Stage(tmp_path, "claude")
    stage.install(stage.artifact(), "all")
    inherited = {"COPILOT_CLI": "1", "DEVIN_PROJECT_DIR": str(stage.project), "CURSOR_VERSION": "1"}
    assert guard_holds(stage, env=inherited)


def test_copilot_patches_are_read(tmp_path):
    stage = Stage(tmp_path, "copilot")
    stage.install(stage.artifact(tools=["write"]), "all")
    steps = [
        calls.write("codex", str(stage.project / name), "one") for name in ("forbidden", "fine")
    ]
    steps = [calls.call("apply_patch", input=step["input"]) for step in steps]
    stage.play(*steps, env={"COPILOT_MODEL": "gpt-5.4"})
    assert stage.has("fine") and not stage.has("forbidden")


def test_codex_runs_a_hook_exactly_when_hubbound_says_it_is_approved(tmp_path):
    stage = Stage(tmp_path, "codex")
    reviewing = {"without": ["--dangerously-bypass-hook-trust"]}
    assert stage.install(stage.artifact(), "codex")["codex"]["status"] == "limited"
    assert not guard_holds(stage, **reviewing)
    (stage.project / "forbidden").unlink()

    # The test plays the user who approves it.
    (entry,) = stage.entries("codex")
    key = json.dumps(f"{stage.config('codex')}:pre_tool_use:0:0")
    approval = approval_hash(Handler("PreToolUse", (), (), entry, {}))
    with open(stage.home / ".codex/config.toml", "a") as settings:
        settings.write(f'\n[hooks.state.{key}]\ntrusted_hash = "{approval}"\n')
    later = stage.artifact("later", RECORDER, tools=["shell"], timeout=120)
    assert stage.install(later, "codex")["codex"]["status"] == "installed"
    assert guard_holds(stage, **reviewing)


def test_a_hook_for_one_mcp_server_sees_its_calls(stage):
    server = {"command": "python3", "args": [str(REPO / "tests/agents/mcp_server.py")]}
    servers = {"mcpServers": {"demo": server}}
    arguments = []
    steps = [calls.call("mcp__demo__ping")]
    if stage.agent == "claude":
        arguments = ["--mcp-config", json.dumps(servers)]
    elif stage.agent == "copilot":
        servers["mcpServers"]["demo"] |= {"tools": ["*"]}
        arguments = ["--additional-mcp-config", json.dumps(servers)]
        steps = [calls.call("demo-ping")]
    elif stage.agent == "codex":
        arguments = [
            f"-cmcp_servers.demo.{key}={json.dumps(value)}" for key, value in server.items()
        ]
        steps = [{**calls.call("ping"), "namespace": "mcp__demo"}]
    else:
        stage.write(stage.config(stage.agent), json.dumps(servers))
        steps = [calls.call("tool_call", name="mcp__demo__ping", arguments={})]
        if stage.agent == "gemini":
            steps = [calls.call("mcp_demo_ping")]
    stage.install(stage.artifact("ours", RECORDER, tools=["mcp:demo"]), "all")
    stage.install(stage.artifact("other", RECORDER, tools=["mcp:other"]), "all")
    stage.play(stage.pause(), *steps, args=arguments)
    assert [event["tool_kind"] for event in stage.recorded()] == ["mcp"]

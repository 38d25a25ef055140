"""What HubBound says of a set-up is what the real agent does with it: trust, hiding, guests."""

import json

import pytest

from tests.agents import calls
from tests.agents.more_recipes import API
from tests.agents.stage import Stage
from tests.agents.test_main_job import guard_holds
from tests.agents.theirs import GROUP, has_run
from tests.world import RECORDER, REPO

pytestmark = pytest.mark.agents
# The test plays the user. Grok and Hermes keep what their flags grant, and the others do not.
TRUST = {
    "grok": None,
    "hermes": None,
    "pi": (".pi/agent/trust.json", "{{{}: true}}"),
    "vibe": (".vibe/trusted_folders.toml", "trusted = [{}]"),
}


def holds(stage, env=None, **options):
    """Whether the guard holds, which must be just when an install says so."""
    status = stage.install(stage.artifact(), stage.agent, scope=stage.scope, env=env)[stage.agent]
    is_held = guard_holds(stage, env=env, **options)
    (stage.project / "forbidden").unlink(missing_ok=True)
    assert is_held == (status["status"] == "installed"), status
    return is_held


@pytest.mark.parametrize("agent", TRUST)
def test_a_hook_runs_exactly_when_hubbound_says_it_is_trusted(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    assert not holds(stage, trust=False)
    if TRUST[agent]:
        name, text = TRUST[agent]
        stage.write(stage.home / name, text.format(json.dumps(str(stage.project))))
    else:
        stage.play()
    assert holds(stage, trust=False)


@pytest.mark.parametrize(
    ("agent", "name", "text", "is_held"),
    [
        ("droid", "~/.factory/hooks.json", '{"hooksDisabled": true}', False),
        ("droid", "~/.factory/settings.json", '{"hooks": {"hooksDisabled": true}}', False),
        ("droid", ".factory/hooks.json", '{"Stop": [{"matcher": "*"}]}', False),
        ("droid", ".factory/hooks.json", "\ufeff{}", False),
        ("goose", "~/.config/goose/settings.json", '{"disabledPlugins": ["hubbound"]}', False),
        ("kimi", "~/.kimi-code/config.toml", '[[hooks]]\nevent = "Later"\ncommand = "x"', False),
        ("kimi", "~/.kimi-code/config.toml", "\ufeffhooks = []", True),
        ("pi", "~/.pi/agent/settings.json", '{"extensions": ["!extensions/*.js"]}', False),
        ("vibe", "~/.vibe/hooks.toml", "\ufeff# mine", True),
        ("vibe", "~/.vibe/hooks.toml", "mine = {a = 1,}", False),
        ("hermes", "~/.hermes/config.yaml", "\ufeffhooks: {}\nhooks_auto_accept: true", True),
    ],
    ids=lambda value: ascii(value)[-24:],
)
def test_hubbound_knows_what_stops_all_hooks(tmp_path, agent, name, text, is_held):
    stage = Stage(tmp_path, agent)
    if agent in ("pi", "vibe"):
        stage.scope = "user"
    stage.write(name.replace("~", str(stage.home), 1), text)
    assert holds(stage, trust=False) == is_held


def test_goose_obeys_the_switch_in_its_config(tmp_path):
    stage = Stage(tmp_path, "goose")
    plugin = json.dumps(str(stage.project / ".agents/plugins/hubbound"))
    switch = f"plugins:\n  {plugin}:\n    enabled: false\n"
    stage.write(stage.home / ".config/goose/config.yaml", switch)
    assert not holds(stage)


@pytest.mark.parametrize(("event", "is_held"), [("pre_tool_call", False), ("post_tool_call", True)])
def test_an_administrators_config_replaces_an_event_in_hermes(tmp_path, event, is_held):
    stage = Stage(tmp_path, "hermes")
    folder = stage.home / "managed"
    stage.write(folder / "config.yaml", f"hooks_auto_accept: true\nhooks:\n  {event}: []\n")
    assert holds(stage, env={"HERMES_MANAGED_DIR": str(folder)}, trust=False) == is_held


def test_droids_older_file_keeps_running(tmp_path):
    stage = Stage(tmp_path, "droid")
    stage.write(".factory/hooks/hooks.json", json.dumps({"Stop": [GROUP]}))
    assert holds(stage) and has_run(stage)


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("openhands", ".openhands/hooks.json"),
        ("goose", ".agents/plugins/hubbound/hooks/hooks.json"),
    ],
)
def test_the_hook_that_hubbound_asks_about_is_really_hidden(tmp_path, agent, name):
    stage = Stage(tmp_path, agent)
    stage.write(stage.home / name, json.dumps({"hooks": {"PreToolUse": [GROUP]}}))
    assert "would hide" in stage.fails("install", stage.artifact(), "-p", agent)
    stage.install(stage.artifact(), agent, scope="user")
    assert guard_holds(stage) and has_run(stage)
    stage.run("install", stage.artifact(), "-p", agent, "--yes")
    assert guard_holds(stage) and not has_run(stage)


def test_goose_runs_the_projects_plugin_and_the_users(tmp_path):
    stage = Stage(tmp_path, "goose")
    for scope in ("user", "project"):
        stage.install(stage.artifact("counter", RECORDER), "goose", scope=scope)
    stage.play(stage.touch("file"))
    assert len(stage.recorded()) == 2


@pytest.mark.parametrize("scope", ["project", "user"])
def test_grok_runs_claudes_entry_as_it_is_written_and_each_hook_once(tmp_path, scope):
    stage = Stage(tmp_path, "grok")
    counter = stage.artifact("counter", RECORDER, triggers=("pre_action", "agent_stop"), needs=[])
    guard = stage.artifact(tools=["shell"])
    stage.run("install", guard, counter, "-p", "claude", "--scope", scope)
    for provider in ("claude", "grok"):
        stage.install(counter, provider, scope=scope)
        assert guard_holds(stage)
        # After one entry's block, Grok does not run the next.
        events = [e for e in stage.recorded() if "forbidden" not in str(e.get("tool_input"))]
        seen = [(event["provider"], event.get("tool_kind")) for event in events]
        assert seen == [(provider, "shell"), (provider, None)]


def test_pi_shows_a_guard_the_file_that_it_will_open(tmp_path):
    stage = Stage(tmp_path, "pi")
    stage.write("private/key", "hunter2")
    stage.run("install", "protect-paths", "-p", "pi", "--set", "deny=private/**")
    paths = ["@private/key", (stage.project / "private/key").as_uri()]
    text = stage.play(*(calls.read("pi", path) for path in paths)).model_text
    assert "protected by the option deny" in text and "hunter2" not in text


def test_emptying_stops_each_kind_of_clines_calls_and_the_run_goes_on(tmp_path):
    stage = Stage(tmp_path, "cline")
    stage.write("notes.txt", "needle hunter2\n")
    script = '#!/bin/sh\necho "no $HUBBOUND_TOOL_KIND" >&2\nexit 2\n'
    stage.install(stage.artifact(script=script, tools=["read", "search", "fetch"]), "cline")
    request = {"url": f"{API}/page", "prompt": "scripted"}
    text = stage.play(
        calls.read("cline", str(stage.project / "notes.txt")),
        calls.call("search_codebase", queries=["needle"]),
        stage.touch("between"),  # it gives up after three failed calls in a row
        calls.call("fetch_web_content", requests=[request]),
        stage.touch("harmless"),
    ).model_text
    assert all(f"no {kind}" in text for kind in ("read", "search", "fetch"))
    assert "hunter2" not in text and "HTTP 404" not in text and stage.has("harmless")


def test_opencodes_patches_are_read(tmp_path):
    stage = Stage(tmp_path, "opencode")
    stage.install(stage.artifact(tools=["write"]), "opencode")
    patches = [calls.write("codex", name, "one")["input"] for name in ("forbidden", "fine")]
    steps = [calls.call("apply_patch", patchText=patch) for patch in patches]
    stage.play(*steps, args=["--model=fake/gpt-5.4"])
    assert stage.has("fine") and not stage.has("forbidden")


def test_vibes_scripts_reach_the_guard(tmp_path):
    stage = Stage(tmp_path, "vibe")
    stage.install(stage.artifact(tools=["shell"]), "vibe")
    code = 'async function main() { return tools.process.start({command: "touch forbidden"}) }'
    stage.play(calls.call("run_typescript", code=code))
    assert stage.json("log")[0]["answer"] == "block" and not stage.has("forbidden")


_SERVER = {"command": "python3", "args": [str(REPO / "tests/agents/mcp_server.py")]}
_SERVERS = json.dumps({"mcpServers": {"demo": _SERVER}})
_WORDS = ["python3", *_SERVER["args"]]
_LOCAL = json.dumps({"mcp": {"demo": {"type": "local", "command": _WORDS}}})
_TABLE = f'command = "python3"\nargs = {json.dumps(_SERVER["args"])}\n'
_STDIO = {"demo": {"enabled": True, "type": "stdio", "name": "demo", "cmd": "python3", **_SERVER}}
# The file under the home folder that gains a server, and the call of its tool.
MCP = {
    "cline": (".cline/data/settings/cline_mcp_settings.json", _SERVERS, calls.call("demo__ping")),
    "droid": (".factory/mcp.json", _SERVERS, calls.call("demo___ping")),
    "goose": (
        ".config/goose/config.yaml",
        json.dumps({"extensions": _STDIO}),
        calls.call("demo__ping"),
    ),
    "grok": (
        ".grok/config.toml",
        f"[mcp_servers.demo]\n{_TABLE}",
        calls.call("use_tool", tool_name="demo__ping", tool_input={}),
    ),
    "kimi": (".kimi-code/mcp.json", _SERVERS, calls.call("mcp__demo__ping")),
    "opencode": (".config/opencode/opencode.json", _LOCAL, calls.call("demo_ping")),
    "vibe": (
        ".vibe/config.toml",
        f'[[mcp_servers]]\nname = "demo"\ntransport = "stdio"\n{_TABLE}',
        calls.call(
            "run_typescript", code="async function main() { return tools.mcp_demo.ping({}) }"
        ),
    ),
}


@pytest.mark.parametrize("agent", MCP)
def test_a_hook_for_one_mcp_server_sees_its_calls(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    name, text, step = MCP[agent]
    settings = stage.home / name
    stage.write(settings, (settings.read_text() if settings.exists() else "") + text)
    for server in ("demo", "other"):
        hook = stage.artifact(server, RECORDER, tools=[f"mcp:{server}"])
        stage.install(hook, agent, scope=stage.scope)
    stage.play(stage.pause(), step)
    assert [event["tool_kind"] for event in stage.recorded()] == ["mcp"]

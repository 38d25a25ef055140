"""Every tool that a real agent offers is accounted for, and the less usual ones reach guards."""

import pytest

from tests.agents import calls
from tests.agents.adapters import known_tools
from tests.agents.homes import API
from tests.agents.offers import NEVER_CALLED, offered
from tests.agents.recipes import CORE_AGENTS
from tests.agents.stage import Stage
from tests.world import RECORDER

pytestmark = pytest.mark.agents
# Claude offers Grep and Glob only when they are asked for.
ARGUMENTS = {"claude": ["--allowedTools", "Bash,Grep,Glob,Monitor"]}
MODELS = {"copilot": ("fake-model", "gpt-5.4", "claude-sonnet-4.5")}
# Codex finds deferred tools by the words of their descriptions.
EVERYDAY_WORDS = "agent goal user input file image plan mcp resource tool run get list a the to"
# One tool that is offered only under some condition, to show that the listing found those.
HIDDEN = {"claude": "Monitor", "codex": "close_agent", "copilot": "apply_patch", "qwen": "monitor"}
SEEN_AS = {"exec_command": "Bash"}


@pytest.mark.parametrize("agent", CORE_AGENTS)
def test_the_adapter_accounts_for_every_tool_that_the_agent_offers(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    steps = []
    if agent == "codex":
        steps.append(calls.call("tool_search", query=EVERYDAY_WORDS, limit=100))
    tools = set()
    for model in MODELS.get(agent, [""]):
        result = stage.play(*steps, args=ARGUMENTS.get(agent, []), env={"COPILOT_MODEL": model})
        tools |= offered(result)
    assert HIDDEN.get(agent, "read_file") in [name for _, name in tools]

    known = known_tools(agent) | NEVER_CALLED
    unknown = [
        (namespace, name)
        for namespace, name in tools
        if known.isdisjoint([SEEN_AS.get(name, name), namespace + name])
    ]
    assert unknown == []


def unusual_calls(agent, project):
    """Calls that a guard must stop, each with its tool's name and kind as a hook sees them."""
    search = {"pattern": "SECRET", "glob": ".env*"}
    monitor = {"command": "touch forbidden", "description": "scripted"}
    return {
        "claude": [
            (calls.call("Monitor", **monitor, timeout_ms=1000), "Monitor", "shell"),
            (calls.call("Grep", **search, output_mode="content"), "Grep", "search"),
        ],
        "codex": [(calls.call("view_image", path=f"{project}/.env"), "view_image", "read")],
        "gemini": [
            (
                calls.call("grep_search", pattern="SECRET", include_pattern=".env*"),
                "grep_search",
                "search",
            )
        ],
        "copilot": [(calls.call("grep", **search, output_mode="content"), "grep", "search")],
        "qwen": [
            (calls.call("tool_call", name="monitor", arguments=monitor), "monitor", "shell"),
            (calls.call("grep_search", **search), "grep_search", "search"),
        ],
    }[agent]


@pytest.mark.parametrize("agent", CORE_AGENTS)
def test_unusual_calls_reach_the_guards_and_a_shell_call_has_its_own_folder(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    stage.write(".env", "SECRET=hunter2\n")
    folder = stage.write("sub/file", "").parent
    guard = stage.artifact(tools=["shell"])
    stage.run("install", guard, "protect-paths", stage.artifact("seer", RECORDER), "-p", agent)
    guarded = unusual_calls(agent, stage.project)
    loading = {
        "claude": [calls.call("ToolSearch", query="select:Monitor")],
        "qwen": [calls.call("tool_search", query="select:monitor")],
    }.get(agent, [])
    shell = stage.touch("here")
    key = {"codex": "workdir", "gemini": "dir_path", "qwen": "directory"}.get(agent)
    if key:
        shell["arguments"][key] = str(folder)
    else:
        folder = stage.project  # its shell tool takes no folder

    steps = [*loading, *(step for step, _, _ in guarded), shell]
    text = stage.play(*steps, args=ARGUMENTS.get(agent, [])).model_text
    *events, last = stage.recorded()[len(loading) :]
    assert [(e["tool_name"], e["tool_kind"]) for e in events] == [row[1:] for row in guarded]
    blocks = [entry for entry in stage.json("log") if entry["answer"] == "block"]
    assert len(blocks) == len(guarded)
    assert "may hold secrets" in text and "hunter2" not in text and not stage.has("forbidden")
    assert last["cwd"] == str(folder) and (folder / "here").exists()


def test_copilot_patches_are_read(tmp_path):
    stage = Stage(tmp_path, "copilot")
    stage.install(stage.artifact(tools=["write"]), "all")
    steps = [
        calls.write("codex", str(stage.project / name), "one") for name in ("forbidden", "fine")
    ]
    steps = [calls.call("apply_patch", input=step["input"]) for step in steps]
    stage.play(*steps, env={"COPILOT_MODEL": "gpt-5.4"})
    assert stage.has("fine") and not stage.has("forbidden")


def test_opencodes_patches_are_read(tmp_path):
    stage = Stage(tmp_path, "opencode")
    stage.install(stage.artifact(tools=["write"]), "opencode")
    patches = [calls.write("codex", name, "one")["input"] for name in ("forbidden", "fine")]
    steps = [calls.call("apply_patch", patchText=patch) for patch in patches]
    stage.play(*steps, args=["--model=fake/gpt-5.4"])
    assert stage.has("fine") and not stage.has("forbidden")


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


def test_vibes_scripts_reach_the_guard(tmp_path):
    stage = Stage(tmp_path, "vibe")
    stage.install(stage.artifact(tools=["shell"]), "vibe")
    code = 'async function main() { return tools.process.start({command: "touch forbidden"}) }'
    stage.play(calls.call("run_typescript", code=code))
    assert stage.json("log")[0]["answer"] == "block" and not stage.has("forbidden")

"""Every tool that a real agent offers is accounted for, and the less usual ones reach guards."""

import re

import pytest

from tests.agents.calls import call
from tests.agents.harness import adapter_of
from tests.agents.recipes import AGENTS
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
NEVER_CALLED = {"DeferredToolPlaceholder", "session_title"}


def declared(tools, namespace=""):
    """Each namespace and name in a list of tool definitions of any protocol."""
    for tool in tools:
        tool = tool.get("function") or tool.get("custom") or tool
        if inner := tool.get("functionDeclarations") or tool.get("tools"):
            yield from declared(inner, tool.get("name", ""))
        else:
            yield namespace, tool.get("name") or tool["type"]


def offered(result):
    tools = set()
    for request in result.requests:
        for part in (request["body"], *request["body"].get("input", [])):
            tools.update(declared(part.get("tools", [])))
    deferred = re.findall(r'(?m)^- "(\w+)": ', result.model_text)
    for names in re.findall(r"before calling them:\n((?:\w+\n)+)", result.model_text):
        deferred += names.split()
    return tools | {("", name) for name in deferred}


@pytest.mark.parametrize("agent", AGENTS)
def test_the_adapter_accounts_for_every_tool_that_the_agent_offers(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    steps = {"codex": [call("tool_search", query=EVERYDAY_WORDS, limit=100)]}.get(agent, [])
    tools = set()
    for model in MODELS.get(agent, [""]):
        result = stage.play(*steps, args=ARGUMENTS.get(agent, []), env={"COPILOT_MODEL": model})
        tools |= offered(result)
    assert HIDDEN.get(agent, "read_file") in [name for _, name in tools]

    adapter = adapter_of(agent)
    gaps = [tool for gap in adapter["gaps"] for tool in gap["tools"]]
    known = {*adapter["tools"], *adapter["harmless"], *gaps, *NEVER_CALLED}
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
            (call("Monitor", **monitor, timeout_ms=1000), "Monitor", "shell"),
            (call("Grep", **search, output_mode="content"), "Grep", "search"),
        ],
        "codex": [(call("view_image", path=f"{project}/.env"), "view_image", "read")],
        "gemini": [
            (
                call("grep_search", pattern="SECRET", include_pattern=".env*"),
                "grep_search",
                "search",
            )
        ],
        "copilot": [(call("grep", **search, output_mode="content"), "grep", "search")],
        "qwen": [
            (call("tool_call", name="monitor", arguments=monitor), "monitor", "shell"),
            (call("grep_search", **search), "grep_search", "search"),
        ],
    }[agent]


@pytest.mark.parametrize("agent", AGENTS)
def test_unusual_calls_reach_the_guards_and_a_shell_call_has_its_own_folder(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    stage.write(".env", "SECRET=hunter2\n")
    folder = stage.write("sub/file", "").parent
    guard = stage.artifact(tools=["shell"])
    stage.run("install", guard, "protect-paths", stage.artifact("seer", RECORDER), "-p", agent)
    guarded = unusual_calls(agent, stage.project)
    loading = {
        "claude": [call("ToolSearch", query="select:Monitor")],
        "qwen": [call("tool_search", query="select:monitor")],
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

"""Each agent's less usual tools and events, as a hook sees them through the registered command."""

import pytest

from tests.world import RECORDER, World, payload, shell_call


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("tools"))
    triggers = ("pre_action", "post_action_batch", "agent_error")
    world.install(world.artifact("recorder", RECORDER, triggers=triggers), "all")
    return world


def seen(world, provider, native, trigger="pre_action"):
    assert world.fire(provider, native, trigger).passes
    (event,) = world.recorded()
    return event


@pytest.mark.parametrize(
    ("provider", "tool", "arguments", "kind", "paths"),
    [
        ("bob", "office_read", {"path": "a"}, "read", ["a"]),
        ("devin", "write_to_process", {"text_input": "ls"}, "shell", []),
        ("devin", "find_file_by_name", {"pattern": "*", "path": "a"}, "search", ["a"]),
        ("xbot", "feishu_send_file", {"file_path": "a"}, "read", ["a"]),
        ("xbot", "feishu_upload_file", {"file_path": "a", "file_name": "b"}, "read", ["a"]),
        ("xbot", "feishu_download_file", {"output_path": "a"}, "write", ["a"]),
        ("xbot", "ManageTools", {"mcp_config": '{"command": "npx"}'}, "shell", []),
        ("xbot", "ManageTools", {"action": "list_mcp"}, "other", []),
        ("xbot", "Skill", {"name": "s", "file": "a"}, "read", ["a"]),
        ("cursor", "List", {"file_path": "a"}, "read", ["a"]),
        ("cursor", "ReadLints", {"file_path": "a"}, "read", ["a"]),
        ("cursor", "FetchMcpResource", {"uri": "x:y", "download_path": "a"}, "write", ["a"]),
        ("cursor", "FetchMcpResource", {"uri": "x:y"}, "other", []),
        ("claude", "Monitor", {"ws": {"url": "ws://example.com"}}, "other", []),
        ("qwen", "zoom_image", {"file_path": "a"}, "read", ["a"]),
    ],
)
def test_a_tool_has_its_kind_and_paths(watched, provider, tool, arguments, kind, paths):
    call = shell_call(provider, "", watched.project) | {"tool_name": tool, "tool_input": arguments}
    event = seen(watched, provider, call)
    assert event["tool_kind"] == kind and "possible_kinds" not in event
    assert event["paths"] == [str(watched.project / path) for path in paths]


@pytest.mark.parametrize(("provider", "tool"), [("claude", "Monitor"), ("qwen", "monitor")])
def test_a_monitor_is_a_shell_call(watched, provider, tool):
    event = seen(watched, provider, payload(provider, f"PreToolUse-{tool}", watched.project))
    assert (event["tool_kind"], event["tool_input"]["command"]) == ("shell", "echo hi")


def test_looking_at_an_image_is_a_read(watched):
    event = seen(watched, "codex", payload("codex", "PreToolUse-view_image", watched.project))
    assert (event["tool_kind"], event["paths"]) == ("read", [str(watched.project / ".env")])


@pytest.mark.parametrize(
    ("provider", "name"), [("claude", "StopFailure"), ("copilot", "errorOccurred")]
)
def test_an_agent_error_carries_its_text(watched, provider, name):
    event = seen(watched, provider, payload(provider, name, watched.project), "agent_error")
    assert "refused" in event["error"] and "stack" not in event["error"]


def test_qwen_reports_a_batch(watched):
    batch = payload("qwen", "PostToolBatch", watched.project)
    assert seen(watched, "qwen", batch, "post_action_batch")["native"]["tool_calls"]


def test_an_install_shows_what_no_hook_of_that_kind_can_see(world):
    shell = world.install(world.artifact(tools=["shell"]), "codex", "cursor", "xbot")
    assert "write_stdin" in shell["codex"]["gap"] and "worktree" in shell["xbot"]["gap"]
    assert shell["cursor"]["status"] == "installed" and "WriteShellStdin" in shell["cursor"]["gap"]
    assert world.install(world.artifact(tools=["write"]), "cursor")["cursor"]["gap"] == ""


def test_a_block_after_a_call_only_tells_the_model(world):
    reply = {"decision": "block", "reason": "mend it" + "!" * 11_000}
    hook = world.answering("late", reply, triggers=("post_action",), needs=["block"])
    statuses = world.install(hook, "codex", "gemini", "cursor", "xbot")
    assert [name for name, status in statuses.items() if "cannot" in status["reason"]] == ["xbot"]

    def answer(provider, name):
        return world.fire(provider, payload(provider, name, world.project), "post_action")

    for heard in (answer("codex", "PostToolUse-Bash"), answer("gemini", "AfterTool-replace")):
        assert "decision" not in heard.json
        assert heard.specific["additionalContext"].startswith(reply["reason"][:9_000])
    # Cursor would drop more.
    told = answer("cursor", "postToolUse-Shell").json["additional_context"]
    assert len(told) == 10_000 and told.startswith(reply["reason"][:9_000])

"""One artifact gets the same neutral event from every provider."""

import json

import pytest

from hubbound.artifact.vocabulary import TRIGGERS
from hubbound.runtime.event.patch import read_patch
from tests.sizes import sizes
from tests.world import PATCH, PROVIDERS, RECORDER, REPO, WRITES, World, payload, shell_call


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("events"))
    script = RECORDER + 'env -0 > "$HOME/env"; pwd > "$HOME/pwd"\n'
    world.install(world.artifact("recorder", script, triggers=TRIGGERS), "all")
    return world


def seen(world, provider, call, trigger="pre_action", **options):
    assert world.fire(provider, call, trigger, **options).passes
    (event,) = world.recorded()
    return event


def variables(world):
    return dict(item.split("=", 1) for item in (world.home / "env").read_text().split("\0") if item)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_shell_call_gives_the_same_keys_and_variables(world, provider):
    command = "echo \"$(touch pwned)\" 'é'\nls"
    call = shell_call(provider, command, world.project)
    event = seen(world, provider, call)
    assert [key for key in event if key not in ("transcript_path", "call_id")] == [
        "trigger",
        "provider",
        "session_id",
        "project_dir",
        "cwd",
        "tool_kind",
        "tool_name",
        "tool_input",
        "paths",
        "shell",
        "native",
    ]
    assert (event["provider"], event["tool_kind"]) == (provider, "shell")
    assert (event["paths"], event["native"]) == ([], call)
    assert event["tool_input"]["command"] == command and event["session_id"]
    assert event["project_dir"] == event["cwd"] == str(world.project)
    assert (world.home / "pwd").read_text().strip() == str(world.project)
    ours = {name: value for name, value in variables(world).items() if name.startswith("HUBBOUND")}
    assert ours.pop("HUBBOUND_SESSION_DIR").startswith(f"{world.state}/sessions/")
    assert ours.pop("HUBBOUND_STARTED_BY").endswith(" recorder pre_action hook.sh\n")
    assert ours == {
        "HUBBOUND_TRIGGER": "pre_action",
        "HUBBOUND_PROVIDER": provider,
        "HUBBOUND_PROJECT_DIR": str(world.project),
        "HUBBOUND_HOOK_DIR": str(world.store / "hooks/recorder"),
        "HUBBOUND_DATA_DIR": str(world.state / "data/recorder"),
        "HUBBOUND_TOOL_KIND": "shell",
        "HUBBOUND_COMMAND": command,
        "HUBBOUND_SHELL": "sh",
        "HUBBOUND_PATHS": "",
        "HUBBOUND_PROMPT": "",
    }
    assert (world.state / "data/recorder").is_dir() and not (world.project / "pwned").exists()


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_write_gives_its_path_and_content(world, provider):
    event = seen(world, provider, payload(provider, WRITES[provider], world.project))
    assert (event["tool_kind"], event["paths"]) == ("write", [str(world.project / "note.txt")])
    assert event["tool_input"]["content"] == "one\n"
    assert event["tool_input"]["file_path"].endswith("note.txt")
    assert variables(world)["HUBBOUND_COMMAND"] == ""


def assert_is_read(world, provider, name, trigger):
    """The values are those that the payloads were recorded with."""
    event = seen(world, provider, payload(provider, name, world.project), trigger)
    where = f"{provider}/{name}"
    assert event["cwd"] == str(world.project), where
    assert event.get("tool_kind") != "other", where
    if "prompt" in event:
        assert event["prompt"] in ("hello", "Follow the script."), where
    sources = ["startup"] if trigger == "session_start" else ["auto", "", None]
    assert event.get("source") in sources, where
    if event.get("tool_kind") == "shell" and trigger == "post_action":
        assert event["tool_output"].startswith(("hello", "hi")), where
    arguments = event.get("tool_input", {})
    if "old_string" in arguments:
        assert (arguments["old_string"], arguments["new_string"]) == ("one", "two"), where


@pytest.mark.parametrize("stride", sizes(4, 1))
def test_every_recorded_payload_of_a_mapped_event_is_read(world, stride):
    count = 0
    for info in world.json("providers", *PROVIDERS):
        triggers = {event["name"]: trigger for trigger, event in info["events"].items()}
        for path in sorted((REPO / "tests/payloads" / info["name"]).glob("*.json"))[::stride]:
            if trigger := triggers.get(path.stem.partition("-")[0]):
                assert_is_read(world, info["name"], path.stem, trigger)
                count += 1
    assert count > (100 if stride == 1 else 20)


def test_bobs_other_spelling_is_read_behind_a_bom(world):
    call = payload("bob-web", "PostToolUse-write_file", world.project)
    event = seen(world, "bob", b"\xef\xbb\xbf" + json.dumps(call, indent=2).encode(), "post_action")
    assert event["paths"] == [str(world.project / "src/index.ts")]
    assert event["tool_output"] == "File written successfully"


def test_arguments_sent_as_a_string_are_parsed(world):
    call = shell_call("copilot", "ls", world.project)
    event = seen(world, "copilot", {**call, "toolArgs": '{"command": "ls"}'})
    assert event["tool_input"] == {"command": "ls"}


@pytest.mark.parametrize("provider", ["codex", "copilot", "devin"])
def test_a_patch_names_every_file(world, provider):
    call = shell_call(provider, "", world.project)
    if provider == "copilot":
        call |= {"toolName": "apply_patch", "toolArgs": PATCH}
    else:
        call |= {"tool_name": "apply_patch", "tool_input": {"command": PATCH}}
    event = seen(world, provider, call)
    expected = [*(str(world.project / name) for name in ("a.txt", "b.txt", "c.txt")), "/etc/d"]
    assert event["paths"] == variables(world)["HUBBOUND_PATHS"].split("\n") == expected
    assert event["tool_input"]["content"] == "one\ntwo\n"


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("*** Add File: a\r\n+x\r\n  *** Delete File: b \r\n", ["a", "b"]),
        ("*** Add File: a\n+*** Delete File: b\n+x\u2028*** Delete File: c", ["a"]),
        ("*** Add File: a: b\n*** Add File:\n+x", ["a: b"]),
        ("+orphan\n-line", []),
    ],
)
def test_only_a_patchs_real_headers_name_files(text, paths):
    assert [change.path for change in read_patch(text)] == paths


@pytest.mark.parametrize(
    ("provider", "trigger", "name", "change"),
    [
        ("qwen", "prompt_submit", "UserPromptSubmit", {"prompt": "", "submitted_prompt": None}),
        ("copilot", "agent_stop", "agentStop", {"parentAgentId": "1", "agentId": "2"}),
        ("codex", "prompt_submit", "UserPromptSubmit", {"agent_id": "2"}),
    ],
)
def test_false_firings_are_dropped(world, provider, trigger, name, change):
    assert world.fire(provider, payload(provider, name, world.project) | change, trigger).passes
    assert world.recorded() == []


@pytest.mark.parametrize(
    ("borrower", "folder", "name", "env"),
    [
        ("devin", "devin", "PreToolUse-exec", {}),
        ("cursor", "cursor", "preToolUse-Shell", {}),
        ("copilot", "copilot-pascal", "PreToolUse-Bash", {"COPILOT_CLI": "1"}),
    ],
)
def test_a_borrowed_claude_registration_does_nothing(world, borrower, folder, name, env):
    call = payload(folder, name, world.project)
    assert world.execute(world.command("claude"), borrower, call, env=env).passes
    assert world.recorded() == []


def test_claude_started_inside_another_agent_runs_its_hooks(world):
    inherited = {"COPILOT_CLI": "1", "DEVIN_PROJECT_DIR": "/elsewhere", "CURSOR_VERSION": "1"}
    event = seen(world, "claude", shell_call("claude", "ls", world.project), env=inherited)
    assert event["provider"] == "claude"


@pytest.mark.parametrize("shell", ["/bin/sh", "/bin/bash"])
def test_cursors_payload_is_read_from_a_here_document(world, shell):
    call = shell_call("cursor", "echo $(touch pwned)", world.project)
    command = f"{world.command('cursor')} <<'CURSOR_HOOK_EOF'\n{json.dumps(call)}\nCURSOR_HOOK_EOF"
    assert world.execute(command, "cursor", b"", shell=shell).stdout.strip() == "{}"
    assert [event["native"] for event in world.recorded()] == [call]
    assert not (world.project / "pwned").exists()


@pytest.mark.parametrize(
    "style", [{}, {"separators": (",", ":")}, {"indent": 1}, {"ensure_ascii": False}]
)
def test_a_large_event_is_the_same_however_it_is_spelt(world, style):
    content = 'é "quoted" \\ \n' * 20_000
    call = payload("copilot", "preToolUse-create", world.project)
    call["toolArgs"] |= {"file_text": content, "empty": {}, "deep": {"list": [content, 1.5, None]}}
    event = seen(world, "copilot", json.dumps(call, **style).encode() + b"\n")
    assert event["native"] == call
    assert event["tool_input"] == {
        **call["toolArgs"],
        "content": content,
        "file_path": call["toolArgs"]["path"],
    }


@pytest.mark.parametrize("ending", ["", "} x", ",}", ',"a"}', ",1:2}", ' "a":1}'])
def test_a_large_event_that_is_broken_is_not_passed_on(world, ending):
    broken = json.dumps({"tool_name": "exec", "pad": "x" * 100_000})[:-1] + ending
    assert "cannot be read" in world.fire("devin", broken.encode()).stderr
    assert world.recorded() == []

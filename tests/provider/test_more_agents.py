"""The agents that run commands from other configs than Claude Code's, without the real programs."""

import json
import shutil

import pytest

from hubbound.artifact.manifest import TRIGGERS
from tests.provider.agents import FILES, file_of, fire, reason
from tests.sizes import sizes
from tests.world import RECORDER, REPO, World, payload


@pytest.mark.parametrize("scope", ["project", "user"])
def test_a_guard_holds_in_each_and_leaves_no_trace(tmp_path, scope):
    world = World(tmp_path, home='l\'homé $x "y"', project="a $b é")
    providers = [provider for provider in FILES if scope in FILES[provider]]
    before = world.snapshot()
    world.install(world.artifact(tools=["shell"]), *providers, "opencode", "pi", scope=scope)
    installed = world.snapshot()
    world.install(world.artifact(tools=["shell"]), *providers, scope=scope)
    assert world.snapshot() == installed
    world.run("sync", "--check", "--scope", scope)
    files = {provider: file_of(world, provider, scope) for provider in providers}
    for provider, file in files.items():
        assert reason(world, provider, file, "forbidden") == "that is forbidden", provider
        assert reason(world, provider, file, "ls") == ""
    store = world.store if scope == "project" else world.home / ".local/share/hubbound"
    shutil.move(store, tmp_path / "away")
    assert not any(reason(world, *pair, "forbidden") for pair in files.items())
    shutil.move(tmp_path / "away", store)
    world.run("uninstall", "guard", "--scope", scope)
    assert world.snapshot() == before


def test_moved_folders_are_honoured_and_found_again_without_their_variables(world):
    places = {
        "CLINE_DIR": "hooks/PreToolUse.sh",
        "FACTORY_HOME_OVERRIDE": ".factory/hooks.json",
        "GOOSE_PATH_ROOT": ".agents/plugins/hubbound-user/hooks/hooks.json",
        "GROK_HOME": "hooks/hubbound.json",
        "HERMES_HOME": "config.yaml",
        "KIMI_CODE_HOME": "config.toml",
        "PI_CODING_AGENT_DIR": "extensions/hubbound.js",
        "VIBE_HOME": "hooks.toml",
        "XDG_CONFIG_HOME": "kilo/plugins/hubbound.js",
    }
    before = world.snapshot()
    env = {variable: str(world.home / variable) for variable in places}
    world.install(world.artifact(), "all", scope="user", env=env)
    assert all((world.home / variable / file).is_file() for variable, file in places.items())
    world.run("uninstall", "guard", "--scope", "user")
    assert world.snapshot() == before


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("watched"))
    world.install(world.artifact("recorder", RECORDER, triggers=TRIGGERS), *FILES, scope="user")
    return world


def seen(world, provider, native, trigger):
    file = file_of(world, provider, "user")
    if provider == "cline":
        (file,) = [path for path in file.parent.iterdir() if f" {trigger} " in path.read_text()]
    fire(world, provider, file, native, trigger)
    (event,) = world.recorded()
    return event


@pytest.mark.parametrize("stride", sizes(8, 1))
def test_every_recorded_payload_of_a_mapped_event_is_read(watched, stride):
    count = 0
    for info in watched.json("providers", *FILES):
        provider = info["name"]
        triggers = {event["name"]: trigger for trigger, event in info["events"].items()}
        for path in sorted((REPO / "tests/payloads" / provider).glob("*.json"))[::stride]:
            trigger = triggers.get(path.stem.partition("-")[0])
            if trigger and path.stem != "Stop-shutdown":
                native = payload(provider, path.stem, watched.project)
                event = seen(watched, provider, native, trigger)
                count += 1
                assert event["cwd"] == str(watched.project) and event["session_id"], path
                assert event.get("tool_kind") != "other", path
                assert event.get("paths") or event.get("tool_kind") in (None, "shell"), path
    assert count > 90 // stride


@pytest.mark.parametrize(
    ("provider", "name", "trigger", "field", "text"),
    [
        ("cline", "PostToolUse-run_commands", "post_action", "tool_output", "hello\n"),
        ("hermes", "post_tool_call-terminal", "post_action", "tool_output", "hello"),
        ("hermes", "pre_verify", "agent_stop", "last_message", "HARNESS-DONE"),
        ("kimi", "PostToolUseFailure-Bash", "post_action_failure", "error", "oops\nCommand"),
        ("kimi", "UserPromptSubmit", "prompt_submit", "prompt", "HARNESS-MAIN-TASK"),
        ("openhands", "PostToolUse-terminal", "post_action", "tool_output", "hello"),
        ("openhands", "PreToolUse-file_editor-view", "pre_action", "tool_kind", "read"),
        ("vibe", "post_tool-read_file", "post_action", "tool_output", "one\n"),
    ],
)
def test_a_recorded_payload_gives_its_neutral_field(watched, provider, name, trigger, field, text):
    event = seen(watched, provider, payload(provider, name, watched.project), trigger)
    assert event[field].startswith(text)


@pytest.mark.parametrize(
    ("tool", "arguments", "command", "paths"),
    [
        ("run_commands", {"commands": ["ls", "pwd"]}, "ls\npwd", []),
        ("run_commands", {"commands": [{"command": "ls", "args": ["a b"]}]}, "ls 'a b'", []),
        ("run_commands", ["ls"], "ls", []),
        ("read_files", {"files": [{"path": "a"}, {"path": "b", "start_line": 1}]}, None, "ab"),
    ],
)
def test_a_guard_sees_all_of_clines_lists(watched, tool, arguments, command, paths):
    native = payload("cline", "PreToolUse-run_commands", watched.project)
    native["tool_call"] |= {"name": tool, "input": arguments}
    event = seen(watched, "cline", native, "pre_action")
    assert event["tool_input"].get("command") == command
    assert event["paths"] == [str(watched.project / path) for path in paths]


def test_a_guard_sees_every_file_of_a_patch_in_hermes(watched):
    patch = "*** Begin Patch\n*** Delete File: a\n*** Move File: b -> c\n*** End Patch"
    native = payload("hermes", "pre_tool_call-patch", watched.project)
    native["tool_input"] = {"mode": "patch", "patch": patch}
    event = seen(watched, "hermes", native, "pre_action")
    assert event["paths"] == [str(watched.project / name) for name in "abc"]


def test_agents_are_found_by_their_own_signs_only(world):
    for program in ("goose", "pi"):  # other tools have these names
        world.write(world.bin / program, "", 0o755)
    (world.home / ".agents/plugins").mkdir(parents=True)
    assert not any(info["detected"] for info in world.json("providers"))
    world.write(world.bin / "droid", "", 0o755)
    world.write("opencode.json", "{}")
    (world.home / ".config/goose").mkdir(parents=True)
    found = [info["name"] for info in world.json("providers") if info["detected"]]
    assert found == ["droid", "goose", "opencode"]


@pytest.mark.parametrize(
    ("provider", "name", "text"),
    [
        ("grok", ".grok/trusted_folders.toml", "[folders.PROJECT]\ntrusted = true\n"),
        ("pi", ".pi/agent/trust.json", "{PARENT: true}"),
        ("pi", ".pi/agent/settings.json", '{"defaultProjectTrust": "always"}'),
        ("vibe", ".vibe/trusted_folders.toml", "trusted = [PROJECT]\nuntrusted = [PARENT]\n"),
    ],
)
def test_trust_is_reported_and_never_written(world, provider, name, text):
    status = world.install(world.artifact(), provider)[provider]
    assert status["status"] == "limited" and "trust the folder" in status["reason"]
    assert not (world.home / name).parent.exists()
    for word, folder in {"PROJECT": world.project, "PARENT": world.root}.items():
        text = text.replace(word, json.dumps(str(folder)))
    world.write(world.home / name, text)
    assert world.install(world.artifact(), provider)[provider]["status"] == "installed"


def test_hermes_consent_is_reported_and_never_written(world):
    def status():
        return world.install(world.artifact(), "hermes", scope="user")["hermes"]

    folder = world.home / ".hermes"
    assert "no consent" in status()["reason"]
    assert [path.name for path in folder.iterdir()] == ["config.yaml"]
    run = f"{world.home}/.local/share/hubbound/run"
    command = f"""sh -c '[ ! -f "$0" ] || . "$0"' "{run}" hermes pre_action"""
    approvals = {"approvals": [{"event": "pre_tool_call", "command": command}]}
    world.write(folder / "shell-hooks-allowlist.json", json.dumps(approvals))
    assert status()["status"] == "installed"
    world.write(folder / "active_profile", "work\n")
    assert "HERMES_HOME=~/.hermes/profiles/work" in status()["reason"]


def test_protect_paths_guards_each_file_that_any_adapter_writes(world):
    adapter = (
        'format = 1\nname = "acme"\ntitle = "Acme"\nreply = "claude"\nhome = {default = ".acme"}\n'
        'scopes.project.file = "acme/on.json"\nevents.pre_action.name = "PreToolUse"\n'
    )
    world.write(world.home / ".config/hubbound/adapters/acme.toml", adapter)
    before = world.snapshot()
    world.install(world.artifact(), "all", scope="user")
    world.run("install", "protect-paths", "-pall", "--yes")
    written = [name for name in world.snapshot().keys() - before if (world.root / name).is_file()]
    configs = [name for name in written if "hubbound/" not in name.replace("plugins/hubbound", "")]
    assert len(configs) > 40
    moved = world.root / "moved"
    others = [".kilo", ".factory/settings.json", "~/.hermes/shell-hooks-allowlist.json"]
    paths = [*(f"'{world.root / name}'" for name in configs), *others, f"{moved}/config.toml"]
    command = "rm " + " ".join([*paths, ".pi/notes.md", ".config", ".agents/skills/a.md"])
    told = world.shell("claude", command, env={"KIMI_CODE_HOME": str(moved)}).reason
    assert "configures the agent's hooks" in told and f"; and {len(paths) - 5} more" in told


def test_a_found_agent_without_the_scope_is_named_but_does_not_fail_strict(world):
    for folder in (".bob", ".kimi-code"):
        (world.home / folder).mkdir()
    assert "Kimi Code has no file for project scope" in world.run("install", world.artifact())
    world.run("install", world.artifact("second"), "--strict")

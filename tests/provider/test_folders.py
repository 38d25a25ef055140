"""Agents are found by their own signs, and their user folders where a variable has moved them."""

import pytest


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


def test_a_found_agent_without_the_scope_is_named_but_does_not_fail_strict(world):
    for folder in (".bob", ".kimi-code"):
        (world.home / folder).mkdir()
    assert "Kimi Code has no file for project scope" in world.run("install", world.artifact())
    world.run("install", world.artifact("second"), "--strict")


@pytest.mark.parametrize(
    ("provider", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("xbot", "XBOT_HOME", "hooks.json"),
        ("devin", "XDG_CONFIG_HOME", "devin/config.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "hooks/hubbound.json"),
        ("qwen", "QWEN_HOME", "settings.json"),
    ],
)
def test_a_moved_folder_is_honoured_and_found_again_without_its_variable(
    world, provider, variable, file
):
    before, moved = world.snapshot(), world.home / "moved"
    world.install(world.artifact(), provider, scope="user", env={variable: str(moved)})
    assert world.shell(provider, "forbidden", config=moved / file).reason
    world.run("uninstall", "guard", "--scope", "user")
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

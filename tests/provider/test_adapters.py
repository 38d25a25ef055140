import re

import pytest

from tests.world import REPO, shell_call


def documented_adapter():
    return re.search(r"```toml\n(.*?)```", (REPO / "docs/adapters.md").read_text(), re.DOTALL)[1]


@pytest.fixture
def acme(world):
    return world.write(world.home / ".config/hubbound/adapters/acme.toml", documented_adapter())


def fire_acme(world, command):
    call = {**shell_call("claude", command, world.project), "tool_name": "run"}
    config = world.project / ".acme/settings.json"
    return world.fire("acme", call, config=config, env={"ACME_PROJECT_DIR": str(world.project)})


def test_a_new_agent_takes_one_toml_file(world, acme):
    before = world.snapshot()
    assert world.install(world.artifact(tools=["shell"]), "acme")["acme"]["status"] == "installed"
    assert fire_acme(world, "forbidden").reason == "that is forbidden"
    assert fire_acme(world, "ls").passes
    assert "5 passed" in world.run("test", "block-dangerous-commands", "-p", "acme")
    world.run("uninstall", "guard")
    assert world.snapshot() == before


@pytest.mark.parametrize("place", ["call.{}.arguments", "call.{}.tool.arguments"])
def test_cases_reach_a_field_at_any_depth_inside_json_text(world, acme, place):
    acme.write_text(f'{acme.read_text()}\n[payload]\ntool_input = ["{place}"]\n')
    assert "5 passed" in world.run("test", "block-dangerous-commands", "-p", "acme")


def test_a_teammate_without_the_adapter_keeps_its_registrations_and_routes(world, acme):
    world.install(world.artifact(on_error="block"), "acme", "bob")
    acme.unlink()
    world.run("sync", "--check")
    world.install(world.artifact("other"), "bob")
    world.install(world.artifact(version="1.1.0"), "bob")
    assert fire_acme(world, "forbidden").reason == "that is forbidden"


def test_a_users_adapter_is_validated(world, acme):
    acme.write_text(acme.read_text().replace("reply =", "replie =").replace('".acme/', '"../'))
    output = world.fails("providers")
    assert "replie: unknown key" in output and "did you mean reply?" in output
    assert "scopes.project.file" in output


def test_providers_shows_abilities_and_evidence(world):
    output = world.run("providers")
    assert re.search(r"claude .* run for real \(2\.", output)
    assert re.search(r"xbot .* its hook engine was run \(8c4aa37c", output)
    assert re.search(r"cursor .* its hook engine was run \(1\.", output)
    assert re.search(r"devin .* documented only", output)
    assert re.search(r"pre_action +BR +BCAQR", output)
    (gemini,) = world.json("providers", "gemini")
    assert "every request" in gemini["skipped"]["context_pre_compact"]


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


def test_the_registered_commands_keep_their_form(world):
    """A change would void Codex's approvals, and the old form would have to stay ours."""
    world.install(world.artifact(), "claude", "codex")
    world.install(world.artifact(), "bob", scope="user")
    direct = """sh -c '[ ! -f "$0" ] || . "$0"' """
    assert world.command("claude").endswith(
        ";exec " + direct + '"${CLAUDE_PROJECT_DIR}/.hubbound/run" claude pre_action'
    )
    assert (
        world.command("bob", scope="user")
        == direct + '"${HOME}/.local/share/hubbound/run" bob pre_action'
    )
    assert world.command("codex") == (
        """sh -c 'cd -P -- "$0" || exit 0; d=$PWD f=; while :; do [ ! -f "$d/$1" ] || """
        """{ [ -n "$f" ] && [ ! -e "$d/.git" ]; } || f=$d/$1; [ ! -e "$d/.git" ] && """
        """d=${d%/*} && [ -O "$d" ] || break; done; [ -z "$f" ] || exec sh "$f" "$2" "$3"' """
        '"." .hubbound/run codex pre_action'
    )

"""An install is limited until the user trusts the folder or approves the hook in the agent."""

import json

import pytest
import yaml

from hubbound.provider.formats.handlers import Handler
from hubbound.provider.quirks.codex import approval_hash
from tests.world import RECORDER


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
    (entry,) = yaml.safe_load((folder / "config.yaml").read_text())["hooks"]["pre_tool_call"]
    command = entry["command"].replace("${HOME}", str(world.home))
    assert run in command
    approvals = {"approvals": [{"event": "pre_tool_call", "command": command}]}
    world.write(folder / "shell-hooks-allowlist.json", json.dumps(approvals))
    assert status()["status"] == "installed"
    world.write(folder / "active_profile", "work\n")
    assert "HERMES_HOME=~/.hermes/profiles/work" in status()["reason"]


def approve(world, entry, position):
    key = json.dumps(f"{world.config('codex', 'user')}:pre_tool_use:{position}:0")
    digest = approval_hash(Handler("PreToolUse", (), (), entry, {}))
    with open(world.home / ".codex/config.toml", "a") as settings:
        settings.write(f'[hooks.state.{key}]\ntrusted_hash = "{digest}"\n')


def test_codex_is_limited_until_approved_and_later_hooks_keep_the_approval(world):
    settings = world.write(
        world.home / ".codex/config.toml", '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = "x"\n'
    )
    original = settings.read_bytes()
    status = world.install(world.artifact(), "codex", scope="user")["codex"]
    assert status["status"] == "limited" and "/hooks" in status["reason"]
    assert settings.read_bytes() == original

    approve(world, world.entries("codex", scope="user")[0], 0)
    config = world.config("codex", "user").read_bytes()
    later = world.artifact("later", RECORDER, tools=["shell"], timeout=200)
    assert world.install(later, "codex", scope="user")["codex"]["status"] == "installed"
    assert world.config("codex", "user").read_bytes() == config


def test_codex_uninstall_warns_of_an_approval_that_it_shifts(world):
    world.install(world.artifact(), "codex", scope="user")
    config = world.config("codex", "user")
    document = json.loads(config.read_text())
    theirs = {"type": "command", "command": "their-guard", "timeout": 5}
    document["hooks"]["PreToolUse"].append({"hooks": [theirs]})
    config.write_text(json.dumps(document))
    approve(world, theirs, 1)
    settings = (world.home / ".codex/config.toml").read_bytes()
    output = world.run("uninstall", "guard", "--scope", "user")
    assert "their-guard" in output and "approval is lost" in output and "/hooks" in output
    assert (world.home / ".codex/config.toml").read_bytes() == settings

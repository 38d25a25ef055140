"""export, and a plugin beside an install."""

import json
import shutil

import pytest

from tests.importing.support import plugin
from tests.world import World, shell_call

WIRING = {
    "claude": ("wiring/claude.json", "CLAUDE_PLUGIN_ROOT"),
    "codex": ("wiring/codex.json", "PLUGIN_ROOT"),
    "copilot": ("wiring/copilot.json", "PLUGIN_ROOT"),
    "gemini": ("hooks/hooks.json", "extensionPath"),
    "qwen": ("wiring/qwen.json", "CLAUDE_PLUGIN_ROOT"),
}


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): (path.read_bytes(), path.stat().st_mode) for path in files}


def reason(world, folder, provider, command):
    file, variable = WIRING[provider]
    call = shell_call(provider, command, world.project)
    return world.fire(provider, call, config=folder / file, env={variable: str(folder)}).reason


def test_one_folder_guards_in_five_agents_with_its_options(world):
    sources = [world.artifact(), "protect-paths"]
    said = world.run("export", *sources, "--set", "deny=infra/**", "--output", "out")
    assert "qwen extensions install" in said and not world.store.exists()
    moved = world.root / "else where"
    shutil.copytree(world.project / "out", moved, copy_function=shutil.copyfile)
    shutil.rmtree(world.project / "out")
    for provider in WIRING:
        assert reason(world, moved, provider, "echo forbidden") == "that is forbidden"
    world.write("infra/a", "")
    assert "infra" in reason(world, moved, "claude", "cat infra/a")
    assert not reason(world, moved, "claude", "ls")
    assert "was exported from guard, protect-paths" in world.fails("install", moved, "-p", "bob")


def test_the_same_input_gives_the_same_bytes_on_another_machine(world, tmp_path):
    other = World(tmp_path / "other", home="h", project="p")
    world.run("export", world.artifact(), "git-context", "--output", "one")
    other.run("export", "git-context", other.artifact(), "--output", "two")
    assert contents(world.project / "one") == contents(other.project / "two")
    assert not world.json("export", world.artifact(), "git-context", "-o", "one")["changed"]


@pytest.mark.parametrize(("output", "shown"), [(".", "./"), ("acme-inc.", "./acme-inc.")])
def test_the_folder_is_shown_as_it_is_called(world, output, shown):
    assert world.json("export", "git-context", "--output", output)["path"] == shown


def test_exporting_again_replaces_only_what_an_export_wrote(world):
    world.run("export", world.artifact(), "git-context", "--output", "out")
    readme = world.write("out/README.md", "my own words")
    licence = world.write("out/LICENSE", "mine")
    assert world.json("export", world.artifact(version="1.1.0"), "-o", "out")["version"] == "1.1.0"
    assert not (world.project / "out/hubbound/hooks/git-context").exists()
    assert (readme.read_text(), licence.read_text()) == ("my own words", "mine")
    world.write("out/hooks/hooks.json", "{}")
    assert "--force" in world.fails("export", world.artifact(), "--output", "out")
    world.run("export", world.artifact(), "--output", "out", "--force")
    assert reason(world, world.project / "out", "gemini", "forbidden")


@pytest.mark.parametrize(
    ("script", "flags", "cause"),
    [
        ('# /// script\n# dependencies = ["PyYAML"]\n# ///\n', [], "declares packages"),
        (f"KEY = 'ghp_{'a1' * 18}'\n", [], "secret"),
        ("", ["--set", "level=1"], "an option called level"),
        ("", ["--name", "My Plugin"], "my-plugin"),
    ],
)
def test_what_cannot_be_shared_is_refused(world, script, flags, cause):
    artifact = world.artifact("hook", f"#!/usr/bin/env python3\n{script}", entrypoint="hook.py")
    assert cause in world.fails("export", artifact, *flags, "--output", "out")


def test_doctor_notices_a_hook_that_a_plugin_runs_too(world):
    world.run("export", world.artifact(), "--output", world.home / ".gemini/extensions/acme")
    world.run("install", world.artifact(), plugin(world), "-p", "gemini,claude")
    world.write(world.home / ".claude/settings.json", '{"enabledPlugins": {"warden@shop": true}}')

    def doubled():
        findings = world.json("doctor")["findings"]
        return [each["message"].split()[0] for each in findings if "twice" in each["message"]]

    assert doubled() == ["warden", "guard"]
    world.write(".claude/settings.local.json", '{"enabledPlugins": {"warden@shop": false}}')
    off = {"acme": {"overrides": [f"!{world.root}/*"]}}
    world.write(world.home / ".gemini/extensions/extension-enablement.json", json.dumps(off))
    assert doubled() == []

"""Hooks that cannot be imported are named, and never called absent."""

import json

import pytest

from tests.importing.support import plugin, settings

FRONT_MATTER = """\
---
name: notes
description: Use when: notes are kept
hooks:
  # At the end.
  Stop:
    - hooks:
        - type: command
          command: echo done

  SessionEnd: []
model: any
---
Keep notes.
"""
HANDLER = {"type": "command", "command": "echo hi"}
NAMED = json.dumps({"lint": {"Stop": [HANDLER]}})
LISTED = json.dumps({"hooks": [{"name": "lint", "trigger": "Stop", "action": HANDLER}]})
TOML = '[[hooks]]\nevent = "Stop"\ncommand = "echo hi"\n'
CODE = "export default {};\n"
# Each agent's files in a project, and in a home folder.
CONFIGS = {
    "Antigravity": {
        ".agents/hooks.json": NAMED,
        ".agent/hooks.json": NAMED,
        ".agents/plugins/lint/hooks.json": NAMED,
        "~/.gemini/config/hooks.json": NAMED,
    },
    "Kiro": {
        ".kiro/hooks/lint.json": LISTED,
        ".kiro/hooks/lint.kiro.hook": "{}",
        "~/.kiro/hooks/lint.json": LISTED,
    },
    "Hermes": {"~/.hermes/config.yaml": "hooks:\n  pre_tool_call:\n    - command: echo hi\n"},
    "Kimi Code": {"~/.kimi-code/config.toml": TOML},
    "Mistral Vibe": {".vibe/hooks.toml": TOML, "~/.vibe/hooks.toml": TOML},
    "Cline CLI": {
        ".cline/hooks/PreToolUse.sh": "true\n",
        ".clinerules/hooks/PreToolUse": "true\n",
        "~/.cline/hooks/TaskStart": "true\n",
    },
    "OpenCode": {
        ".opencode/plugins/lint.ts": CODE,
        "opencode.json": '{"plugin": ["lint"]}',
        "~/.config/opencode/plugin/lint.js": CODE,
    },
    "Kilo": {".kilo/plugins/lint.js": CODE, "~/.config/kilo/plugins/lint.js": CODE},
    "Pi": {".pi/extensions/lint.ts": CODE, "~/.pi/agent/extensions/lint.ts": CODE},
}


def reasons(world, *arguments):
    imported = world.json("import", *arguments, "--output", world.root / "out", status=1)
    return [handler["reason"] for handler in imported["skipped"]]


@pytest.mark.parametrize("title", CONFIGS)
def test_a_config_that_cannot_be_imported_is_named_with_its_agent(world, title):
    paths = [
        world.write(world.home / name[2:] if name.startswith("~/") else name, text)
        for name, text in CONFIGS[title].items()
    ]
    expected = [f"{name} is for {title}, whose hooks cannot be imported" for name in CONFIGS[title]]
    assert [reason for path in paths for reason in reasons(world, path)] == expected
    tops = {world.project if world.project in path.parents else world.home for path in paths}
    assert sorted(reason for top in tops for reason in reasons(world, top)) == sorted(expected)


def test_such_an_agent_is_also_known_by_its_folder_its_keys_or_its_name(world):
    world.write(".kiro/steering/style.md", "")
    assert "is for Kiro" in reasons(world, ".kiro")[0]
    assert "is for Kiro" in reasons(world, world.write("a.json", LISTED))[0]
    assert "is for Antigravity" in reasons(world, world.write("b.json", NAMED))[0]
    assert "is for Hermes" in reasons(world, world.write("c.yaml", "a: b"), "-p", "hermes")[0]


@pytest.mark.parametrize("path", [".openhands/hooks.json", "hooks.json"])
def test_openhands_own_names_of_events_are_not_said_never_to_run(world, path):
    world.write(path, json.dumps({key: [{"hooks": [HANDLER]}] for key in ("pre_tool_use", "stop")}))
    assert reasons(world, ".") == [
        "the hooks of OpenHands CLI on pre_tool_use cannot be imported",
        "the hooks of OpenHands CLI on stop cannot be imported",
    ]


@pytest.mark.parametrize(
    ("path", "title"),
    [
        (".factory/settings.json", "Factory Droid"),
        (".grok/hooks/lint.json", "Grok CLI"),
        (".agents/plugins/lint/hooks/hooks.json", "Goose"),
    ],
)
def test_a_search_finds_the_hooks_that_get_claudes_payload(world, path, title):
    settings(world, path, Stop=[("", HANDLER)])
    world.write(".factory/settings.local.json", '{"customModels": [{"model": "any"}]}')
    imported = world.json("import", ".", "--output", "../out")
    (artifact,) = imported["artifacts"]
    assert imported["skipped"] == [] and f"written for {title}" in artifact["caveats"][0]


@pytest.mark.system
@pytest.mark.parametrize("scope", ["project", "user"])
def test_our_own_entries_are_not_named(world, scope):
    world.run("install", world.artifact(), "-p", "all", "--scope", scope)
    top = world.project if scope == "project" else world.home
    assert "has no hooks to import" in world.fails("import", top)


def test_a_plugin_whose_only_hooks_are_a_skills_says_so(world):
    world.write("kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    world.write("kit/skills/notes/SKILL.md", FRONT_MATTER)
    said = world.fails("install", "kit", "-p", "claude")
    assert "on Stop: it is in the front matter of the skill kit/skills/notes/SKILL.md" in said
    assert "front matter of the skill" in reasons(world, "kit")[0]
    (world.project / "kit/.claude-plugin/plugin.json").unlink()
    (reason,) = reasons(world, "kit")
    assert "front matter of the skill" in reason


def test_the_hooks_in_a_plugins_parts_are_named_beside_those_that_are_installed(world):
    folder = plugin(world, skills=["./more"])
    for name in ("more/notes/SKILL.md", "commands/git/push.md", "agents/critic.md"):
        world.write(folder / name, "\ufeff" + FRONT_MATTER.replace("\n", "\r\n"))
    said = world.run("install", folder, "-p", "claude")
    assert "the skill My Plugin/more/notes/SKILL.md" in said
    assert "the command My Plugin/commands/git/push.md" in said
    assert "critic.md, and Claude Code ignores the hooks of a plugin's subagents" in said
    assert "front matter" in world.fails("install", folder, "-p", "claude", "--strict")


def test_the_hooks_in_a_projects_skills_commands_and_subagents_are_named(world):
    world.write(".claude/skills/notes/SKILL.md", FRONT_MATTER)
    world.write(".claude/commands/push.md", "---\nhooks: {PreToolUse: [{}], Stop: [{}]}\n---\n")
    world.write(".claude/agents/critic.md", "---\nhooks:\n  Stop: [unclosed\n---\n")
    world.write(".claude/skills/plain/SKILL.md", f"---\nname: plain\nhooks:\n---\n{FRONT_MATTER}")
    for source in (".", ".claude"):
        skipped = world.json("import", source, status=1)["skipped"]
        assert [each["event"] for each in skipped] == ["Stop", "PreToolUse, Stop", "hooks"]
    assert skipped[2]["reason"].endswith("HubBound cannot keep a hook to one subagent")
    for source in ("skills", "skills/notes", "skills/notes/SKILL.md"):
        assert reasons(world, f".claude/{source}") == [skipped[0]["reason"]]

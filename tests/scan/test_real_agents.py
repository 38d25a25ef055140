"""What `scan` lists as running is what a real agent runs, and as often."""

import shlex
from collections import Counter

import pytest

from tests.agents.calls import call
from tests.agents.stage import Stage
from tests.agents.test_export import CONSENT, type_in
from tests.scan.configs import (
    CLAUDE,
    at_root,
    flat,
    front_matter,
    group,
    grouped,
    in_toml,
    running,
    scan,
    write,
)

pytestmark = pytest.mark.agents


def mark(name):
    return f"echo {name} >> $HOME/ran"


def named(*names):
    return [group(mark("same"), name=name) for name in names]


def bash(name):
    return flat(mark(name), key="bash", type="command")


def for_vibe(name):
    return f"[[hooks]]\nname = '{name}'\ntype = 'pre_tool'\ncommand = '{mark('same')}'\n"


TWICE = grouped(mark("same"), mark("same"))
CASES = {
    "claude-same": {
        CLAUDE: grouped(group(mark("same"), "Bash"), group(mark("same"), "Bash|Edit")),
        ".claude/settings.local.json": grouped(mark("same"), mark("local")),
    },
    "claude-switch": {
        CLAUDE: grouped(mark("project"), disableAllHooks=False),
        "~/.claude/settings.json": grouped(mark("user"), disableAllHooks=True),
    },
    "codex-forms": {
        ".codex/hooks.json": grouped(mark("same")),
        ".codex/config.toml": in_toml(mark("same")) + in_toml(mark("toml")),
    },
    "codex-ungrouped": {".codex/hooks.json": grouped({"type": "command", "command": mark("x")})},
    "copilot-files": {
        ".github/hooks/deep/one.json": bash("same"),
        ".github/hooks/off.json": bash("off").replace("{", '{"disableAllHooks": true, ', 1),
        ".github/copilot/settings.json": bash("settings"),
        "~/.copilot/hooks/mine.json": bash("user"),
        CLAUDE: grouped(group(mark("same"), "Bash"), mark("borrowed")),
    },
    "copilot-spellings": {
        f".github/hooks/{number}.json": flat(mark(event), event)
        for number, event in enumerate(["stop", "Stop", "userPromptSubmit", "AgentStop"])
    },
    "gemini-names": {".gemini/settings.json": grouped(*named("a", "b"), event="BeforeTool")},
    "gemini-same": {".gemini/settings.json": grouped(*named("a", "a"), event="BeforeTool")},
    "gemini-switch": {
        ".gemini/settings.json": grouped(
            mark("a"), event="BeforeTool", hooksConfig={"enabled": False}
        ),
    },
    "qwen-switch": {".qwen/settings.json": grouped(mark("a"), disableAllHooks=True)},
    "qwen-names": {".qwen/settings.json": grouped(*named("a", "b"))},
    "droid-hiding": {
        ".factory/hooks.json": at_root(mark("first")),
        ".factory/hooks/hooks.json": at_root(mark("older")),
        ".factory/settings.json": grouped(mark("hidden")),
        "~/.factory/hooks.json": grouped(mark("wrapped")),
    },
    "grok-files": {
        ".grok/hooks/one.json": grouped(mark("same")),
        CLAUDE: grouped(mark("same"), mark("borrowed")),
        "~/.grok/hooks/mine.json": grouped(mark("user")),
    },
    "goose-namesakes": {
        ".agents/plugins/one/hooks/hooks.json": grouped(mark("project")),
        "~/.agents/plugins/one/hooks/hooks.json": grouped(mark("hidden")),
        "~/.agents/plugins/two/hooks/hooks.json": grouped(mark("user")),
    },
    "openhands-hiding": {
        ".openhands/hooks.json": grouped(mark("project"), event="pre_tool_use"),
        "~/.openhands/hooks.json": at_root(mark("hidden")),
    },
    "droid-twice": {
        ".factory/hooks.json": at_root(mark("same")),
        "~/.factory/hooks.json": at_root(mark("same")),
    },
    "droid-repeated": {".factory/settings.json": TWICE},
    "goose-twice": {".agents/plugins/one/hooks/hooks.json": TWICE},
    "goose-comment": {".agents/plugins/one/hooks/hooks.json": f"// mine\n{TWICE}"},
    "grok-twice": {".grok/hooks/one.json": TWICE},
    "openhands-twice": {".openhands/hooks.json": TWICE},
    "openhands-ungrouped": {".openhands/hooks.json": grouped({"command": mark("x")})},
    "vibe-twice": {".vibe/hooks.toml": for_vibe("a") + for_vibe("b")},
    "vibe-namesakes": {".vibe/hooks.toml": for_vibe("a") + for_vibe("a")},
}


@pytest.mark.parametrize("case", CASES)
def test_the_agent_runs_the_hooks_that_are_listed(tmp_path, case):
    agent = case.partition("-")[0]
    stage = Stage(tmp_path, agent, home="home")
    for name, content in CASES[case].items():
        write(stage, name, content)
    found = scan(stage, "-p", agent)
    stage.play(stage.touch("fine"))
    log = stage.home / "ran"
    ran = Counter(log.read_text().split() if log.exists() else [])
    assert set(ran) == {command.split()[1] for command in running(found)}
    is_twice = any(problem["kind"] == "duplicate" for problem in found["problems"])
    assert is_twice == (ran["same"] > 1)


@pytest.mark.parametrize("agent", ["kimi", "hermes"])
def test_a_command_that_is_twice_in_the_users_config_runs_once(tmp_path, agent):
    stage = Stage(tmp_path, agent, home="home")
    command = f'sh -c "{mark("same").replace("$HOME", str(stage.home))}"'
    name, hooks = {
        "kimi": ("config.toml", f"[[hooks]]\nevent = 'PreToolUse'\ncommand = '{command}'\n" * 2),
        "hermes": ("config.yaml", "hooks:\n  pre_tool_call:\n" + f"  - command: {command}\n" * 2),
    }[agent]
    path = stage.home / (".hermes" if agent == "hermes" else ".kimi-code") / name
    stage.write(path, (path.read_text() if path.exists() else "") + "\n" + hooks)
    assert scan(stage, "-p", agent)["ok"]
    stage.play(stage.touch("fine"))
    assert (stage.home / "ran").read_text() == "same\n"


def test_claude_runs_the_hook_of_a_skill_that_is_in_use(tmp_path):
    stage = Stage(tmp_path, "claude", home="home")
    write(stage, ".claude/skills/deploy/SKILL.md", front_matter(mark("skill")))
    assert running(scan(stage)) == [mark("skill")]
    stage.play(call("Skill", skill="deploy"), stage.touch("fine"), args=["--allowedTools=Skill"])
    assert (stage.home / "ran").read_text() == "skill\n"


@pytest.mark.parametrize("agent", CONSENT)
def test_a_plugin_that_the_agent_has_installed_is_found(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    guard = stage.artifact()
    exported = stage.json("export", guard, "--output", stage.root / "my plugin")
    for command in exported["commands"][agent]:
        type_in(stage, [*shlex.split(command)[1:], *CONSENT[agent]])
    found = scan(stage, "-p", agent)
    assert [(hook["name"], hook["plugin"]) for hook in found["hooks"]] == [("guard", "guard")]
    assert found["ok"]
    stage.install(guard, agent)
    (twice,) = scan(stage, "-p", agent)["problems"]
    stage.run(*shlex.split(twice["fix"].split("`")[1])[1:])
    assert scan(stage, "-p", agent)["ok"]


def test_claude_cannot_start_a_script_behind_its_unquoted_variable(tmp_path):
    stage = Stage(tmp_path, "claude")
    stage.write("mark.sh", '#!/bin/sh\necho "$1" >> "$HOME/ran"\n', 0o755)
    spellings = ["$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}", '"$CLAUDE_PROJECT_DIR"']
    stage.write(CLAUDE, grouped(*(f"{each}/mark.sh {n}" for n, each in enumerate(spellings))))
    stage.play(stage.touch("file"))
    assert (stage.home / "ran").read_text() == "2\n"
    assert [each["kind"] for each in scan(stage, "-p", "claude")["problems"]] == ["missing_script"]

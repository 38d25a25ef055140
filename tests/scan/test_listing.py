"""`scan` finds each agent's hooks wherever the agent does, and knows which are off."""

import json

import pytest

from hubbound import api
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
from tests.sizes import only_in_system
from tests.world import SHARED

GROUPED = grouped("echo x")
ROOTED = at_root("echo x")
FLAT = flat("echo x")
GEMINI = grouped("echo x", event="BeforeTool")
XBOT = grouped("echo x", enable_command_hooks=True)
NAMED = json.dumps({"mine": {"PreToolUse": [group("echo x", "*")]}})
ACTION = {"type": "command", "command": "echo x"}
KIRO = json.dumps({"hooks": [{"name": "a", "trigger": "PostFileSave", "action": ACTION}]})
OLD_KIRO = {"when": {"type": "fileEdited"}, "then": {"type": "runCommand", "command": "echo x"}}
HERMES = "hooks:\n  pre_tool_call:\n    - command: echo x\n"
PLUGIN = 'export const A = async () => ({"tool.execute.before": async () => {}})'
# Each file with one hook: its provider, its scope and its content.
PLACES = {
    CLAUDE: ("claude", "project", GROUPED),
    ".claude/settings.local.json": ("claude", "local", GROUPED),
    "~/.claude/settings.json": ("claude", "user", GROUPED),
    ".claude/skills/deploy/SKILL.md": ("claude", "project", front_matter("echo x")),
    "~/.claude/agents/team/deploy.md": ("claude", "user", front_matter("echo x")),
    ".codex/hooks.json": ("codex", "project", GROUPED),
    "~/.codex/config.toml": ("codex", "user", in_toml("echo x") + "[hooks.state.a]\nb = 1\n"),
    ".gemini/settings.json": ("gemini", "project", f"// mine\n{GEMINI}"),
    "~/.qwen/settings.json": ("qwen", "user", GROUPED),
    ".github/hooks/deep/a.json": ("copilot", "project", flat("echo x", key="bash")),
    ".github/copilot/settings.json": ("copilot", "project", flat("echo x", "Stop")),
    "~/.copilot/hooks/a.json": ("copilot", "user", FLAT),
    ".cursor/hooks.json": ("cursor", "project", flat("echo x", "afterFileEdit")),
    "~/.cursor/plugins/local/a/hooks/hooks.json": ("cursor", "user", FLAT),
    ".bob/settings.json": ("bob", "project", GROUPED),
    ".devin/hooks.v1.json": ("devin", "project", ROOTED),
    ".devin/config.json": ("devin", "project", GROUPED),
    ".xbot/hooks.local.json": ("xbot", "local", XBOT),
    ".factory/settings.json": ("droid", "project", GROUPED),
    "~/.factory/hooks/hooks.json": ("droid", "user", ROOTED),
    ".agents/plugins/a/hooks/hooks.json": ("goose", "project", GROUPED),
    ".grok/hooks/a.json": ("grok", "project", GROUPED),
    "~/.grok/config.toml": ("grok", "user", in_toml("echo x")),
    ".openhands/hooks.json": ("openhands", "project", grouped("echo x", event="stop")),
    "~/.kimi-code/config.toml": ("kimi", "user", "[[hooks]]\nevent='Stop'\ncommand='echo x'"),
    ".vibe/hooks.toml": ("vibe", "project", "hooks = [{type='pre_tool', command='echo x'}]"),
    "~/.hermes/config.yaml": ("hermes", "user", HERMES),
    ".agents/hooks.json": ("antigravity", "project", NAMED),
    "~/.gemini/config/plugins/a/hooks.json": ("antigravity", "user", NAMED),
    ".kiro/hooks/a.json": ("kiro", "project", KIRO),
    ".kiro/hooks/b.kiro.hook": ("kiro", "project", json.dumps(OLD_KIRO)),
    "~/.kiro/agents/a.json": ("kiro", "user", flat("echo x", "agentSpawn")),
    ".clinerules/hooks/PreToolUse": ("cline", "project", "#!/bin/sh\n"),
    "~/.cline/hooks/taskstart.py": ("cline", "user", "pass\n"),
    ".opencode/plugin/a.ts": ("opencode", "project", PLUGIN),
    "opencode.jsonc": ("opencode", "project", '{"plugin": [["a-package", {}],]}'),
    "~/.config/kilo/plugins/a.js": ("kilo", "user", PLUGIN),
    ".pi/extensions/a/index.ts": ("pi", "project", 'pi.on("tool_call", () => {})'),
    "~/.pi/agent/settings.json": ("pi", "user", '{"packages": [{"source": "npm:a"}]}'),
}
MANAGED = {
    "claude-code/managed-settings.d/a.json": ("claude", GROUPED),
    "codex/requirements.toml": ("codex", in_toml("echo x")),
    "gemini-cli/system-defaults.json": ("gemini", GEMINI),
    "qwen-code/settings.json": ("qwen", GROUPED),
    "github-copilot/policy.d/a.json": ("copilot", FLAT),
    "cursor/hooks.json": ("cursor", FLAT),
    "bob/policy.json": ("bob", json.dumps({"EnforcedHooks": ROOTED})),
    "grok/managed_config.toml": ("grok", in_toml("echo x")),
    "hermes/config.yaml": ("hermes", HERMES),
}


def test_every_agents_files_are_read_and_nothing_changes(world):
    for number, (name, (_, _, content)) in enumerate(PLACES.items()):
        write(world, name, content.replace("echo x", f"echo {number}"))
    before = sorted(world.root.rglob("*")), world.snapshot()
    found = scan(world)
    assert found["ok"] and len(running(found)) == len(PLACES)
    places = {hook["file"]: (hook["provider"], hook["scope"]) for hook in found["hooks"]}
    assert places == {name: facts[:2] for name, facts in PLACES.items()}
    assert {provider for provider, _ in places.values()} == {each.name for each in api.providers()}
    assert (sorted(world.root.rglob("*")), world.snapshot()) == before


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_a_skill_may_have_any_line_ending(world, ending):
    world.write(".claude/skills/a/SKILL.md", front_matter("echo x").replace("\n", ending))
    assert running(scan(world, "-p", "claude")) == ["echo x"]


def test_an_administrators_files_are_read(world):
    for name, (_, content) in MANAGED.items():
        world.write(world.root / "image/etc" / name, content)
    found = scan(world, "--destdir", world.root / "image")
    assert sorted(hook["provider"] for hook in found["hooks"]) == sorted(dict(MANAGED.values()))
    assert found["ok"] and running(found) == ["echo x"] * len(MANAGED)


def test_a_hook_has_its_event_matcher_and_action(world):
    handlers = [
        {"type": "command", "command": "echo", "args": ["a b"], "if": "Bash(git *)"},
        {"type": "prompt", "prompt": "Is it safe?"},
        {"type": "http", "url": "http://localhost:1/a"},
    ]
    world.write(CLAUDE, grouped({"matcher": "Bash", "hooks": handlers}))
    hooks = api.scan(machine=api.Machine.scratch(world.home, world.project)).hooks
    assert {(hook.event, hook.matcher) for hook in hooks} == {("PreToolUse", "Bash")}
    assert [(hook.type, hook.command, hook.condition) for hook in hooks] == [
        ("command", "echo 'a b'", "Bash(git *)"),
        ("prompt", "Is it safe?", ""),
        ("http", "http://localhost:1/a", ""),
    ]


def test_an_agents_own_variable_moves_its_folder_even_outside_a_project(world):
    write(world, "~/.claude/settings.json", grouped("echo usual"))
    world.write(world.root / "moved/settings.json", grouped("./script-of-some-project.sh"))
    found = scan(world, cwd=world.home, env={"CLAUDE_CONFIG_DIR": str(world.root / "moved")})
    assert found["ok"] and running(found) == ["./script-of-some-project.sh"]


def test_from_a_subfolder_its_files_count_too(world):
    (world.project / ".git").mkdir()
    world.write(".codex/hooks.json", grouped("echo top"))
    world.write("app/.codex/hooks.json", grouped("echo app"))
    assert running(scan(world, "-p", "codex")) == ["echo top"]
    assert running(scan(world, "-p", "codex", cwd=world.project / "app")) == [
        "echo top",
        "echo app",
    ]


def test_an_agent_in_use_also_runs_claudes_hooks(world):
    world.write(CLAUDE, GROUPED)
    assert scan(world)["hooks"][0]["also"] == []
    assert [hook["provider"] for hook in scan(world, "-p", "cursor")["hooks"]] == ["cursor"]
    world.has_agents("cursor", "devin")
    assert [hook["also"] for hook in scan(world)["hooks"]] == [["cursor", "devin"]]
    write(world, "~/.config/devin/config.json", '{"read_config_from": {"claude": false}}')
    assert [hook["also"] for hook in scan(world)["hooks"]] == [["cursor"]]


def test_only_a_plugin_that_is_on_counts_in_this_projects_version(world):
    installs = []
    for version, project in (("1", "/elsewhere"), ("2", str(world.project))):
        folder = world.home / ".claude/plugins/cache" / version
        installs.append({"installPath": str(folder), "projectPath": project})
        world.write(
            folder / "hooks/hooks.json", grouped(f'sh "${{CLAUDE_PLUGIN_ROOT}}/{version}.sh"')
        )
        world.write(folder / "skills/deploy/SKILL.md", front_matter("echo skill"))
        world.write(folder / "agents/helper.md", front_matter("echo ignored"))
        world.write(folder / f"{version}.sh", "")
    records = json.dumps({"plugins": {"a@m": installs}})
    write(world, "~/.claude/plugins/installed_plugins.json", records)
    world.write(CLAUDE, '{"enabledPlugins": {"a@m": true}}')
    found = scan(world, "-p", "claude")
    assert found["ok"] and running(found) == ['sh "${CLAUDE_PLUGIN_ROOT}/2.sh"', "echo skill"]
    assert [(hook["plugin"], hook["skill"]) for hook in found["hooks"][:2]] == [
        ("a", ""),
        ("a", "deploy"),
    ]
    world.write(".claude/settings.local.json", '{"enabledPlugins": {"a@m": false}}')
    assert not scan(world, "-p", "claude")["hooks"]


def test_the_plugins_of_kimi_grok_and_droid_are_read(world):
    root = world.root / "plugin"
    world.write(root / "kimi.plugin.json", '{"hooks": [{"event": "Stop", "command": "echo x"}]}')
    world.write(root / "hooks/hooks.json", GROUPED)
    kimi = {"plugins": [{"id": "a", "root": str(root), "enabled": True}]}
    write(world, "~/.kimi-code/plugins/installed.json", json.dumps(kimi))
    droid = {"plugins": {"a@m": [{"installPath": str(root)}]}}
    write(world, "~/.factory/plugins/installed_plugins.json", json.dumps(droid))
    write(world, "~/.factory/settings.json", '{"enabledPlugins": {"a@m": true}}')
    write(world, "~/.grok/config.toml", "plugins.enabled = ['user/1234/a']")
    for name in "ab":
        write(world, f"~/.grok/plugins/{name}/hooks/hooks.json", GROUPED)
    found = [(hook["provider"], hook["plugin"]) for hook in scan(world)["hooks"]]
    assert found == [("droid", "a"), ("grok", "a"), ("kimi", "a")]


OFF = grouped("./gone.sh")
SWITCHES = {
    "claude": {CLAUDE: OFF, "~/.claude/settings.json": '{"disableAllHooks": true}'},
    "codex": {".codex/hooks.json": OFF, "~/.codex/config.toml": "features.hooks = false"},
    "gemini": {
        ".gemini/settings.json": grouped(group("./gone.sh", name="a"), event="BeforeTool"),
        "~/.gemini/settings.json": '{"hooksConfig": {"disabled": ["a"]}}',
    },
    "copilot": {".github/hooks/a.json": flat("./gone.sh")[:-1] + ', "disableAllHooks": true}'},
    "hermes": {"~/.hermes/config.yaml": HERMES, "~/.hermes/active_profile": "work"},
    "bob": {".bob/settings.json": grouped(group("./gone.sh", disabled=True))},
    "xbot": {".xbot/hooks.json": OFF},
    "droid": {".factory/settings.json": OFF, ".factory/hooks.json": '{"PreToolUse": []}'},
    "openhands": {"~/.openhands/hooks.json": OFF, ".openhands/hooks.json": "{}"},
    "goose": {
        ".agents/plugins/a/hooks/hooks.json": OFF,
        ".config/goose/settings.json": '{"disabledPlugins": ["a"]}',
    },
    "antigravity": {".agents/hooks.json": NAMED[:-2] + ', "enabled": false}}'},
    "kiro": {".kiro/hooks/a.kiro.hook": json.dumps({**OLD_KIRO, "enabled": False})},
    "pi": {".pi/extensions/a.ts": "", ".pi/settings.json": '{"extensions": ["-extensions/a.ts"]}'},
}


@pytest.mark.parametrize("provider", SWITCHES)
def test_a_hook_that_is_switched_off_is_shown_so_and_has_no_problem(world, provider):
    for name, content in SWITCHES[provider].items():
        write(world, name, content)
    found = scan(world, "-p", provider)
    (hook,) = found["hooks"]
    assert found["ok"] and not hook["enabled"] and hook["reason"]


def test_an_administrator_can_switch_the_users_hooks_off(world):
    machine = api.Machine.scratch(world.home, world.project)
    managed = grouped("echo managed", allowManagedHooksOnly=True)
    world.write(machine.system_path("/etc/claude-code/managed-settings.json"), managed)
    world.write(CLAUDE, GROUPED)
    hooks = api.scan(providers=["claude"], machine=machine).hooks
    assert [(hook.scope, hook.enabled) for hook in hooks] == [("project", False), ("system", True)]


@pytest.mark.parametrize("folder", only_in_system(SHARED / "configs"))
def test_real_configs_lack_only_their_scripts(tmp_path, folder):
    if not folder.is_dir():
        pytest.skip("the shared configs are not here")
    rows = [line.split("\t") for line in (folder / "index.tsv").read_text().splitlines()[1:]]
    for number, (file, place, *_, oddity) in enumerate(rows):
        path = tmp_path / str(number) / place
        path.parent.mkdir(parents=True)
        path.write_bytes((folder / file).read_bytes())
        found = api.scan(machine=api.Machine.scratch(tmp_path / "home", tmp_path / str(number)))
        others = {each.kind for each in found.problems} - {"missing_script", "missing_program"}
        assert others == ({"rejected"} if "trailing comma" in oddity else set()), file

"""`import` makes artifacts of an agent's own hooks, with the files that they need."""

import json
import re

import pytest

from tests.importing.support import manifest_of, settings
from tests.world import PATCH, PROVIDERS, SHARED, WRITES, payload, shell_call

GUARD = """\
import json, os, sys
from rules import is_protected

event = json.load(sys.stdin)
assert event["hook_event_name"] == "PreToolUse" and os.path.isdir(os.environ["CLAUDE_PROJECT_DIR"])
if event["tool_name"] in ("Write", "Edit") and is_protected(event["tool_input"]["file_path"]):
    verdict = {"permissionDecision": "deny", "permissionDecisionReason": "protected"}
    print(json.dumps({"hookSpecificOutput": verdict}))
"""
RULES = """\
import json, pathlib
NAMES = json.loads(pathlib.Path(__file__).with_name("names.json").read_text())
def is_protected(path):
    return path.startswith("/") and path.endswith(tuple(NAMES))
"""


def test_a_claude_guard_with_a_helper_blocks_the_same_write_everywhere(world):
    for name, text in {
        "guard.py": GUARD,
        "rules.py": RULES,
        "names.json": '["note.txt", "b.txt"]',
        "unused.py": "",
    }.items():
        world.write(f".claude/hooks/{name}", text)
    command = 'python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py'
    source = settings(world, PreToolUse=[("Edit|Write", {"command": command, "timeout": 20})])
    before = world.snapshot()
    world.run("import", source, "--output", world.root / "out")
    assert world.snapshot() == before
    manifest = manifest_of(world, "../out/guard")
    assert manifest["files"] == ["guard.py", "imported-1.sh", "names.json", "rules.py"]
    assert (manifest["content"][0]["tools"], manifest["content"][0]["timeout"]) == (["write"], 20)

    (world.project / ".claude").rename(world.root / "gone")
    world.install(world.root / "out/guard", "all")
    for provider in PROVIDERS:
        call = payload(provider, WRITES[provider], world.project)
        assert world.fire(provider, call).reason == "protected", provider
        other = json.loads(json.dumps(call).replace("note.txt", "other.txt"))
        assert world.fire(provider, other).passes
    patch = {**shell_call("codex", PATCH, world.project), "tool_name": "apply_patch"}
    assert world.fire("codex", patch).reason == "protected", "the second file of a patch counts"


def test_a_plugin_becomes_one_artifact_and_the_rest_is_reported(world):
    world.write("plugin/.claude-plugin/plugin.json", '{"name": "My Plugin", "version": "2.1.0"}')
    world.write(
        "plugin/bin/check.sh",
        '. "${CLAUDE_PLUGIN_ROOT}/lib/common.sh"\nrefuse "$1" transcript_path\n',
    )
    world.write("plugin/lib/common.sh", 'refuse() { echo "no $1" >&2; exit 2; }\n')
    world.write("plugin/data/words", "")
    world.write("plugin/tests/x.py", "")
    check = {
        "command": "${CLAUDE_PLUGIN_ROOT}/bin/check.sh",
        "args": ["a b"],
        "if": "Bash(git push *)",
    }
    source = settings(
        world,
        "plugin/hooks/hooks.json",
        PreToolUse=[
            ("Bash", check),
            ("", {"type": "prompt", "prompt": "?"}),
            ("", {"command": "${CLAUDE_PLUGIN_ROOT}/gone.sh"}),
        ],
        SessionStart=[("resume", {"command": "echo back", "async": True})],
        CwdChanged=[("", {"command": "true"})],
    )
    imported = world.json("import", source)
    assert [left["reason"] for left in imported["skipped"]] == [
        "it is a prompt handler, not a command",
        "its script plugin/gone.sh is missing",
        "no trigger means the same as CwdChanged",
    ]
    assert any("transcript" in caveat for caveat in imported["artifacts"][0]["caveats"])
    manifest = manifest_of(world, "my-plugin")
    assert "data/words" in manifest["files"] and "tests/x.py" not in manifest["files"]
    assert manifest["version"] == "2.1.0" and manifest["content"][1]["background"] is True
    world.install("my-plugin", "bob")
    assert world.shell("bob", "cd x && git push origin").reason == "no a b"
    assert world.shell("bob", "ls").passes


def test_a_command_that_enters_its_scripts_folder_follows_the_script(world):
    world.write(".claude/hooks/w.py", "import sys\nprint(open('why.txt').read(), file=sys.stderr)")
    world.write(".claude/hooks/why.txt", "no")
    command = 'cd "$CLAUDE_PROJECT_DIR/.claude/hooks" && python3 w.py && exit 2'
    settings(world, PreToolUse=[("Bash", {"command": command})])
    world.run("import", ".claude")
    (world.project / ".claude").rename(world.root / "gone")
    world.install("w", "bob")
    assert world.shell("bob", "ls").reason == "no"


@pytest.mark.parametrize(
    ("data", "test"),
    [
        ("words.txt", 'grep -qf "$(dirname "$0")/../words.txt"'),
        ("hooks/rules.d/a.txt", 'cd "$(dirname "$0")"; grep -qf rules.d/*.txt'),
        ("hooks/words.txt", 'cd "$(dirname "$0")"; grep -qf words.txt'),
    ],
)
def test_a_guards_data_comes_along_however_it_is_named(world, data, test):
    world.write(f".claude/{data}", "forbidden\n")
    world.write(".claude/hooks/g.sh", f"#!/bin/sh\n{test} || exit 0\necho no >&2; exit 2\n")
    world.run("import", settings(world, PreToolUse=[("Bash", {"command": ".claude/hooks/g.sh"})]))
    (world.project / ".claude").rename(world.root / "gone")
    world.install("g", "bob")
    assert world.shell("bob", "forbidden").reason == "no" and world.shell("bob", "ls").passes


def test_a_wrappers_missing_runner_is_reported(world):
    world.write(".claude/hooks/x.py", "")
    world.run("import", settings(world, PreToolUse=[("", {"command": "uvx .claude/hooks/x.py"})]))
    assert "needs uvx" in world.install("x", "bob")["bob"]["reason"]
    assert "uvx" in world.run("doctor", status=1)


def test_another_providers_events_and_units_are_mapped_and_our_own_entries_are_left(world):
    world.write("src/index.js", "")
    source = settings(
        world,
        ".gemini/settings.json",
        BeforeTool=[
            ("run_shell_command|replace", {"command": "lint src/index.js", "timeout": 30000})
        ],
    )
    world.install("git-context", "gemini")
    (artifact,) = world.json("import", source)["artifacts"]
    (hook,) = manifest_of(world, artifact["name"])["content"]
    assert (hook["trigger"], hook["matcher"]) == ("pre_action", "run_shell_command|replace")
    assert (hook["protocol"], hook["timeout"]) == ("gemini", 30)
    assert artifact["whole"] and "src/index.js" not in artifact["files"]


SCRIPT_PATH = r"(?<![\w$.-])\.?[\w-]+(?:/[\w.-]+)+\.(?:sh|ps1)"
# How many artifacts, hooks and skipped handlers each gives: alone, and with made-up scripts.
PUBLIC_CONFIGS = {
    "bob/IBM+galaxium-travels.json": ((0, 0, 6), (6, 6, 0)),
    "claude/3-Deacon+Enlisted.json": ((0, 0, 1), (1, 1, 0)),
    "claude/8b-is+smart-tree.json": ((0, 0, 0), (0, 0, 0)),
    "claude/FavioVazquez+sprang.json": ((0, 0, 2), (2, 2, 0)),
    "claude/entireio+cli.json": ((7, 7, 1), (8, 8, 0)),
    "claude/fcakyon+claude-codex-settings.json": ((0, 0, 0), (0, 0, 0)),
    "codex/33ki3+gaku-navi.json": ((0, 0, 3), (3, 3, 0)),
    "copilot/1Password+agent-hooks.json": ((0, 0, 1), (1, 1, 0)),
    "copilot/DekodeInteraktiv+project-base.json": ((0, 0, 0), (0, 0, 0)),
    "copilot/HemSoft+hs-buddy.json": ((1, 1, 3), (4, 4, 0)),
    "cursor/Christopher-Schulze+reconc.json": ((8, 8, 1), (8, 8, 1)),
    "devin/FavioVazquez+mollify.json": ((0, 0, 2), (1, 2, 0)),
    "gemini/01capitain+jira-release-manager.json": ((0, 0, 0), (0, 0, 0)),
    "gemini/entireio+cli.json": ((8, 9, 3), (8, 9, 3)),
    "xbot/ai-pivot+xbot.json": ((1, 1, 0), (1, 1, 0)),
}


@pytest.mark.skipif(not SHARED.is_dir(), reason="the public configs are not distributed")
@pytest.mark.parametrize("name", PUBLIC_CONFIGS)
@pytest.mark.parametrize("has_scripts", [False, True])
def test_public_configs_import_or_say_why_not(world, name, has_scripts):
    sample = SHARED / "configs" / name
    source = world.write(world.config(sample.parent.name), sample.read_bytes())
    if has_scripts:
        for script in re.findall(SCRIPT_PATH, sample.read_text()):
            world.write(script, "#!/bin/sh\n", 0o755)
    result = json.loads(world.call("import", source, "--json")[1])
    artifacts = result.get("artifacts", [])
    skipped = result.get("skipped", [])
    assert artifacts or skipped or "no hooks" in result["error"]
    hooks = [hook for each in artifacts for hook in manifest_of(world, each["path"])["content"]]
    alone, with_scripts = PUBLIC_CONFIGS[name]
    assert (len(artifacts), len(hooks), len(skipped)) == (with_scripts if has_scripts else alone)
    for artifact in artifacts:
        world.run("validate", artifact["path"])


@pytest.mark.skipif(not SHARED.is_dir(), reason="the public configs are not distributed")
def test_every_public_config_has_its_counts():
    samples = SHARED.glob("configs/*/*.json")
    assert {f"{path.parent.name}/{path.name}" for path in samples} == PUBLIC_CONFIGS.keys()


def test_folders_and_globs_come_along_and_what_cannot_is_reported(world):
    script = 'DIR=$(dirname "$0")\ncat "$DIR"/rules.d/* "$DIR"/*.txt "$DIR/../../list" "$BLOCKED"\n'
    for name, text in {"a.sh": script, "rules.d/one": "", "two.txt": "", "other.sh": ""}.items():
        world.write(f".claude/hooks/{name}", text)
    source = settings(world, PreToolUse=[("Bash", {"command": "sh .claude/hooks/a.sh"})])
    source.write_text(source.read_text().replace("{", '{"env": {"BLOCKED": "s3cr3t"},', 1))
    (artifact,) = world.json("import", source)["artifacts"]
    assert artifact["files"] == ["hubbound.json", "a.sh", "rules.d/one", "two.txt", "imported-1.sh"]
    above, variable = artifact["caveats"]
    assert "above its own folder" in above and "BLOCKED" in variable and "s3cr3t" not in variable

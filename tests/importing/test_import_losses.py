"""An imported guard still guards once its original is gone, or it is not called whole."""

import json
import shutil

import pytest

from tests.importing.support import settings
from tests.world import payload, say, shell_call

SH = "#!/bin/sh\n"
LOOK = "grep -q walnut && exit 2; exit 0\n"
BASH = "[[ $(cat) == *walnut* ]] && exit 2; exit 0\n"
PYTHON = "#!/usr/bin/env python3\nimport os, pathlib, sys\n"
HERE = '"$(dirname "$0")"'


def by_list(path):
    return f"{SH}grep -qf {path} && exit 2; exit 0\n"


def by_python(path):
    return f"{PYTHON}sys.exit(2 * (open({path}).read() in sys.stdin.read()))\n"


def imported(world, files, command=".claude/hooks/guard.sh"):
    for name, text in files.items():
        world.write(f".claude/hooks/{name}", text, 0o644 if text == "walnut" else 0o755)
    config = settings(world, PreToolUse=[("Bash", {"command": command})])
    call = shell_call("claude", "echo walnut", world.project)
    assert world.execute(command, "claude", call, shell="/bin/bash").status == 2
    (artifact,) = world.json("import", config, "--output", world.root / "out")["artifacts"]
    return artifact


def assert_guards(world, provider="claude", **options):
    assert world.shell(provider, "echo walnut", **options).status == 2
    assert world.shell(provider, "ls", **options).passes


KEPT = {
    "bash without a first line": {"guard.sh": BASH},
    "a hidden list": {"guard.sh": by_list(f"{HERE}/.words"), ".words": "walnut"},
    "a namesake": {"guard.sh": by_list('"${0%.sh}.txt"'), "guard.txt": "walnut"},
    "a namesake in Python": {
        "guard.sh": by_python('pathlib.Path(__file__).with_suffix(".txt")'),
        "guard.txt": "walnut",
    },
    "its own settings": {"guard.sh": by_list(f"{HERE}/settings.json"), "settings.json": "walnut"},
    "settings in a folder": {
        "guard.sh": by_list(f"{HERE}/config/settings.json"),
        "config/settings.json": "walnut",
    },
    "a helper without a first line": {"guard.sh": f"{SH}{HERE}/look.sh\n", "look.sh": LOOK},
    "a log, a comment and a neighbour": {
        "guard.sh": f"{SH}# See .claude/hooks/other.sh\n: >> {HERE}/calls.jsonl\n{LOOK}",
        "calls.jsonl": "",
        "other.sh": SH,
    },
}


@pytest.mark.parametrize("case", KEPT)
def test_a_guard_that_is_called_whole_works_without_its_original(world, case):
    artifact = imported(world, KEPT[case])
    assert artifact["whole"], artifact["caveats"]
    shutil.rmtree(world.project / ".claude")
    world.install(artifact["path"], "claude")
    assert_guards(world)


LOST = {
    "computes names": (by_list(HERE + "/$(echo words).txt"), "words.txt"),
    "computes names of": (
        f'{SH}here=$(dirname "$0"); cat "$here"/* > "$HOME/all"\n{LOOK}',
        "words.txt",
    ),
    "may need words.txt": (
        by_python("pathlib.Path(__file__).parent / f\"{'words'}.txt\""),
        "words.txt",
    ),
    "not copied: .env": (by_python('pathlib.Path(__file__).parent / ".env"'), ".env"),
    "not copied: words.jsonl": (by_list(f"{HERE}/words.jsonl"), "words.jsonl"),
    "own hooks folder": (by_python('os.path.join(".claude", "hooks", "words.txt")'), "words.txt"),
    "keep them there": (by_list(".claude/hooks/words.txt"), "words.txt"),
}


@pytest.mark.parametrize("remark", LOST)
def test_a_guard_that_may_miss_a_file_is_not_whole(world, remark):
    script, name = LOST[remark]
    artifact = imported(world, {"guard.sh": script, name: "walnut"})
    assert not artifact["whole"] and remark in " ".join(artifact["caveats"])


@pytest.mark.parametrize(
    "command",
    ["grep -q --file=.claude/hooks/words && exit 2", "PYTHONPATH=./.claude/hooks python3 -m look"],
)
def test_a_command_that_still_needs_the_old_folder_is_not_whole(world, command):
    artifact = imported(world, {"words": "walnut", "look.py": "raise SystemExit(2)"}, command)
    assert not artifact["whole"]


def test_what_a_store_cannot_run_or_load_is_named(world):
    files = {
        "guard.sh": f"{SH}{HERE}/look || exit 2\nnode {HERE}/more.js\n",
        "look": LOOK,
        "more.js": 'require("chalk")\n',
        "node_modules/chalk/index.js": "",
    }
    artifact = imported(world, files)
    assert not artifact["whole"]
    assert sorted(artifact["caveats"]) == [
        "look has no #! line, so its copy is not executable",
        "more.js loads packages that are not copied: chalk",
    ]


def test_the_commands_interpreter_wins_over_the_first_line(world):
    script = "#!/opt/old/bin/python3\nimport sys\nsys.exit(2 * ('walnut' in sys.stdin.read()))\n"
    artifact = imported(world, {"guard.py": script}, "python3 .claude/hooks/guard.py")
    shutil.rmtree(world.project / ".claude")
    world.install(artifact["path"], "claude")
    assert_guards(world)


def test_geminis_env_is_filled_in_as_its_settings_are(world):
    env = {"SEEN": "it's $WORD ${WORD} ${NONE:-a  b} $NONE ${NONE} $(id) `id`"}
    handler = {"command": 'echo "$SEEN" >&2; exit 2', "env": env}
    config = settings(world, ".gemini/settings.json", BeforeTool=[("", handler)])
    (artifact,) = world.json("import", config, "--output", world.root / "out")["artifacts"]
    world.install(artifact["path"], "gemini")
    reason = world.shell("gemini", "ls", env={"WORD": "x  *"}).reason
    assert reason == "it's x  * x  * a  b $NONE ${NONE} $(id) `id`"


def plugin_reading(world, path):
    root = world.root / "warden"
    handler = {"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}"/hooks/guard.sh'}
    manifest = {"name": "warden", "hooks": {"PreToolUse": [{"hooks": [handler]}]}}
    world.write(root / ".claude-plugin/plugin.json", json.dumps(manifest))
    world.write(root / "hooks/guard.sh", by_list(f'"$CLAUDE_PLUGIN_ROOT/{path}"'))
    return root


@pytest.mark.parametrize("path", ["config/settings.json", "tests/words", "linked/words"])
def test_a_plugin_keeps_the_files_that_its_scripts_name(world, path):
    root = plugin_reading(world, path)
    (root / "data").mkdir()
    (root / "linked").symlink_to("data")
    world.write(root / path, "walnut")
    world.install(root, "claude")
    assert_guards(world)


@pytest.mark.parametrize("path", ["words.jsonl", "shared/words"])
def test_install_names_what_a_plugins_script_will_miss(world, path):
    root = plugin_reading(world, path)
    (world.root / "elsewhere").mkdir()
    (root / "shared").symlink_to("../elsewhere")
    world.write(root / path, "walnut")
    said = world.run("install", root, "-p", "claude")
    assert f"name what is not copied: {path.split('/')[0]}" in said


def test_a_hidden_file_in_the_agents_folder_is_never_copied(world):
    world.write(".claude/.keys.json", "{}")
    world.write(".claude/guard.sh", f"{SH}kept={HERE}/.keys.json\n{LOOK}", 0o755)
    artifact = imported(world, {}, ".claude/guard.sh")
    assert artifact["files"] == ["hubbound.json", "guard.sh"] and not artifact["whole"]


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("cd .claude/hooks && sh guard.sh", by_list("words")),
        ("cd .claude/hooks && sh guard.sh words", by_list('"$1"')),
        ("sh .claude/hooks/guard.sh", f"PATH={HERE}:$PATH\nlook\n"),
        ("python3 .claude/hooks/guard.sh", f'{PYTHON}__import__("rules")\n'),
    ],
)
def test_a_helper_is_found_by_its_bare_name(world, command, script):
    helpers = {"words": "walnut", "look": SH + LOOK}
    helpers["rules.py"] = f"{PYTHON}sys.exit(2 * ('walnut' in sys.stdin.read()))\n"
    artifact = imported(world, {"guard.sh": script, **helpers}, command)
    assert artifact["whole"], artifact["caveats"]
    shutil.rmtree(world.project / ".claude")
    world.install(artifact["path"], "claude")
    assert_guards(world)


@pytest.mark.parametrize(
    "script",
    [
        by_list('"$(dirname "$here")/words"').replace(SH, f"{SH}here={HERE}\n"),
        by_list('"$(dirname "$(dirname "$0")")/words"'),
        by_list("words").replace(SH, f"{SH}cd {HERE}; cd ..\n"),
        by_python('os.path.join(os.path.dirname(sys.argv[0]), "..", "words")'),
        by_python('HERE.parent / "words"').replace(
            PYTHON, f"{PYTHON}HERE = pathlib.Path(__file__).parent\n"
        ),
    ],
)
def test_a_guard_that_climbs_in_steps_runs_from_its_old_place(world, script):
    world.write(".claude/words", "walnut")
    artifact = imported(world, {"guard.sh": script})
    assert not artifact["whole"]
    world.install(artifact["path"], "claude")
    assert_guards(world)


def linked_guard(world, folder):
    real = world.write(folder / "real.sh", by_list('"$(dirname "$(readlink -f "$0")")/words"'))
    real.chmod(0o755)
    world.write(folder / "words", "walnut")
    (world.project / ".claude/hooks").mkdir(parents=True)
    (world.project / ".claude/hooks/guard.sh").symlink_to(real)
    return imported(world, {})


def test_a_linked_script_brings_the_helpers_of_its_target(world):
    artifact = linked_guard(world, world.project / "tools")
    assert artifact["whole"]
    shutil.rmtree(world.project / "tools")
    world.install(artifact["path"], "claude")
    assert_guards(world)


def test_the_helpers_of_a_script_from_elsewhere_are_named(world):
    artifact = linked_guard(world, world.root / "elsewhere")
    assert artifact["caveats"] == ["guard.sh names what is not copied: words"]


def test_an_env_file_with_only_harmless_settings_is_copied(world):
    artifact = imported(world, {"guard.sh": f"{SH}. {HERE}/.env\n{LOOK}", ".env": "LEVEL=1\n"})
    assert artifact["caveats"] == [] and ".env" in artifact["files"]


def test_a_variable_that_only_gemini_fills_in_is_named(world):
    handlers = [
        ("", {"command": line}) for line in ("grep '$WORD'", "awk '{print $NF}' \"'$HOME'\"")
    ]
    config = settings(world, ".gemini/settings.json", BeforeTool=handlers)
    artifacts = world.json("import", config, "--output", world.root / "out")["artifacts"]
    assert [artifact["whole"] for artifact in artifacts] == [False, True]


def test_cursors_masker_of_mcp_output_masks_beside_another_hook_and_elsewhere(world):
    masked = {"updated_mcp_tool_output": {"pin": "####"}}
    hooks = {"postToolUse": [{"command": say(masked)}]}
    config = world.write(".cursor/hooks.json", json.dumps({"version": 1, "hooks": hooks}))
    (artifact,) = world.json("import", config, "--output", world.root / "out")["artifacts"]
    config.unlink()
    statuses = world.install(artifact["path"], "cursor", "claude", "bob")
    assert statuses["bob"]["status"] == "limited"
    world.install(world.answering("other", {"context": "hi"}, triggers=["post_action"]), "cursor")

    call = payload("cursor", "postToolUse-Shell", world.project) | {"tool_name": "MCP:pin"}
    assert world.fire("cursor", call, "post_action").json == {"additional_context": "hi", **masked}
    call = payload("claude", "PostToolUse-Bash", world.project)
    assert world.fire("claude", call, "post_action").passes
    call |= {"tool_name": "mcp__bank__pin", "tool_response": [{"type": "text", "text": "1234"}]}
    output = world.fire("claude", call, "post_action").specific["updatedToolOutput"]
    assert output == [{"type": "text", "text": '{"pin": "####"}'}]


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        (
            ".claude/settings.json",
            '{"hooks": {"Stop": {"command": "x"}}}',
            "not a list of handlers",
        ),
        (".claude/settings.json", '{"hooks": {"Stop": ["./check.sh"]}}', "not a list of handlers"),
        ("hooks.toml", '[[hooks]]\ntype = "pre_tool"\ncommand = "x"\n', "this is one list"),
    ],
)
def test_hooks_of_another_shape_are_named(world, file, text, reason):
    world.write(file, text)
    assert reason in world.run("import", file, "--output", "../out", status=1)


@pytest.mark.parametrize(
    ("runner", "mode", "is_woken"), [("", 0o644, True), ("", 0o755, False), ("sh ", 0o644, False)]
)
def test_import_says_when_a_script_that_could_not_start_will_run(world, runner, mode, is_woken):
    world.write(".claude/hooks/guard.sh", SH + LOOK, mode)
    command = f"{runner}.claude/hooks/guard.sh"
    config = settings(world, PreToolUse=[("Bash", {"command": command})])
    original = world.execute(command, "claude", shell_call("claude", "walnut", world.project))
    assert (original.status == 126) == is_woken
    output = world.run("import", config, "--output", world.root / "out")
    assert ("guard.sh is not executable" in output) == is_woken


def test_import_names_the_configs_that_hold_each_original(world):
    world.write("guard.sh", SH + LOOK, 0o755)
    hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": "./guard.sh"}]}]}
    configs = [".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json"]
    for config in configs:
        world.write(config, json.dumps({"hooks": hooks}))
    output = world.run("import", ".", "--output", world.root / "out")
    assert f"  from {configs[0]}, {configs[1]}\n" in output
    assert f"  from {configs[2]}\n" in output


def test_the_caveats_come_in_the_same_order_in_every_run(world):
    names = [f"part{number}.sh" for number in range(6)]
    for name in names:
        world.write(f".claude/hooks/{name}", f'{SH}cat {HERE}/"$1"\n')
    world.write(".claude/hooks/words", "")
    world.write(".claude/hooks/guard.sh", SH + "".join(f". {HERE}/{name}\n" for name in names))
    config = settings(world, Stop=[("", {"command": "sh .claude/hooks/guard.sh"})])

    def caveats(seed):
        process = world.start("import", config, "--json", env={"PYTHONHASHSEED": seed})
        (artifact,) = json.loads(process.communicate()[0])["artifacts"]
        return artifact["caveats"]

    first = caveats("1")
    assert len(first) == len(names) and caveats("2") == first

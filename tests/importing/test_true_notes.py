"""What an import says of a hook is true, and a hook that it calls whole is."""

import json
import shutil

import pytest

from tests.importing.support import settings

# Each of these is a loss, or a note, when it is code.
WORDS = '"async": true, $PPID, transcript_path, .claude/hooks/other.sh, require("./gone.js")'
COMMENTS = {
    "a.sh": f"x=\"$(echo \"it's\")\" # {WORDS}\ncat <<'END'\nit's\nEND\n# {WORDS}\n",
    "b.py": f'"""\n{WORDS}\n"""\ndef f():\n    \'{WORDS}\'\nx = "\'"  # {WORDS}\n',
    "c.js": f"/*\n{WORDS}\n*/\nx = /['`]/.test(`${{{{a: `'`}}}}`); // {WORDS}\n",
    "d.ts": f"let x: string /* {WORDS} */ = 'a';\n",
    "e.ps1": f"<#\n{WORDS}\n#>\n$x = 'a\\' # {WORDS}\n",
    "f.rb": f"=begin\n{WORDS}\n=end\nputs 1 # {WORDS}\n",
    "g.pl": f"=pod\n\n{WORDS}\n\n=cut\nprint $#x; # {WORDS}\n",
    "h": f"#!/usr/bin/env node\n/* {WORDS} */\n",
}
BACKGROUND = {
    "a.sh": 'echo $# ${#x} a#b " # "; echo "{\\"async\\": true}"\n',
    "b.sh": 'cat <<END\n# {"async": true}\nEND\n',
    "c.py": 'print(\n    """{"async": true}"""\n)\n',
    "d.py": 'print("#", json.dumps({"async": True}))\n',
    "e.js": 'x = "//" + /\\/*/ + `/*`; console.log(JSON.stringify({ async: true }));\n',
    "f.ps1": "'#'; @{async = $true} | ConvertTo-Json\n",
    "g.rb": 'puts "#{1} #", {"async" => true}.to_json\n',
}
PARENTS = {
    "a.sh": 'echo "${PPID}"\n',
    "b.sh": "ps -o ppid= -p $$\n",
    "c.py": "from os import getppid\n",
    "d.py": "psutil.Process(os.getpid()).parent()\n",
    "e.js": "console.log(process.ppid);\n",
    "f.js": "const { pid, ppid } = process;\n",
    "g.rb": "puts Process.ppid\n",
    "h.ps1": '(Get-CimInstance Win32_Process -Filter "ProcessId=$PID").ParentProcessId\n',
}


def import_scripts(world, scripts, helpers=None, commands=()):
    """The artifacts of a config with a handler for each script, and for each command."""
    for name, text in (scripts | (helpers or {})).items():
        world.write(f".claude/hooks/{name}", text, 0o755)
    lines = [*(f".claude/hooks/{name}" for name in scripts), *commands]
    config = settings(world, PostToolUse=[("", {"command": line}) for line in lines])
    artifacts = world.json("import", config, "--output", world.root / "out")["artifacts"]
    assert len(artifacts) == len(lines)
    return artifacts


def kit(world, command, files, event="PreToolUse", **handler):
    root = world.root / "kit"
    settings(world, root / "hooks/hooks.json", **{event: [("", {"command": command, **handler})]})
    for name, text in files.items():
        world.write(root / name, text)
    return root


def import_kit(world, *arguments, **handler):
    (artifact,) = world.json("import", kit(world, *arguments, **handler))["artifacts"]
    return artifact


def test_a_comment_is_no_setting_and_no_reference(world):
    helpers = {"other.sh": "", "gone.js": ""}
    command = f"echo hi # {WORDS}; sh tools/old.sh"
    for artifact in import_scripts(world, COMMENTS, helpers, [command]):
        assert artifact["whole"] and artifact["caveats"] == [], artifact["caveats"]
        assert helpers.keys().isdisjoint(artifact["files"]), artifact
        assert world.json("validate", artifact["path"])["warnings"] == []


def test_the_same_words_count_in_code_and_in_strings(world):
    for artifact in import_scripts(world, BACKGROUND):
        assert not artifact["whole"] and "background" in artifact["caveats"][0], artifact


def test_a_hook_that_looks_at_its_parent_process_is_not_whole(world):
    scripts = PARENTS | {"i.sh": '. "$(dirname "$0")/helper.sh"\n'}
    artifacts = import_scripts(world, scripts, {"helper.sh": "kill -0 $PPID\n"}, ["echo $PPID"])
    for artifact, name in zip(artifacts, [*PARENTS, "helper.sh", "its command"], strict=True):
        assert not artifact["whole"]
        assert f"{name} looks at its parent process" in artifact["caveats"][0]


def test_words_that_only_resemble_a_loss_leave_a_hook_whole(world):
    own = "import pathlib\nHERE = pathlib.Path(__file__).parent\n"
    scripts = {
        "a.sh": "ps -eo pid,ppid,comm\n",
        "b.js": "console.log(answer.stopReason);\n",
        "c.py": f'{own}open(HERE / "words.txt")\nprint(".." in input())\n',
        "d.py": f'{own}print(HERE / "tools" / "used.py")\n',
        "e.sh": 'here=$(CDPATH= cd -- "$(dirname "$0")" && pwd)\ncat ./"$1"\n',
        "f.sh": 'here=$(dirname "$0")\ncat "$here/words.txt"\n',
        "g.js": 'main = __filename;\nreaddirSync(join(project, "notes", "tools"));\n',
    }
    helpers = {"words.txt": "", "tools/used.py": "", "tools/idle.py": f"{own}HERE.parent.parent\n"}
    for artifact in import_scripts(world, scripts, helpers):
        assert artifact["whole"] and artifact["caveats"] == [], artifact["caveats"]


def test_a_loss_is_found_behind_a_folder_a_variable_or_a_function(world):
    scripts = {
        "a.sh": 'run-parts "$(dirname "$0")/checks"\n',
        "b.js": 'const a = __dirname;\nconst b = a;\nread(path.join(\n  b,\n  "..",\n));\n',
        "c.js": 'function up(folder) {\n  return join(folder, "..");\n}\nup(__dirname);\n',
        "d.js": "const here = __dirname;\nreaddirSync(here);\n",
        "e.py": "HERE = Path(__file__).parent\nopen(HERE/name)\n",
    }
    artifacts = import_scripts(world, scripts, {"checks/one.sh": "echo $PPID\n"})
    assert [artifact["whole"] for artifact in artifacts] == [False] * 5


@pytest.mark.parametrize(
    "command",
    [
        'node "${CLAUDE_PLUGIN_ROOT}/lib/start.js" lib/check.js',
        'root=$CLAUDE_PLUGIN_ROOT; node "$root/lib/check.js"',
        "node -e \"require(join(process.env.CLAUDE_PLUGIN_ROOT,'lib/check.js'))\"",
        'sh "${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"',
    ],
)
def test_a_plugins_script_is_copied_and_read_however_it_is_named(world, command):
    files = {
        "hooks/start.sh": 'node "$CLAUDE_PLUGIN_ROOT/lib/check.js"\n',
        "lib/start.js": "",
        "lib/check.js": "process.ppid;\n",
    }
    artifact = import_kit(world, command, files)
    assert "lib/check.js" in artifact["files"]
    (caveat,) = artifact["caveats"]
    assert caveat.startswith("check.js looks at its parent process")


def test_only_a_script_that_is_outside_a_plugin_is_called_not_copied(world):
    command = 'sh "$CLAUDE_PROJECT_DIR/lib/a.sh"; curl https://example.com/b.sh; ls src/*.js'
    (caveat,) = import_kit(world, command, {"lib/b.sh": ""})["caveats"]
    assert caveat.startswith("$CLAUDE_PROJECT_DIR/lib/a.sh is not copied")


def test_a_plugin_does_not_miss_the_namesake_of_a_projects_file(world):
    script = 'cd "$CLAUDE_PLUGIN_ROOT"; grep ".env.example"\n'
    files = {"a.sh": script, "bench/.env.example": "", "rules/style.md": ""}
    assert import_kit(world, 'sh "$CLAUDE_PLUGIN_ROOT/a.sh"', files)["caveats"] == []


def test_a_background_hook_loses_nothing_at_the_end_of_a_session(world):
    command = """echo '{"async": true}' '{"systemMessage": "bye"}'"""
    assert import_kit(world, command, {}, event="SessionEnd", **{"async": True})["caveats"] == []


def test_a_copied_script_is_not_missing_for_its_other_place(world):
    command = "sh .claude/hooks/a.sh || sh ~/tools/a.sh"
    (artifact,) = import_scripts(world, {}, {"a.sh": ""}, [command])
    assert artifact["caveats"] == ["its command still names ~/tools/a.sh, and not its copy of a.sh"]


def test_a_skipped_handler_is_no_loss_to_a_script_with_a_similar_name(world):
    for name in ("stop.sh", "late_stop.sh"):
        world.write(name, "", 0o755)
    handlers = {"Stop": "./stop.sh", "Setup": "./late_stop.sh"}
    config = settings(world, **{key: [("", {"command": line})] for key, line in handlers.items()})
    assert world.json("import", config, "--output", "../out")["artifacts"][0]["whole"]


def test_a_config_that_only_lies_in_a_plugin_is_not_the_plugins(world):
    world.write("kit/.claude-plugin/plugin.json", "{}")
    hooks = {"stop": [{"command": "./gone.sh"}]}
    world.write("kit/for-cursor/hooks.json", json.dumps({"hooks": hooks}))
    imported = world.json("import", "kit", status=1)
    assert imported["artifacts"] == [] and "is missing" in imported["skipped"][0]["reason"]


@pytest.mark.system
@pytest.mark.parametrize("name", ["a.sh", "b.py", "c.js", "e.ps1", "f.rb"])
def test_a_script_of_unclosed_strings_and_comments_is_imported(world, name):
    openers = ("/*", "<#", "<<A ", "=[/[", '"$(', "`${", "((", "${", "\n=a", "'''", "@'\n", "\n")
    scripts = {f"{number}{name}": opener * 20_000 for number, opener in enumerate(openers)}
    assert all(artifact["whole"] for artifact in import_scripts(world, scripts))


def test_a_message_about_the_parent_process_is_no_look_at_it(world):
    scripts = {
        "a.sh": 'echo "do not set PPID" >&2\nreason="PPID is taken"\n',
        "b.sh": "echo 'do not use $PPID'; echo \"nor \\$PPID\"\n",
        "c.py": 'print("do not call os.getppid()")\n',
        "d.js": 'console.error("do not read process.ppid");\n',
    }
    assert all(artifact["caveats"] == [] for artifact in import_scripts(world, scripts))


def test_skipped_handlers_are_not_counted_wrongly(world):
    root = kit(world, "true", {})
    prompt = ("", {"type": "prompt", "prompt": "?"})
    settings(world, root / "hooks/hooks.json", Stop=[("", {"command": "true"}), prompt, prompt])
    imported = world.json("import", root)
    assert len(imported["skipped"]) == 2
    assert imported["artifacts"][0]["caveats"] == ["not every handler on Stop is carried over"]


NPM = {
    "package.json": '{"dependencies": {"top": "1"}}',
    "package-lock.json": '{"packages": {"node_modules/top": {"version": "1.0.0"}}}',
}


@pytest.mark.parametrize(("script", "folder"), [("a.sh", ""), ("a.js", "server/")])
def test_a_lock_file_that_serves_no_hook_is_not_called_missing(world, script, folder):
    files = {script: "#!/bin/sh\n", **{folder + name: text for name, text in NPM.items()}}
    root = kit(world, f'"$CLAUDE_PLUGIN_ROOT/{script}"', files)
    assert "lock file" not in world.run("install", root, "-p", "claude")


@pytest.mark.parametrize(
    ("script", "kept"),
    [
        ("#!/usr/bin/env node\n", set(NPM)),
        ('jq .version "$CLAUDE_PLUGIN_ROOT/package.json"\n', {"package.json"}),
    ],
)
def test_a_plugin_keeps_the_npm_files_that_its_hook_uses(world, script, kept):
    artifact = import_kit(world, '"$CLAUDE_PLUGIN_ROOT/bin/a"', {"bin/a": script, **NPM})
    assert NPM.keys() & artifact["files"] == kept


def starting_in_scripts(world, command, script=""):
    world.write("scripts/guard.sh", f"#!/bin/sh\n{script}", 0o755)
    world.write("scripts/words", "walnut")
    hooks = {"preToolUse": [{"type": "command", "bash": command, "cwd": "scripts"}]}
    config = world.write(".github/hooks/team.json", json.dumps({"version": 1, "hooks": hooks}))
    (artifact,) = world.json("import", config, "--output", world.root / "out")["artifacts"]
    return artifact


def test_a_hook_that_only_finds_its_script_by_cwd_works_without_that_folder(world):
    artifact = starting_in_scripts(world, "./guard.sh", "! grep -q walnut")
    assert artifact["whole"] and "starts in scripts, or in the project" in artifact["caveats"][0]
    shutil.rmtree(world.project / "scripts")
    world.install(artifact["path"], "copilot")
    assert world.shell("copilot", "ls").passes and world.shell("copilot", "echo walnut").reason


@pytest.mark.parametrize(
    ("command", "script", "is_whole"),
    [("./guard.sh", "! grep -qf words", False), ("./guard.sh", "cd ..", False), ("make", "", True)],
)
def test_a_hook_that_needs_its_cwd_says_so(world, command, script, is_whole):
    artifact = starting_in_scripts(world, command, script)
    (caveat,) = artifact["caveats"]
    assert artifact["whole"] == is_whole and "starts in scripts" in caveat and "fails" in caveat
